package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sap-mcp/internal/panics"
)

const (
	// keepResult is how long the result of an overdue job waits for its caller.
	keepResult        = 10 * time.Minute
	progressInterval  = 200 * time.Millisecond
	heartbeatInterval = 5 * time.Second
)

// job is a tool at work. It can outlast the call that started it: a client
// that would time out is told to call again, and then joins the same job.
type job struct {
	cancel  context.CancelFunc
	updates chan mcp.ProgressNotificationParams
	done    chan struct{}
	result  *mcp.CallToolResult // set before done is closed
}

func (h *host) answer(ctx context.Context, tool Tool, request *mcp.CallToolRequest) *mcp.CallToolResult {
	raw, err := parseArguments(request.Params.Arguments)
	if err != nil {
		return h.turnAway(ctx, tool, nil, err)
	}
	arguments, _ := json.Marshal(raw) // sorts the keys of what has just been parsed
	key := tool.Name + string(arguments)

	j := h.overdue.take(key)
	if j == nil {
		j = h.start(ctx, tool, raw)
	}
	switch {
	case j.wait(ctx, request, h.AnswerWithin):
		return j.result
	case ctx.Err() != nil:
		j.cancel()
		return failure(fmt.Errorf("%s was cancelled", tool.Name))
	default:
		h.overdue.park(key, j)
		return failure(fmt.Errorf("%s has no result after %s and is still working. Call it again with the same arguments: that joins the work in progress and does not repeat it",
			tool.Name, h.AnswerWithin))
	}
}

func (h *host) start(ctx context.Context, tool Tool, raw rawArguments) *job {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j := &job{cancel: cancel, updates: make(chan mcp.ProgressNotificationParams, 1), done: make(chan struct{})}
	panics.Go(func() {
		defer close(j.done)
		defer cancel()
		j.result = h.execute(ctx, tool, raw, j.report)
	})
	return j
}

// report never holds up the work: an update that nobody is ready for is dropped.
func (j *job) report(done, total int, what string) {
	select {
	case j.updates <- mcp.ProgressNotificationParams{Progress: float64(done), Total: float64(total), Message: what}:
	default:
	}
}

// wait passes progress on to the client and reports whether the job finished.
func (j *job) wait(ctx context.Context, request *mcp.CallToolRequest, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	heartbeat := time.NewTicker(heartbeatInterval)
	defer heartbeat.Stop()

	last, sentAt := mcp.ProgressNotificationParams{Message: "waiting for SAP"}, time.Time{}
	for {
		update := last
		select {
		case <-j.done:
			return true
		case <-ctx.Done():
			return false
		case update = <-j.updates:
		case <-heartbeat.C:
			update.Progress += 0.001 // the protocol wants each value above the last
		}
		update.ProgressToken = request.Params.GetProgressToken()
		if update.ProgressToken != nil && update.Progress > last.Progress && time.Since(sentAt) >= progressInterval {
			last, sentAt = update, time.Now()
			_ = request.Session.NotifyProgress(ctx, &update) // a client that has gone cancels ctx
		}
	}
}

// overdueJobs holds the jobs whose caller was told to come back.
type overdueJobs struct {
	mu   sync.Mutex
	jobs map[string]*job
}

func (o *overdueJobs) park(key string, j *job) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.jobs == nil {
		o.jobs = map[string]*job{}
	}
	o.jobs[key] = j
	panics.Go(func() {
		<-j.done
		time.AfterFunc(keepResult, panics.Logged(func() { o.forget(key, j) }))
	})
}

func (o *overdueJobs) take(key string) *job {
	o.mu.Lock()
	defer o.mu.Unlock()
	j := o.jobs[key]
	delete(o.jobs, key)
	return j
}

func (o *overdueJobs) forget(key string, j *job) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.jobs[key] == j {
		delete(o.jobs, key)
	}
}
