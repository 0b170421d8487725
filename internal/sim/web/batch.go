package web

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
)

// MediaMultipart is the type of a batch and of its reply.
const MediaMultipart = "multipart/mixed"

// ServeBatch serves the requests of an envelope in order, in the caller's context. Each may fail alone.
func (s *Server) ServeBatch(c *Call) (Reply, error) {
	inner, err := c.unpack()
	if err != nil {
		return Reply{}, Refuse(http.StatusBadRequest, "ExceptionBatchParsingErroneousData", "Syntax or last line of the header is invalid").
			Keyed("SADT_REST", "104").SubTyped("invalidHeaderLine")
	}
	boundary := "batch_" + NewGUID()
	var body strings.Builder
	for _, part := range inner {
		answer, err := part.route()
		if err != nil {
			answer = errorReply(err)
		}
		fmt.Fprintf(&body, "--%s\r\nContent-Type: application/http\r\ncontent-transfer-encoding: binary\r\n\r\n", boundary)
		fmt.Fprintf(&body, "HTTP/1.1 %d  %s\r\n~server_protocol: HTTP/1.1\r\n", answer.code(), http.StatusText(answer.code()))
		if answer.ContentType != "" {
			fmt.Fprintf(&body, "Content-Type: %s\r\n", answer.ContentType)
		}
		fmt.Fprintf(&body, "\r\n%s\r\n", answer.Body)
	}
	fmt.Fprintf(&body, "--%s--\r\n", boundary)
	return Reply{http.StatusAccepted, MediaMultipart + "; boundary=" + boundary + UTF8Param, body.String()}, nil
}

// unpack reads the whole envelope first, so that a malformed one executes nothing.
func (c *Call) unpack() (inner []*Call, err error) {
	_, parameters, err := mime.ParseMediaType(c.Request.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	parts := multipart.NewReader(strings.NewReader(c.Body), parameters["boundary"])
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) && len(inner) > 0 {
			return inner, nil
		} else if err != nil {
			return nil, err
		}
		// The line end before a boundary may be the one that closes the header.
		message := bufio.NewReader(io.MultiReader(part, strings.NewReader("\r\n")))
		request, err := http.ReadRequest(message)
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(message)
		if err != nil {
			return nil, err
		}
		inner = append(inner, &Call{
			server: c.server, Request: request.WithContext(c.Request.Context()), Path: request.URL.EscapedPath(), Query: request.URL.Query(),
			Body: strings.TrimSuffix(string(body), "\r\n"), Header: http.Header{}, Session: c.Session, Context: c.Context,
		})
	}
}
