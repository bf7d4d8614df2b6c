package pushtest

import (
	"errors"
	"slices"

	"github.com/s3hive/s3hive/internal/table/tabletest"
)

// ErrInjected is an error for a hook to return, which no code under test recognizes.
var ErrInjected = errors.New("injected")

// FailCalls returns a hook that prevents each call of one of the methods, and returns err instead.
func FailCalls(err error, methods ...string) tabletest.Hook {
	return func(method string, _ bool) error {
		if slices.Contains(methods, method) {
			return err
		}
		return nil
	}
}

// interceptCall records a call of the store or of Glue when it starts, and runs Hook.
func (e *Environment) interceptCall(method string, isAfterCall bool) error {
	if !isAfterCall {
		e.mutex.Lock()
		e.calls = append(e.calls, method)
		e.mutex.Unlock()
	}
	if e.Hook == nil {
		return nil
	}
	return e.Hook(method, isAfterCall)
}

// ListCalls returns the method names of the store and Glue calls since the last ResetCalls, oldest first.
func (e *Environment) ListCalls() []string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.Clone(e.calls)
}

// CountCalls returns the number of calls of method since the last ResetCalls.
func (e *Environment) CountCalls(method string) int {
	count := 0
	for _, call := range e.ListCalls() {
		if call == method {
			count++
		}
	}
	return count
}

// ResetCalls discards the recorded calls.
func (e *Environment) ResetCalls() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.calls = nil
}
