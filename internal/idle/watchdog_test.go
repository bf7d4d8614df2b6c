package idle_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/idle"
)

// slowReader returns one byte after each delay, or the error of ctx.
type slowReader struct {
	ctx   context.Context
	delay time.Duration
}

func (r slowReader) Read([]byte) (int, error) {
	select {
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	case <-time.After(r.delay):
		return 1, nil
	}
}

func TestOnlyAStallCancelsATransfer(t *testing.T) {
	for name, test := range map[string]struct {
		delay           time.Duration
		expectedTimeout bool
	}{"slow": {29 * time.Second, false}, "stalled": {32 * time.Second, true}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, watchdog := idle.StartWatchdog(t.Context(), idle.DefaultTimeout)
				_, err := io.CopyN(io.Discard, watchdog.WrapRequestBody(slowReader{ctx, test.delay}), 10)
				err = watchdog.StopWithError(err)
				if idle.IsTimeout(err) != test.expectedTimeout {
					t.Errorf("the request body returned %v", err)
				}
				ctx, watchdog = idle.StartWatchdog(t.Context(), idle.DefaultTimeout)
				body := watchdog.WrapResponseBody(io.NopCloser(slowReader{ctx, test.delay}))
				defer body.Close()
				time.Sleep(time.Hour) // The time between reads does not count.
				if _, err := io.CopyN(io.Discard, body, 10); idle.IsTimeout(err) != test.expectedTimeout {
					t.Errorf("the response body returned %v", err)
				}
			})
		})
	}
}

func TestDrainingSendQueueIsProgress(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the test assumes the socket buffer sizes of Linux")
	}
	const timeout = 500 * time.Millisecond
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		for {
			time.Sleep(timeout / 20)
			if _, err := io.CopyN(io.Discard, r.Body, 32<<10); err != nil {
				return
			}
		}
	}))
	server.Config.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		_ = conn.(*net.TCPConn).SetReadBuffer(64 << 10)
		return ctx
	}
	server.Start()
	defer server.Close()
	ctx, watchdog := idle.StartWatchdog(t.Context(), timeout)
	body := watchdog.WrapRequestBody(bytes.NewReader(make([]byte, 2<<20)))
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, server.URL, body)
	if err != nil {
		t.Fatal(err)
	}
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(watchdog.StopWithError(err))
	}
	response.Body.Close()
}
