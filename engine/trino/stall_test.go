package trino

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/idle"
)

func TestStalledRequestsAreRetried(t *testing.T) {
	for name, c := range map[string]struct {
		method, partialBody string
		stallCount          int32
	}{
		"statement headers": {http.MethodPost, "", 1},
		"page headers":      {http.MethodGet, "", 1},
		"page body":         {http.MethodGet, `{"data":[["x"],`, 1},
		"permanent":         {http.MethodGet, `{`, maxStalledAttempts},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requestCount atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Method == c.method && requestCount.Add(1) <= c.stallCount:
					if c.partialBody != "" {
						fmt.Fprint(w, c.partialBody)
						_ = http.NewResponseController(w).Flush()
					}
					<-t.Context().Done()
				case r.Method == http.MethodPost:
					fmt.Fprint(w, `{"nextUri":"/page"}`)
				default:
					fmt.Fprint(w, `{"data":[["x"],["y"]]}`)
				}
			}))
			t.Cleanup(server.Close)
			client, err := New(engine.Server{Address: server.Listener.Addr().String()}, "hive")
			if err != nil {
				t.Fatal(err)
			}
			client.idleTimeout = 300 * time.Millisecond
			var result engine.Result
			_, err = client.Query(t.Context(), "SELECT 1", &result)
			if c.stallCount == maxStalledAttempts {
				if !idle.IsTimeout(err) {
					t.Errorf("Query returned %v, expected a timeout", err)
				}
			} else if err != nil || len(result.Rows) != 2 {
				t.Errorf("Query returned %q, %v", result.Rows, err)
			}
		})
	}
}
