package connect_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/upload"
)

const testIdleTimeout = 300 * time.Millisecond

type stallPhase string

const (
	inRequest      stallPhase = "request"
	inHeaders      stallPhase = "headers"
	inResponseBody stallPhase = "body"
)

// startStallingServer starts a server that stalls the first count requests whose method, URL, range and
// authorization match pattern, in phase and until the test ends. The returned counter starts at count,
// and is decremented for each matching request.
func startStallingServer(t *testing.T, pattern string, phase stallPhase, count int32) *atomic.Int32 {
	t.Helper()
	handler := newAWSHandler(t)
	matcher := regexp.MustCompile(pattern)
	remaining := new(atomic.Int32)
	remaining.Store(count)
	useAWSServer(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		summary := fmt.Sprintf("%s %s %s %s", r.Method, r.URL, r.Header.Get("Range"), r.Header.Get("Authorization"))
		if !matcher.MatchString(summary) || remaining.Add(-1) < 0 {
			handler.ServeHTTP(w, r)
			return
		}
		response := httptest.NewRecorder()
		if phase != inRequest {
			handler.ServeHTTP(response, r)
		}
		if phase == inResponseBody {
			maps.Copy(w.Header(), response.Header())
			w.Header().Set("Content-Length", strconv.Itoa(response.Body.Len()))
			w.WriteHeader(response.Code)
			_, _ = w.Write(response.Body.Bytes()[:response.Body.Len()/2])
			_ = http.NewResponseController(w).Flush()
		}
		<-t.Context().Done()
	})))
	return remaining
}

func newShortTimeoutConnector(t *testing.T, settings connect.Settings) *connect.Connector {
	t.Helper()
	connector, err := connect.New(settings)
	requireNoError(t, err)
	connector.SetIdleTimeout(testIdleTimeout)
	return connector
}

func TestStalledRequestsAreRetried(t *testing.T) {
	useS3 := func(t *testing.T, c *connect.Connector) error { return roundTripFile(t, c, 1000) }
	useS3ForLargeFile := func(t *testing.T, c *connect.Connector) error { return roundTripFile(t, c, 8_000_000) }
	useAthena := func(t *testing.T, c *connect.Connector) error {
		athena, err := c.Engine(t.Context(), "athena")
		requireNoError(t, err)
		_, err = athena.Query(t.Context(), "SELECT 1", nil)
		return err
	}
	responsePhases := []stallPhase{inHeaders, inResponseBody}
	for _, test := range []struct {
		name, pattern, profile string
		phases                 []stallPhase
		sendRequests           func(*testing.T, *connect.Connector) error
	}{
		{"HeadBucket", "^HEAD /lake ", "", []stallPhase{inHeaders}, useS3},
		{"CreateMultipartUpload", `^POST \S+uploads`, "", responsePhases, useS3},
		{"UploadPart", `^PUT \S+partNumber`, "", []stallPhase{inRequest, inHeaders}, useS3ForLargeFile},
		{"CompleteMultipartUpload", `^POST \S+uploadId`, "", responsePhases, useS3},
		{"GetObject", `^GET /lake/t/data\S*  `, "", responsePhases, useS3},
		{"GetObjectRange", `^GET \S+ bytes=`, "", responsePhases, useS3},
		{"DeleteObjects", `^POST \S+delete`, "", responsePhases, useS3},
		{"Glue", "/glue/", "", responsePhases, readDatabaseLocation},
		{"Athena", "/athena/", "", responsePhases, useAthena},
		{"STS", "/sts/", "role", responsePhases, readDatabaseLocation},
	} {
		for _, phase := range test.phases {
			t.Run(test.name+"/"+string(phase), func(t *testing.T) {
				remaining := startStallingServer(t, test.pattern, phase, 1)
				connector := newShortTimeoutConnector(t, connect.Settings{Profile: test.profile})
				requireNoError(t, test.sendRequests(t, connector))
				if remaining.Load() >= 0 {
					t.Error("no request was stalled and repeated")
				}
			})
		}
	}
}

func TestPermanentStallIsReported(t *testing.T) {
	startStallingServer(t, "/glue/", inResponseBody, 1000)
	err := readDatabaseLocation(t, newShortTimeoutConnector(t, connect.Settings{}))
	if !idle.IsTimeout(err) || fault.Hint(err) == "" {
		t.Errorf("returned %v with the hint %q, expected a timeout and a hint", err, fault.Hint(err))
	}
}

func TestInterruptCancelsStalledCompletion(t *testing.T) {
	const stallCount = 1000
	remaining := startStallingServer(t, `^POST \S+uploadId`, inRequest, stallCount)
	store, err := newShortTimeoutConnector(t, connect.Settings{}).Store(t.Context(), "s3://lake/t")
	requireNoError(t, err)
	_, err = store.Put(t.Context(), "head", nil, upload.Condition{})
	requireNoError(t, err)
	interruptCtx, interrupt := context.WithCancel(t.Context())
	interrupt()
	ctx, cancel := upload.WithGracePeriod(interruptCtx)
	defer cancel()
	err = store.Publish(ctx, upload.Staged{Key: "data", ID: "1", Parts: []upload.Part{{ETag: "etag"}}})
	if attempts := stallCount - remaining.Load(); !errors.Is(err, context.Canceled) || attempts > 1 {
		t.Errorf("returned %v after %d attempts, expected a cancellation and no retry", err, attempts)
	}
}
