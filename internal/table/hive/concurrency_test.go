package hive_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

// A second push runs to completion before each call in turn. The result must be that of one of the two serial orders.
func TestConcurrentPushAtEachCall(t *testing.T) {
	concurrentPush := newPushCommand("concurrent.csv", "k,v x,8 w,9")
	for _, test := range scenarios {
		if test.startsEmpty {
			continue
		}
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			serialStates := []string{
				test.runSerially(t, concurrentPush, test.runCommand),
				test.runSerially(t, test.runCommand, concurrentPush),
			}
			for callNumber := int64(1); ; callNumber++ {
				env := test.newEnvironment(t)
				var callCount atomic.Int64
				var concurrentErr error
				env.Hook = func(_ string, isAfterCall bool) error {
					if !isAfterCall && callCount.Add(1) == callNumber {
						concurrentErr = concurrentPush(env)
					}
					return nil
				}
				err := test.runCommand(env)
				env.Hook = nil
				if callCount.Load() < callNumber {
					return
				}
				if err != nil || concurrentErr != nil {
					t.Fatalf("call %d: the command returned %v, and the concurrent push %v",
						callNumber, err, concurrentErr)
				}
				if state := formatTableState(env); !slices.Contains(serialStates, state) {
					t.Fatalf("call %d: the table is %q, expected one of %q", callNumber, state, serialStates)
				}
			}
		})
	}
}

// runSerially runs commands in order from the scenario's initial state, and returns formatTableState of the result.
func (s scenario) runSerially(t *testing.T, commands ...command) string {
	t.Helper()
	env := s.newEnvironment(t)
	for _, runCommand := range commands {
		if err := runCommand(env); err != nil {
			t.Fatal(err)
		}
	}
	return formatTableState(env)
}

// formatTableState returns the table's rows and catalog entry as one comparable string.
func formatTableState(env *pushtest.Environment) string {
	return fmt.Sprint(env.ReadRows(), env.FormatCatalogEntry())
}

// Twelve files with four different schemas are pushed at once, and four of them twice.
func TestSixteenConcurrentPushes(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	var paths []string
	for i := range 12 {
		paths = append(paths, env.WriteInput(fmt.Sprint(i, ".csv"), fmt.Sprintf("id,c%d %d,x", i%4, 10+i)))
	}
	var pushes sync.WaitGroup
	for _, path := range slices.Concat(paths, paths[:4]) {
		pushes.Go(func() {
			if _, err := env.TryPush(s3hive.Files(path), pushtest.WithEvolve("always")); err != nil {
				t.Error(err)
			}
		})
	}
	pushes.Wait()

	var ids []string
	for _, row := range env.ReadRows() {
		id, _, _ := strings.Cut(row, ",")
		ids = append(ids, id)
	}
	if actual, expected := strings.Join(ids, " "), "10 11 12 13 14 15 16 17 18 19 20 21"; actual != expected {
		t.Errorf("the ids are %q, expected %q", actual, expected)
	}
	columns := strings.Join(slices.Sorted(strings.FieldsSeq(env.FormatCatalogEntry())), " ")
	if expected := "c0:string c1:string c2:string c3:string id:bigint"; columns != expected {
		t.Errorf("the columns are %q, expected %q", columns, expected)
	}
}

func TestStoreThatIgnoresConditions(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.IgnoresConditions = true
	_, err := env.TryPush(pushtest.WriteNumberedFiles(t, 1))
	if pushErr, ok := errors.AsType[*s3hive.Error](err); !ok || !strings.Contains(pushErr.Hint, "--no-ledger") {
		t.Errorf("the push returned %v, expected an error whose hint names --no-ledger", err)
	}
	if files := env.ListDataFiles(); len(files) > 0 {
		t.Errorf("the table has the files %q, expected none", files)
	}
}
