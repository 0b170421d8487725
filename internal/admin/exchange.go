package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/landscape"
)

const (
	maxBodyKiB = 256
	maxRows    = 1000
	// sapLimit keeps a system that does not answer from using up the browser's six connections.
	sapLimit = 50 * time.Second
)

var errTooLarge = failure{http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than the limit of %d KiB", maxBodyKiB)}

// failure is an error with its HTTP status. Any other error is a 500.
type failure struct {
	status int
	error
}

func (f failure) Unwrap() error { return f.error }

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, err := e.answer(r)
	if err != nil {
		writeProblem(w, err)
		return
	}
	writeJSON(w, e.status, reply)
}

// withProblems answers in JSON what never reaches an endpoint: too large a body, or no such route.
func withProblems(api *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := limitBody(r); err != nil {
			writeProblem(w, err)
			return
		}
		if _, pattern := api.Handler(r); pattern != "" {
			api.ServeHTTP(w, r)
			return
		}
		allowed := strings.Join(methodsFor(api, r), ", ")
		if allowed == "" {
			writeProblem(w, failure{http.StatusNotFound, errors.New("the API has no such route; docs/admin.md lists them")})
			return
		}
		w.Header().Set("Allow", allowed)
		writeProblem(w, failure{http.StatusMethodNotAllowed, fmt.Errorf("this route takes only %s", allowed)})
	})
}

func methodsFor(api *http.ServeMux, r *http.Request) (methods []string) {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if _, pattern := api.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
			methods = append(methods, method)
		}
	}
	return methods
}

func writeProblem(w http.ResponseWriter, err error) {
	status, problem := http.StatusInternalServerError, Problem{Error: err.Error()}
	if known, ok := errors.AsType[failure](err); ok {
		status = known.status
	}
	if fault, ok := errors.AsType[*config.FieldError](err); ok {
		problem.Field = fault.Field
	}
	if errors.As(err, new(needsForceError)) {
		problem.Field = "force"
	}
	if refusal, ok := errors.AsType[needsRequestError](err); ok {
		problem.Field, problem.Requests = "transport", refusal.open
	}
	writeJSON(w, status, problem)
}

func writeJSON(w http.ResponseWriter, status int, reply any) {
	body, err := json.Marshal(reply)
	if err != nil { // such as a time from SAP that JSON cannot hold
		writeProblem(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // the caller has gone
}

// limitBody takes the body into memory, so that no route acts on a request that is too large or cut off.
func limitBody(r *http.Request) error {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBodyKiB<<10+1))
	if len(body) > maxBodyKiB<<10 {
		// Up to the server's own limit. With data unread, the caller would get a reset and not the reason.
		_, _ = io.Copy(io.Discard, r.Body)
		return errTooLarge
	}
	if err != nil {
		return failure{http.StatusBadRequest, fmt.Errorf("cannot read the request: %w", err)}
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}

// rowLimit reads the parameter max.
func rowLimit(r *http.Request, byDefault int) (int, error) {
	text := r.URL.Query().Get("max")
	if text == "" {
		return byDefault, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 || limit > maxRows {
		return 0, failure{http.StatusBadRequest, fmt.Errorf("max must be a whole number from 1 to %d", maxRows)}
	}
	return limit, nil
}

// sapWork answers a request with the help of a connected system.
type sapWork func(*http.Request, landscape.Live) (any, error)

// inSAP gives work the local user's services on the system that the path names. An error
// without a status of its own is put down to SAP.
func (a *Admin) inSAP(work sapWork) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		named, err := a.named(r)
		if err != nil {
			return nil, err
		}
		system, release, err := a.systems.Use(landscape.LocalUser, named.Name)
		if err != nil {
			return nil, failure{http.StatusServiceUnavailable, err}
		}
		defer release()
		ctx, cancel := context.WithTimeoutCause(r.Context(), sapLimit, fmt.Errorf("%s has not answered within %s", named.Name, sapLimit))
		defer cancel()
		if _, err := system.Dial(ctx); err != nil {
			return nil, failure{http.StatusConflict, err}
		}
		services, err := system.Connect(ctx)
		if err != nil {
			return nil, failure{http.StatusBadGateway, err}
		}
		reply, err := work(r.WithContext(ctx), landscape.Live{System: system, Services: services})
		if err != nil && !errors.As(err, new(failure)) {
			err = failure{http.StatusBadGateway, err}
		}
		return reply, err
	}
}

// each converts a list. Its result is never nil, which JSON would give as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func done(notes ...string) Done { return Done{Notes: append([]string{}, notes...)} }
