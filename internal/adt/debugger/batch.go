package debugger

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
)

const (
	batchPath      = debuggerPath + "/batch"
	multipartMixed = "multipart/mixed"
)

// tryBatch reads the stack in a batch, and returns nil where that fails. A step
// must not be the one to find out, since it could not be sent a second time.
func (s *Session) tryBatch(ctx context.Context) (frames []Frame) {
	if replies, err := sendBatch(ctx, s.session, stackRequest()); err == nil {
		frames, _ = parseBatched(replies[0], parseStack)
	}
	s.batches = frames != nil
	return frames
}

// stepInBatch leaves Halt.Frames empty if only the stack fails.
func (s *Session) stepInBatch(ctx context.Context, step icf.Request) (Halt, error) {
	replies, err := sendBatch(ctx, wire.PatientSession{Session: s.session}, step, stackRequest())
	if err != nil {
		s.batches = false
		return Halt{}, err
	}
	halt, err := parseBatched(replies[0], parseHalt)
	if err == nil {
		halt.Frames, _ = parseBatched(replies[1], parseStack)
	}
	return halt, err
}

// sendBatch sends requests without a body in one round trip. Each has its own reply, and may fail alone.
func sendBatch(ctx context.Context, via icf.Sender, requests ...icf.Request) ([]icf.Response, error) {
	boundary := "batch_" + rand.Text()
	var body bytes.Buffer
	for _, request := range requests {
		fmt.Fprintf(&body, "--%s\r\nContent-Type: application/http\r\ncontent-transfer-encoding: binary\r\n\r\n", boundary)
		fmt.Fprintf(&body, "%s %s?%s HTTP/1.1\r\nAccept: application/xml\r\n\r\n\r\n",
			request.Method, request.Path, strings.ReplaceAll(request.Query.Encode(), "+", "%20"))
	}
	fmt.Fprintf(&body, "--%s--\r\n", boundary)
	reply, err := via.Do(ctx, icf.Request{
		Method: http.MethodPost, Path: batchPath, Accept: multipartMixed,
		ContentType: multipartMixed + "; boundary=" + boundary, Body: body.Bytes(),
	})
	if err != nil {
		return nil, err
	}
	replies, err := splitBatch(reply)
	if err == nil && len(replies) != len(requests) {
		err = fmt.Errorf("it answers %d of %d requests", len(replies), len(requests))
	}
	if err != nil {
		return nil, &wire.ReplyError{Path: batchPath, Cause: err}
	}
	return replies, nil
}

func splitBatch(reply *icf.Response) (replies []icf.Response, err error) {
	_, parameters, err := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	parts := multipart.NewReader(bytes.NewReader(reply.Body), parameters["boundary"])
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return replies, nil
		} else if err != nil {
			return nil, err
		}
		message, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		head, body, _ := bytes.Cut(message, []byte("\r\n\r\n"))
		inner := icf.Response{Body: body}
		if _, err := fmt.Sscanf(string(head), "HTTP/1.1 %d", &inner.Status); err != nil {
			return nil, fmt.Errorf("a part has no status: %w", err)
		}
		replies = append(replies, inner)
	}
}

// parseBatched is exchange for one reply of a batch.
func parseBatched[T any](reply icf.Response, parse func([]byte) (T, error)) (T, error) {
	var none T
	if refusal := icf.ExceptionIn(&reply); refusal != nil {
		return none, refusal
	}
	if reply.Status >= http.StatusBadRequest {
		return none, &icf.SAPError{Status: reply.Status}
	}
	return wire.Parse(batchPath, reply.Body, parse)
}
