package icf

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

const (
	// busyPause precedes the repeat when an overloaded server names no time.
	busyPause = 200 * time.Millisecond
	// maxRetryAfter is the longest wait worth making; past it the error is returned.
	maxRetryAfter = 5 * time.Second
)

// setback is a kind of failure that one more try may get past.
type setback int

const (
	final setback = iota
	expired
	staleToken
	wrongAccept
	wrongContentType
	passingFault
)

// repeat makes attempts until one succeeds, allowing each kind of setback once.
func (c *Client) repeat(ctx context.Context, req Request, attempt func(context.Context, Request) (*Response, error)) (*Response, error) {
	if req.Changes {
		defer c.EndEpoch()
	}
	sent := c.mediaTypes.apply(req)
	met := map[setback]bool{final: true}
	for {
		resp, err := attempt(ctx, sent)
		if err == nil {
			if met[wrongAccept] || met[wrongContentType] {
				c.mediaTypes.remember(req, sent)
			}
			return resp, nil
		}
		kind, pause := classify(err, req)
		if met[kind] {
			return nil, err
		}
		met[kind] = true

		switch kind {
		case wrongAccept:
			sent.Accept = acceptInstead(err, sent.Accept)
		case wrongContentType:
			sent.ContentType = anyContentType
		default: // the attempt has dropped whatever was stale
		}
		if stopped := sleep(ctx, pause); stopped != nil {
			return nil, errors.Join(stopped, err)
		}
	}
}

// classify says what kind of setback err is, and how long to wait after it. SAP
// has executed nothing in any of them but a passing fault.
func classify(err error, req Request) (setback, time.Duration) {
	failure, answered := errors.AsType[*SAPError](err)
	lost, unanswered := errors.AsType[*NetworkError](err)
	switch {
	case answered && failure.MayHaveRun:
		return final, 0
	case isExpiry(err):
		return expired, 0
	case unanswered && lost.Fault == ConnectionCut && (!req.Changes || !lost.Sent):
		return passingFault, 0
	case !answered:
		return final, 0
	case failure.tokenRefused:
		return staleToken, 0
	case failure.Status == http.StatusNotAcceptable:
		return wrongAccept, 0
	case failure.Status == http.StatusUnsupportedMediaType:
		return wrongContentType, 0
	case failure.overloaded() && !req.Changes && failure.retryAfter <= maxRetryAfter:
		return passingFault, failure.retryAfter
	default:
		return final, 0
	}
}

// isExpiry reports whether SAP no longer knew the session that a request named.
func isExpiry(err error) bool {
	if denial, ok := errors.AsType[*LogonError](err); ok {
		return denial.Reason == SessionRejected
	}
	failure, ok := errors.AsType[*SAPError](err)
	return ok && failure.sessionGone
}

// retryAfter reads the header of that name, which holds seconds or a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return busyPause
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
