package upload_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/upload"
)

func TestGracePeriodStartsAtCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		parent, cancelParent := context.WithCancel(t.Context())
		ctx, cancel := upload.WithGracePeriod(parent)
		defer cancel()
		time.Sleep(time.Hour)
		cancelParent()
		start := time.Now()
		<-ctx.Done()
		if actual := time.Since(start); actual != 30*time.Second {
			t.Errorf("the context was cancelled after %s, expected 30s", actual)
		}
	})
}

func TestGracePeriodEndsWithItsCancelFunction(t *testing.T) {
	ctx, cancel := upload.WithGracePeriod(t.Context())
	cancel()
	if ctx.Err() == nil {
		t.Error("the context is not cancelled")
	}
}
