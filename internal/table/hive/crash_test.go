package hive_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/upload"
)

// Each call fails in turn, before it takes effect or with its response lost. It fails alone, or together with all
// later calls, as if the process were killed.
func TestFaultAtEachCall(t *testing.T) {
	for _, test := range scenarios {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			for faultPoint := int64(1); ; faultPoint++ {
				test.runWithFault(t, faultPoint, false)
				isReached := test.runWithFault(t, faultPoint, true)
				if !isReached {
					return
				}
			}
		})
	}
}

// runWithFault runs the scenario's command with a fault, and checks that no row is lost and that a rerun completes it.
// The hook fails on its invocation number faultPoint and, if isKilled, on all later ones.
// It reports whether the command reached faultPoint.
func (s scenario) runWithFault(t *testing.T, faultPoint int64, isKilled bool) bool {
	env := s.newEnvironment(t)
	var hookCount atomic.Int64
	env.Hook = func(string, bool) error {
		point := hookCount.Add(1)
		if point == faultPoint || isKilled && point > faultPoint {
			return pushtest.ErrInjected
		}
		return nil
	}
	err := s.runCommand(env)
	env.Hook = nil
	description := fmt.Sprintf("fault point %d, killed %t, error %v", faultPoint, isKilled, err)

	// A reader sees all of the old rows or all of the new ones.
	rows := env.ReadRows()
	if !s.startsEmpty && !containsAllRows(rows, initialRows) && !containsAllRows(rows, s.expectedRows) {
		t.Fatalf("%s: the table has %q, expected all of %q or of %q", description, rows, initialRows, s.expectedRows)
	}

	err = s.runCommand(env)
	// The rerun of a create is a conflict if the first run deleted its intent.
	isCompletedCreate := s.startsEmpty && errors.Is(err, s3hive.ErrConflict)
	if err != nil && !isCompletedCreate {
		t.Fatalf("%s: the rerun returned %v", description, err)
	}
	env.AssertTableContents(s.expectedRows, s.expectedEntry)
	if tempFiles := pushtest.ListTree(t, env.TempDirectory); len(tempFiles) > 0 {
		t.Fatalf("%s: the temp files %v remain", description, tempFiles)
	}
	return hookCount.Load() >= faultPoint
}

// containsAllRows reports whether rows contains each of the space-separated expectedRows.
func containsAllRows(rows []string, expectedRows string) bool {
	for row := range strings.FieldsSeq(expectedRows) {
		if !slices.Contains(rows, row) {
			return false
		}
	}
	return true
}

func TestMissingUploadIsStagedAgain(t *testing.T) {
	env := appendScenario.newEnvironment(t)
	deleteOneUpload := sync.OnceFunc(func() {
		uploads, _ := filepath.Glob(filepath.Join(env.StoreDirectory, upload.ReservedDirectory, "_local-*", "*"))
		_ = os.Remove(uploads[0])
	})
	env.Hook = func(method string, _ bool) error {
		if method == "Publish" {
			deleteOneUpload()
		}
		return nil
	}
	env.ResetCalls()
	if err := appendScenario.runCommand(env); err != nil {
		t.Fatal(err)
	}
	if stageCount := env.CountCalls("Stage"); stageCount != 4 {
		t.Fatalf("the push staged %d files, expected its two files twice", stageCount)
	}
	env.AssertTableContents(appendScenario.expectedRows, appendScenario.expectedEntry)
}

func TestStatusAndRepairAfterAKill(t *testing.T) {
	env := overwriteScenario.newEnvironment(t)
	env.Hook = pushtest.FailCalls(pushtest.ErrInjected, "Delete")
	if err := overwriteScenario.runCommand(env); err == nil {
		t.Fatal("the overwrite succeeded although Delete fails")
	}
	env.Hook = nil
	status, err := s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
	if err != nil || status.OpenCommit != 2 || len(status.Unfinished) != 1 {
		t.Fatalf("Status returned %+v and %v, expected open commit 2 and one unfinished run", status, err)
	}
	result, err := s3hive.Repair(t.Context(), env.OpenStore, env.NewTableOptions())
	if err != nil || !slices.Equal(result.Finished, []int64{2}) {
		t.Fatalf("Repair returned %+v and %v, expected it to finish commit 2", result, err)
	}
	env.AssertTableContents(overwriteScenario.expectedRows, overwriteScenario.expectedEntry)
}
