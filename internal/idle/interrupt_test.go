package idle_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/idle"
)

func TestInterruptShortensTheTimeout(t *testing.T) {
	for isInterrupted, expected := range map[bool]time.Duration{false: 30 * time.Second, true: 10 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			interruptCtx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			if isInterrupted {
				interrupt()
			}
			parent, cancel := context.WithCancel(t.Context())
			defer cancel()
			start := time.Now()
			requestCtx, _ := idle.StartWatchdog(idle.WithInterrupt(parent, interruptCtx, cancel), idle.DefaultTimeout)
			<-requestCtx.Done()
			if actual := time.Since(start); actual != expected {
				t.Errorf("the request was cancelled after %s, expected %s", actual, expected)
			}
			// A cancelled parent prevents a retry.
			if (parent.Err() != nil) != isInterrupted {
				t.Errorf("the parent context has the error %v, and isInterrupted is %v", parent.Err(), isInterrupted)
			}
		})
	}
}
