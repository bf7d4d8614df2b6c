package trino

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/s3hive/s3hive/engine"
)

// scriptedResponse is the HTTP status and body for one request.
type scriptedResponse struct {
	status int
	body   string
}

// runScriptedQuery runs a query against a server that sends responses in order, and then only status 204.
// It returns the method and path of each request, and the results of Query.
func runScriptedQuery(
	t *testing.T, receiver engine.Receiver, responses ...scriptedResponse,
) (requests []string, stats engine.Stats, err error) {
	t.Helper()
	var mu sync.Mutex
	var received []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		response := scriptedResponse{status: http.StatusNoContent}
		if len(received) < len(responses) {
			response = responses[len(received)]
		}
		received = append(received, r.Method+" "+r.URL.Path)
		w.WriteHeader(response.status)
		fmt.Fprint(w, response.body)
	}))
	defer server.Close()
	client, err := New(engine.Server{Address: server.Listener.Addr().String()}, "hive")
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	stats, err = client.Query(t.Context(), "SELECT 1", receiver)
	mu.Lock()
	defer mu.Unlock()
	return received, stats, err
}

func TestQueryFollowsPages(t *testing.T) {
	var actual engine.Result
	_, stats, err := runScriptedQuery(t, &actual,
		scriptedResponse{http.StatusOK, `{"nextUri":"/1"}`},
		scriptedResponse{http.StatusOK, `{"nextUri":"/2","columns":[{"name":"a","type":"json"}],"updateCount":3,
			"data":[["x\ny"],[1.50]]}`},
		scriptedResponse{http.StatusOK, `{"data":[[null],[{"k":[1]}]],"stats":{"physicalInputBytes":42}}`})
	expected := engine.Result{
		Header: []engine.Column{{Name: "a", Type: "json"}},
		Rows:   [][]string{{"x\ny"}, {"1.50"}, {""}, {`{"k":[1]}`}},
	}
	if err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("Query returned %q, %v; expected %q", actual, err, expected)
	}
	if stats.Rows != 4 || stats.RowsWritten != 3 || stats.BytesScanned != 42 {
		t.Errorf("the statistics are %+v", stats)
	}
}

func TestQueryRetriesOnlyBusyStatuses(t *testing.T) {
	for status, expectedRetry := range map[int]bool{429: true, 502: true, 503: true, 504: true, 401: false, 500: false} {
		requests, _, err := runScriptedQuery(t, nil, scriptedResponse{status, ""}, scriptedResponse{http.StatusOK, "{}"})
		if (err == nil) != expectedRetry || (len(requests) == 2) != expectedRetry {
			t.Errorf("status %d: Query returned %v after %q", status, err, requests)
		}
	}
}

func TestQueryIsCancelledAfterFailedPage(t *testing.T) {
	requests, _, err := runScriptedQuery(t, nil,
		scriptedResponse{http.StatusOK, `{"nextUri":"/1"}`}, scriptedResponse{http.StatusOK, "not JSON"})
	expected := []string{"POST /v1/statement", "GET /1", "DELETE /1"}
	if err == nil || !slices.Equal(requests, expected) {
		t.Errorf("Query returned %v after %q, expected an error after %q", err, requests, expected)
	}
}

func TestQueryReturnsServerErrorCode(t *testing.T) {
	_, _, err := runScriptedQuery(t, nil,
		scriptedResponse{http.StatusOK, `{"error":{"errorName":"TABLE_NOT_FOUND","message":"no table"}}`})
	expected := engine.Error{Code: "TABLE_NOT_FOUND", Message: "no table"}
	if actual, ok := errors.AsType[*engine.Error](err); !ok || *actual != expected {
		t.Errorf("Query returned %v, expected %#v", err, expected)
	}
}
