package athena_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/engine/athena"
)

type request struct {
	QueryString, WorkGroup, ClientRequestToken, NextToken string
	ResultConfiguration                                   struct{ OutputLocation string }
}

// scriptedAthena is a fake Athena with one query. It throttles the first call of each action.
type scriptedAthena struct {
	states        []string // the successive states of the query; the last one repeats
	statementType string
	pages         []string // the JSON rows of each result page
	updateCount   int
	onCall        func(action string)

	mu            sync.Mutex
	callCounts    map[string]int
	startRequests []request
}

func (f *scriptedAthena) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var input request
	_ = json.NewDecoder(r.Body).Decode(&input)
	action := strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AmazonAthena.")
	if action == "StartQueryExecution" {
		f.startRequests = append(f.startRequests, input)
	}
	f.callCounts[action]++
	status := http.StatusBadRequest
	body := `{"__type":"TooManyRequestsException","Message":"slow down"}`
	if f.callCounts[action] > 1 {
		status, body = f.buildResponse(action, input)
	}
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}

func (f *scriptedAthena) buildResponse(action string, input request) (status int, body string) {
	if f.onCall != nil {
		f.onCall(action)
	}
	switch {
	case input.QueryString == "not sql":
		return http.StatusBadRequest,
			`{"__type":"InvalidRequestException","AthenaErrorCode":"MALFORMED_QUERY","Message":"mismatched input"}`
	case action == "GetQueryExecution":
		state := f.states[min(f.callCounts[action]-2, len(f.states)-1)]
		return http.StatusOK, fmt.Sprintf(`{"QueryExecution":{"StatementType":%q,"Statistics":{"DataScannedInBytes":42},
			"Status":{"State":%q,"StateChangeReason":"HIVE_BAD_DATA: no"}}}`, f.statementType, state)
	case action == "GetQueryResults":
		page, _ := strconv.Atoi(input.NextToken)
		next := ""
		if page+1 < len(f.pages) {
			next = fmt.Sprintf(`"NextToken":"%d",`, page+1)
		}
		return http.StatusOK, fmt.Sprintf(`{%s"UpdateCount":%d,"ResultSet":{"Rows":[%s],
			"ResultSetMetadata":{"ColumnInfo":[{"Name":"a","Type":"varchar"}]}}}`, next, f.updateCount, f.pages[page])
	}
	return http.StatusOK, `{"QueryExecutionId":"q1"}`
}

// startEngine serves f on loopback until the test ends, and returns an engine that uses it.
func (f *scriptedAthena) startEngine(t *testing.T) engine.Engine {
	t.Helper()
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	f.callCounts = map[string]int{}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	provider := credentials.NewStaticCredentialsProvider("test", "test", "")
	config := aws.Config{BaseEndpoint: &server.URL, Credentials: provider}
	client, err := athena.New(config, athena.Options{Workgroup: "team", ResultsLocation: "s3://b/r/"})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// firstColumnReceiver is an [engine.Receiver] that stores the first cell of each row.
type firstColumnReceiver []*string

func (*firstColumnReceiver) Columns([]engine.Column) error { return nil }

func (c *firstColumnReceiver) Row(cells []*string) error {
	*c = append(*c, cells[0])
	return nil
}

const (
	rowA     = `{"Data":[{"VarCharValue":"a"}]}`
	rowNull  = `{"Data":[{}]}`
	rowEmpty = `{"Data":[{"VarCharValue":""}]}`
)

func TestOnlyTheFirstPageOfDMLHasAHeader(t *testing.T) {
	for statementType, expected := range map[string]firstColumnReceiver{
		"DML":     {new("a"), nil, new("a"), new("")},
		"UTILITY": {new("a"), new("a"), nil, new("a"), new("")},
	} {
		f := &scriptedAthena{
			statementType: statementType,
			states:        []string{"QUEUED", "RUNNING", "QUEUED", "SUCCEEDED"},
			pages:         []string{rowA + "," + rowA + "," + rowNull, rowA + "," + rowEmpty},
		}
		var actual firstColumnReceiver
		stats, err := f.startEngine(t).Query(t.Context(), "SELECT a", &actual)
		if err != nil || !reflect.DeepEqual(actual, expected) ||
			stats.Rows != int64(len(expected)) || stats.BytesScanned != 42 {
			t.Errorf("%s: Query returned %v, %+v, %v", statementType, actual, stats, err)
		}
		first := f.startRequests[0]
		if first != f.startRequests[1] || len(first.ClientRequestToken) < 32 || first.WorkGroup != "team" ||
			first.ResultConfiguration.OutputLocation != "s3://b/r/" {
			t.Errorf("started with %+v", f.startRequests)
		}
	}
}

func TestInsertReportsRowsWritten(t *testing.T) {
	f := &scriptedAthena{statementType: "DML", states: []string{"SUCCEEDED"}, pages: []string{""}, updateCount: 7}
	stats, err := f.startEngine(t).Query(t.Context(), "INSERT", nil)
	if err != nil || stats.RowsWritten != 7 || stats.Rows != 0 {
		t.Errorf("actual: %+v, %v", stats, err)
	}
}

func TestRejectionsAreEngineErrors(t *testing.T) {
	for statement, code := range map[string]string{"not sql": "MALFORMED_QUERY", "SELECT a": "HIVE_BAD_DATA"} {
		_, err := (&scriptedAthena{states: []string{"RUNNING", "FAILED"}}).startEngine(t).Query(t.Context(), statement, nil)
		if rejection, ok := errors.AsType[*engine.Error](err); !ok || rejection.Code != code {
			t.Errorf("%s: Query returned %v", statement, err)
		}
	}
}

func TestCancellingStopsTheQuery(t *testing.T) {
	for _, cancelAction := range []string{"StartQueryExecution", "GetQueryExecution"} {
		ctx, cancel := context.WithCancel(t.Context())
		stopped := make(chan bool, 1)
		f := &scriptedAthena{states: []string{"RUNNING"}, onCall: func(action string) {
			switch action {
			case cancelAction:
				cancel()
			case "StopQueryExecution":
				stopped <- true
			}
		}}
		_, err := f.startEngine(t).Query(ctx, "SELECT a", nil)
		if !errors.Is(err, context.Canceled) || len(stopped) != 1 {
			t.Errorf("during %s: Query returned %v and %d stops", cancelAction, err, len(stopped))
		}
		cancel()
	}
}
