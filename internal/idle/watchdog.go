// Package idle cancels a network transfer that stalls, which means that it sends and receives no byte within a timeout.
// The total duration is not limited. Start at [StartWatchdog] for an HTTP request,
// and at [NewConn] for a socket.
package idle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptrace"
	"sync"
	"time"
)

// DefaultTimeout is how long every client waits for the next byte.
const DefaultTimeout = 30 * time.Second

// checksPerTimeout bounds how late a stall is detected: a thirtieth of the timeout.
const checksPerTimeout = 30

// TimeoutError reports a transfer that stalled.
type TimeoutError struct{ Duration time.Duration }

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("the connection stalled: no byte was sent or received for %s", e.Duration)
}

// Timeout marks the error as retryable for the AWS SDK.
func (*TimeoutError) Timeout() bool { return true }

// IsTimeout reports whether err wraps a [TimeoutError].
func IsTimeout(err error) bool {
	_, found := errors.AsType[*TimeoutError](err)
	return found
}

// Watchdog cancels the context of one HTTP request when the request stalls.
type Watchdog struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timeout time.Duration

	mu           sync.Mutex
	lastProgress time.Time
	paused       bool // whether the caller has the response body and is not reading it
	conn         net.Conn
	queuedBytes  int // in the socket's send queue at the last check
}

// StartWatchdog starts a watchdog for one request, and returns the context with which to send it. The watchdog cancels
// that context when the request has been idle for timeout. The caller passes the bodies through
// [Watchdog.WrapRequestBody] and [Watchdog.WrapResponseBody],
// and calls [Watchdog.StopWithError] if there is no response.
func StartWatchdog(ctx context.Context, timeout time.Duration) (context.Context, *Watchdog) {
	w := &Watchdog{timeout: timeout, lastProgress: time.Now()}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	go w.cancelWhenStalled()
	return httptrace.WithClientTrace(w.ctx, &httptrace.ClientTrace{
		GotConn:              w.recordConn,
		GotFirstResponseByte: w.recordProgress,
	}), w
}

// StopWithError stops the watchdog after a request that returned err and no response.
// It returns a [TimeoutError] if the request stalled, and otherwise err.
func (w *Watchdog) StopWithError(err error) error {
	w.cancel(nil)
	return w.translateError(err)
}

// WrapRequestBody returns a reader of body that records each read as progress.
func (w *Watchdog) WrapRequestBody(body io.Reader) io.Reader { return requestBody{body, w} }

// WrapResponseBody returns a body whose reads return a [TimeoutError] after a stall. The time between
// two reads does not count. Closing the body stops the watchdog.
func (w *Watchdog) WrapResponseBody(body io.ReadCloser) io.ReadCloser {
	w.setPaused(true)
	return responseBody{body, w}
}

// translateError returns the [TimeoutError] if a stall cancelled the request, and otherwise err.
func (w *Watchdog) translateError(err error) error {
	if cause := context.Cause(w.ctx); IsTimeout(cause) {
		return cause
	}
	return err
}

// cancelWhenStalled polls the idle time until the request's context is done,
// and cancels that context with a [TimeoutError] when the idle time reaches w.timeout.
func (w *Watchdog) cancelWhenStalled() {
	ticker := time.NewTicker(w.timeout / checksPerTimeout)
	defer ticker.Stop()
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-ticker.C:
			idleTime := w.measureIdleTime()
			if idleTime >= w.timeout/interruptedTimeoutDivisor {
				w.cancelIfInterrupted()
			}
			if idleTime >= w.timeout {
				w.cancel(&TimeoutError{w.timeout})
			}
		}
	}
}

// measureIdleTime returns the time since the last progress, or 0 while the watchdog is paused.
// It records a change in the size of the socket's send queue as progress.
func (w *Watchdog) measureIdleTime() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	// The kernel buffers megabytes, so a slow upload continues long after the last read of its body.
	if queuedBytes := getSendQueueSize(w.conn); queuedBytes != w.queuedBytes {
		w.queuedBytes = queuedBytes
		w.lastProgress = time.Now()
	}
	if w.paused {
		return 0
	}
	return time.Since(w.lastProgress)
}

// recordConn stores the request's connection, whose send queue is then polled, and resets the idle time.
func (w *Watchdog) recordConn(info httptrace.GotConnInfo) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.conn = info.Conn
	w.lastProgress = time.Now()
}

// recordProgress resets the idle time to zero.
func (w *Watchdog) recordProgress() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lastProgress = time.Now()
}

// setPaused suspends or resumes the detection of stalls, and resets the idle time.
func (w *Watchdog) setPaused(paused bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paused = paused
	w.lastProgress = time.Now()
}

type requestBody struct {
	reader   io.Reader
	watchdog *Watchdog
}

// Read reads from the wrapped body, and then resets the idle time.
func (b requestBody) Read(p []byte) (int, error) {
	defer b.watchdog.recordProgress()
	return b.reader.Read(p)
}

type responseBody struct {
	body     io.ReadCloser
	watchdog *Watchdog
}

// Read reads from the wrapped body with the watchdog resumed. It returns a [TimeoutError] if the read stalls.
func (b responseBody) Read(p []byte) (int, error) {
	b.watchdog.setPaused(false)
	defer b.watchdog.setPaused(true)
	n, err := b.body.Read(p)
	if err != nil && err != io.EOF {
		return n, b.watchdog.translateError(err)
	}
	return n, err
}

// Close closes the wrapped body and stops the watchdog.
func (b responseBody) Close() error {
	defer b.watchdog.cancel(nil)
	return b.body.Close()
}
