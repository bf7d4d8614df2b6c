// Package lambdatest runs a Lambda function's executable against a fake runtime API on loopback, for tests and the
// benchmark. Call [Start], then [Function.Invoke] for each event, and finally [Function.Stop].
package lambdatest

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"
)

const (
	invocationPath = "/2018-06-01/runtime/invocation/"
	// requestID identifies every invocation, because only one is active at a time.
	requestID = "1"
	// invocationTimeout is the maximum timeout that Lambda allows.
	invocationTimeout = 15 * time.Minute
)

// Function is a running function process with its runtime API server.
type Function struct {
	server  *httptest.Server
	command *exec.Cmd
	events  chan string
	replies chan reply
	exited  chan struct{} // closed when the process has exited
	exitErr error         // valid after exited is closed
}

// reply is what the function posts at the end of an invocation.
type reply struct {
	isError bool
	body    string
}

// Start runs the executable program. env has NAME=value entries that are added to the current environment.
func Start(program string, env ...string) (*Function, error) {
	f := &Function{
		command: exec.Command(program),
		events:  make(chan string),
		replies: make(chan reply),
		exited:  make(chan struct{}),
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+invocationPath+"next", f.serveNextEvent)
	mux.HandleFunc("POST "+invocationPath+requestID+"/{outcome}", f.receiveReply)
	f.server = httptest.NewServer(mux)
	apiVariable := "AWS_LAMBDA_RUNTIME_API=" + f.server.Listener.Addr().String()
	f.command.Env = slices.Concat(os.Environ(), env, []string{apiVariable})
	if err := f.command.Start(); err != nil {
		f.server.Close()
		return nil, err
	}
	go func() {
		defer close(f.exited)
		f.exitErr = f.command.Wait()
	}()
	return f, nil
}

// serveNextEvent responds with the next event that is passed to Invoke. It blocks until there is one.
func (f *Function) serveNextEvent(w http.ResponseWriter, r *http.Request) {
	select {
	case event := <-f.events:
		deadline := time.Now().Add(invocationTimeout)
		w.Header().Set("Lambda-Runtime-Aws-Request-Id", requestID)
		w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(deadline.UnixMilli(), 10))
		_, _ = io.WriteString(w, event)
	case <-r.Context().Done():
	}
}

// receiveReply passes the response or the error report in the request body to Invoke.
func (f *Function) receiveReply(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.WriteHeader(http.StatusAccepted)
	f.replies <- reply{isError: r.PathValue("outcome") != "response", body: string(body)}
}

// Invoke sends the JSON text event to the function, and returns its response. If the function reports an error, the
// message of the returned error is the JSON of that report. Invoke is not safe for concurrent use.
func (f *Function) Invoke(event string) (string, error) {
	events := f.events
	for {
		select {
		case events <- event:
			events = nil // A nil channel disables this case, so that the event is sent once.
		case r := <-f.replies:
			if r.isError {
				return "", errors.New(r.body)
			}
			return r.body, nil
		case <-f.exited:
			return "", fmt.Errorf("the function process exited: %w", f.exitErr)
		}
	}
}

// Stop kills the process, waits for it to exit, and closes the server.
func (f *Function) Stop() {
	_ = f.command.Process.Kill()
	<-f.exited
	f.server.Close()
}
