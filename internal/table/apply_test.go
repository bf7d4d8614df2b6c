package table_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

var errPlan = errors.New("the plan failed")

// scriptedTable is a table, its snapshot and a planner in one. Each method returns the next error of its script, or nil
// after its end, and is logged in calls.
type scriptedTable struct {
	table.Table
	table.Snapshot
	planErrors, checkErrors, commitErrors []error
	isChangeEmpty                         bool
	pendingCommitID                       int64
	calls                                 []string
}

func (s *scriptedTable) takeError(call string, script *[]error) error {
	s.calls = append(s.calls, call)
	if len(*script) == 0 {
		return nil
	}
	err := (*script)[0]
	*script = (*script)[1:]
	return err
}

func (s *scriptedTable) LoadSnapshot(context.Context) (table.Snapshot, error) { return s, nil }
func (s *scriptedTable) GetState() table.State {
	return table.State{PendingCommitID: s.pendingCommitID}
}
func (s *scriptedTable) CheckLatest(context.Context) error {
	return s.takeError("check", &s.checkErrors)
}
func (s *scriptedTable) DiscardStagedFiles() { s.calls = append(s.calls, "discard") }

func (s *scriptedTable) RecoverCommit(context.Context, table.Snapshot) (table.Result, error) {
	s.calls = append(s.calls, "recover")
	s.pendingCommitID = 0
	return table.Result{}, nil
}

func (s *scriptedTable) PlanChange(context.Context, table.Snapshot) (table.Change, struct{}, error) {
	change := table.Change{RemoveFiles: []string{"file"}}
	if s.isChangeEmpty {
		change = table.Change{}
	}
	return change, struct{}{}, s.takeError("plan", &s.planErrors)
}

func (s *scriptedTable) PreviewChange(context.Context, table.Change) (table.Result, error) {
	s.calls = append(s.calls, "preview")
	return table.Result{}, nil
}

func (s *scriptedTable) Commit(context.Context, table.Snapshot, table.Change) (table.Result, error) {
	return table.Result{}, s.takeError("commit", &s.commitErrors)
}

func TestApply(t *testing.T) {
	stale := table.ErrStaleSnapshot
	lost := upload.ErrUploadGone
	for _, test := range []struct {
		name          string
		target        scriptedTable
		dryRun        bool
		expectedCalls string
		expectedError string
	}{
		{name: "a change is committed without a check", expectedCalls: "plan commit"},
		{name: "a pending commit is recovered first", target: scriptedTable{pendingCommitID: 1}, expectedCalls: "recover plan commit"},
		{name: "a stale commit is planned again", target: scriptedTable{commitErrors: []error{stale}}, expectedCalls: "plan commit plan commit"},
		{
			name:          "an empty change on a stale snapshot is planned again",
			target:        scriptedTable{isChangeEmpty: true, checkErrors: []error{stale}},
			expectedCalls: "plan check plan check commit",
		},
		{
			name:          "an error on a stale snapshot is planned again",
			target:        scriptedTable{planErrors: []error{errPlan}, checkErrors: []error{stale}},
			expectedCalls: "plan check plan commit",
		},
		{
			name:          "an error of the plan comes before one of the check",
			target:        scriptedTable{planErrors: []error{errPlan}, checkErrors: []error{errors.New("other")}},
			expectedCalls: "plan check",
			expectedError: errPlan.Error(),
		},
		{
			name:          "a lost upload is staged again",
			target:        scriptedTable{planErrors: []error{lost}, commitErrors: []error{lost}},
			expectedCalls: "plan discard plan commit discard plan commit",
		},
		{
			name:          "lost uploads end the run",
			target:        scriptedTable{planErrors: []error{lost, lost, lost, lost, lost}},
			expectedCalls: strings.TrimSpace(strings.Repeat("plan discard ", 5)),
			expectedError: "lost 5 times",
		},
		{
			name:          "a pending commit is never retried",
			target:        scriptedTable{commitErrors: []error{errors.Join(lost, table.ErrCommitPending)}},
			expectedCalls: "plan commit",
			expectedError: table.ErrCommitPending.Error(),
		},
		{name: "a dry run previews", dryRun: true, expectedCalls: "plan preview"},
		{name: "a dry run recovers nothing", target: scriptedTable{pendingCommitID: 3}, dryRun: true, expectedError: "commit 3 of table"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, err := table.Apply(t.Context(), &test.target, &test.target, test.dryRun)
				if (err != nil) != (test.expectedError != "") || !strings.Contains(fmt.Sprint(err), test.expectedError) {
					t.Errorf("the error is %v, expected %q", err, test.expectedError)
				}
				if actual := strings.Join(test.target.calls, " "); actual != test.expectedCalls {
					t.Errorf("the calls are %q, expected %q", actual, test.expectedCalls)
				}
			})
		})
	}
}

func TestScopeContains(t *testing.T) {
	for _, test := range []struct {
		scope         table.Scope
		partitionPath string
		expected      bool
	}{
		{nil, "k=x", true},
		{nil, ".", true},
		{table.Scope{}, ".", false},
		{table.Scope{"k=x": true}, "k=x", true},
		{table.Scope{"k=x": true}, "k=x/nested", true},
		{table.Scope{"k=x": true}, "k=xy", false},
		{table.Scope{"k=x/m=1": true}, "k=x", false},
	} {
		if actual := test.scope.Contains(test.partitionPath); actual != test.expected {
			t.Errorf("%v contains %q: %t, expected %t", test.scope, test.partitionPath, actual, test.expected)
		}
	}
}
