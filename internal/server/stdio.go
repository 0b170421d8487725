package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sap-mcp/internal/panics"
)

// lastAnswers is how long calls may go on once the input has ended, as it does
// at once when requests are piped in.
const lastAnswers = 2 * time.Second

// Stdio serves one client over a pair of streams, until in or ctx ends.
func Stdio(ctx context.Context, tools *mcp.Server, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cancelCallsWith(ctx, tools)

	requests, feed := io.Pipe()
	defer requests.Close()
	replies := &replyWriter{out: out, open: map[jsonrpc.ID]bool{}, settled: make(chan struct{}, 1)}
	session, err := tools.Connect(ctx, &mcp.IOTransport{Reader: requests, Writer: replies, MaxLineLength: -1}, nil)
	if err != nil {
		return err
	}

	ended := make(chan error, 2)
	panics.Go(func() { ended <- panics.Catch(session.Wait) })
	panics.Go(func() {
		err := panics.Catch(func() error { return forward(in, feed, replies) })
		replies.await(lastAnswers)
		ended <- err
	})
	select {
	case err = <-ended:
	case <-ctx.Done():
	}

	stop()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	closeSessions(grace, tools)
	return err
}

// forward passes the client's messages on, and itself answers the lines that
// are none: the SDK would end the session at the first of them.
func forward(in io.Reader, sdk io.Writer, replies *replyWriter) error {
	lines := bufio.NewReader(in)
	for {
		line, readErr := readLine(lines)
		var err error
		if len(line) > maxRequestBytes {
			err = replies.refuse(jsonrpc.CodeInvalidRequest, tooLarge)
		} else if message := bytes.TrimSpace(line); len(message) > 0 {
			err = deliver(message, sdk, replies)
		}
		if err != nil || errors.Is(readErr, io.EOF) {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine consumes a whole line, but keeps little more than the limit of it.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for more := true; more && err == nil; {
		var part []byte
		if part, more, err = r.ReadLine(); len(line) <= maxRequestBytes {
			line = append(line, part...)
		}
	}
	return line, err
}

func deliver(line []byte, sdk io.Writer, replies *replyWriter) error {
	if !json.Valid(line) {
		return replies.refuse(jsonrpc.CodeParseError, "The line is not JSON. Send one JSON-RPC message per line.")
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, raw := range batch {
		message, err := jsonrpc.DecodeMessage(raw)
		if err != nil {
			return replies.refuse(jsonrpc.CodeInvalidRequest, "The line is not a JSON-RPC 2.0 message.")
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			replies.expect(request.ID)
		}
	}
	_, err := sdk.Write(append(line, '\n'))
	return err
}

// replyWriter is the output stream. It knows which calls await their answer.
type replyWriter struct {
	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	open    map[jsonrpc.ID]bool
	settled chan struct{} // signals each answer
}

// Write takes one whole message.
func (w *replyWriter) Write(line []byte) (int, error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	n, err := w.out.Write(line)
	message, _ := jsonrpc.DecodeMessage(withoutResult(line))
	if response, ok := message.(*jsonrpc.Response); ok {
		w.settle(response.ID)
	}
	return n, err
}

// withoutResult spares the parsing of a long answer, whose id the SDK writes first.
func withoutResult(line []byte) []byte {
	if head, _, found := bytes.Cut(line, []byte(`,"result":`)); found {
		return slices.Concat(head, []byte(`,"result":{}}`))
	}
	return line
}

// Close leaves the stream open: it belongs to the caller of Stdio.
func (*replyWriter) Close() error { return nil }

func (w *replyWriter) refuse(code int, reason string) error {
	_, err := fmt.Fprintf(w, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, reason)
	return err
}

func (w *replyWriter) expect(id jsonrpc.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open[id] = true
}

func (w *replyWriter) settle(id jsonrpc.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.open, id)
	select {
	case w.settled <- struct{}{}:
	default:
	}
}

func (w *replyWriter) idle() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.open) == 0
}

// await returns when every call is answered, or the time is up.
func (w *replyWriter) await(limit time.Duration) {
	timeUp := time.After(limit)
	for !w.idle() {
		select {
		case <-w.settled:
		case <-timeUp:
			return
		}
	}
}
