// Package gluetest is an in-memory fake of the Glue API that enforces the limits of the real service. Start at [New].
package gluetest

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/aws/smithy-go"

	"github.com/s3hive/s3hive/catalog/glue"
)

// Hook runs before and after each call, and receives the name of the action. An error before the call prevents it.
// An error after the call replaces the response, which simulates a lost response. A hook may call the fake.
type Hook func(call string, after bool) error

// Fake implements [glue.API] in memory. It is safe for concurrent use.
type Fake struct {
	mu                  sync.Mutex
	hook                Hook
	calls               []string
	databases           map[string]*database
	partitionErrorCodes []string
}

var _ glue.API = (*Fake)(nil)

// New returns a fake with no databases.
func New() *Fake { return &Fake{databases: map[string]*database{}} }

// Catalog returns a [glue.Catalog] that sends its requests to the fake.
func (f *Fake) Catalog() *glue.Catalog { return glue.NewWithClient(f, "") }

// SetHook replaces the hook. A nil hook removes it.
func (f *Fake) SetHook(hook Hook) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hook = hook
}

// FailNextPartitions makes the next len(codes) partition writes fail with these error codes, in order.
// The requests that contain them still succeed.
func (f *Fake) FailNextPartitions(codes ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.partitionErrorCodes = codes
}

// TakeCalls returns the names of the actions that were called since the previous TakeCalls, and clears that record.
func (f *Fake) TakeCalls() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	calls := f.calls
	f.calls = nil
	return calls
}

// serveCall records call, and runs handler under the lock, between the two invocations of the hook.
// It copies the request and the response, as a network transport would.
func serveCall[Request, Response any](
	ctx context.Context, f *Fake, call string, request *Request, handler func(*Request) (*Response, error),
) (*Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f.mu.Lock()
	hook := f.hook
	f.calls = append(f.calls, call)
	f.mu.Unlock()
	if hook == nil {
		hook = func(string, bool) error { return nil }
	}
	if err := hook(call, false); err != nil {
		return nil, err
	}
	f.mu.Lock()
	response, err := handler(deepCopy(request))
	response = deepCopy(response)
	f.mu.Unlock()
	if hookErr := hook(call, true); hookErr != nil {
		return nil, hookErr
	}
	return response, err
}

// deepCopy copies value, which may be nil, by a JSON round trip.
func deepCopy[T any](value *T) (copied *T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &copied)
	}
	if err != nil {
		panic(err)
	}
	return copied
}

// The limits of Glue. They are declared independently of package glue, so that the fake can detect a wrong value there.
const (
	maxReadBatchSize   = 1000
	maxWriteBatchSize  = 100
	maxDeleteBatchSize = 25

	maxNameBytes           = 255
	maxCommentBytes        = 255
	maxPartitionValueBytes = 1024
	maxDescriptionBytes    = 2048
	maxLocationBytes       = 2056
	maxTypeBytes           = 131_072
	maxParameterValueBytes = 512_000
)

// Glue's error codes.
const (
	codeNotFound      = "EntityNotFoundException"
	codeAlreadyExists = "AlreadyExistsException"
	codeInvalidInput  = "InvalidInputException"
)

func newAPIError(code, message string) error {
	return &smithy.GenericAPIError{Code: code, Message: message}
}

// isValidLine reports whether text has from minBytes to maxBytes bytes, and no control character other than a tab.
func isValidLine(text string, minBytes, maxBytes int) bool {
	isControl := func(c byte) bool { return c < ' ' && c != '\t' }
	return len(text) >= minBytes && len(text) <= maxBytes && !slices.ContainsFunc([]byte(text), isControl)
}
