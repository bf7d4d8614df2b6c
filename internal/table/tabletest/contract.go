// Package tabletest is the contract suite that every implementation of [table.Table] passes. Call [RunContract].
// It also has [FaultStore], with which other tests fail single calls of a store.
package tabletest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// Subject is a table format under test.
type Subject struct {
	// Open returns the handle of a new run on the table of NewMetadata at the root of store. The data files of the suite
	// are not Parquet, so an implementation that reads their schema must be given that of NewMetadata.
	Open func(store upload.Store) table.Table
	// ListVisibleFiles returns the keys of the data files that an engine would read, without using the implementation.
	ListVisibleFiles func(ctx context.Context, store upload.Store) ([]string, error)
}

var errInjected = errors.New("injected failure")

type contractCase struct {
	name string
	run  func(*fixture)
}

var commonCases = []contractCase{
	{"a new table is empty", checkNewTable},
	{"a commit publishes files and metadata", checkAppend},
	{"a preview writes nothing and predicts the commit", checkPreview},
	{"an empty change commits nothing", checkEmptyChange},
	{"files and partitions are found", checkFileQueries},
	{"a lost upload is staged again", checkLostUpload},
	{"a failed append is atomic", checkFailedAppend},
	{"concurrent appends all count", checkConcurrentAppends},
}

// RunContract runs the cases for all tables, and those for a table that does or does not track its sources.
func RunContract(t *testing.T, subject Subject) {
	t.Helper()
	cases := slices.Concat(commonCases, untrackedCases)
	if newFixture(t, subject).openTable().TracksSources() {
		cases = slices.Concat(commonCases, trackedCases)
	}
	for _, contract := range cases {
		t.Run(contract.name, func(t *testing.T) {
			t.Parallel()
			contract.run(newFixture(t, subject))
		})
	}
}

func checkNewTable(f *fixture) {
	snapshot := f.loadSnapshot(f.openTable())
	if actual, expected := snapshot.GetState(), (table.State{Name: NewMetadata().Name}); actual != expected {
		f.Errorf("the state is %+v, expected %+v", actual, expected)
	}
	if metadata, err := snapshot.LoadMetadata(f.Context(), table.FromDataFiles); metadata != nil || err != nil {
		f.Errorf("LoadMetadata returned %+v and %v, expected neither", metadata, err)
	}
	if records := f.findSources(table.SourceQuery{All: true}); len(records) > 0 {
		f.Errorf("the table has the records %+v", records)
	}
	f.requireNoError(snapshot.CheckLatest(f.Context()))
	f.requireNoError(snapshot.CheckWritable(f.Context()))
	f.assertVisibleRows("")
}

func formatPartitions(partitions []schema.Partition) string {
	var values []string
	for _, partition := range partitions {
		values = append(values, partition.Values...)
	}
	return strings.Join(values, " ")
}

func checkAppend(f *fixture) {
	first := f.applyPlanner(f.newPlanner("a", "x", "y"))
	if first.Before != nil || len(first.Change.AddFiles) != 2 || formatPartitions(first.AddedPartitions) != "x y" {
		f.Errorf("the first result is %+v, expected a new table with the partitions x and y", first)
	}
	second := f.applyPlanner(f.newPlanner("b", "y", "z"))
	if second.Before == nil || formatPartitions(second.AddedPartitions) != "z" || len(second.RedeclaredPartitions) > 0 {
		f.Errorf("the second result is %+v, expected only the new partition z", second)
	}
	f.assertVisibleRows("a/x a/y b/y b/z")

	metadata, err := f.loadSnapshot(f.openTable()).LoadMetadata(f.Context(), table.FromDataFiles)
	f.requireNoError(err)
	if !metadata.Equal(second.After.Table) || !schema.SameColumns(metadata.Columns, NewMetadata().Columns) {
		f.Errorf("a new run reads the table %+v, expected %+v", metadata.Table, second.After.Table)
	}
}

func checkPreview(f *fixture) {
	f.applyPlanner(f.newPlanner("a", "x"))
	var isCommitting atomic.Bool
	target := f.openWithHook(func(method string, _ bool) error {
		if !isCommitting.Load() && !slices.Contains([]string{"Get", "List", "Stat"}, method) {
			f.Errorf("the preview called %s", method)
		}
		return nil
	})
	planner := f.newPlanner("b", "y")
	preview, err := table.Apply(f.Context(), target, planner, true)
	f.requireNoError(err)
	f.assertVisibleRows("a/x")

	isCommitting.Store(true)
	committed, err := table.Apply(f.Context(), target, planner, false)
	f.requireNoError(err)
	if !reflect.DeepEqual(preview, committed) {
		f.Errorf("the preview is\n%+v\nand the commit is\n%+v", preview, committed)
	}
	f.assertVisibleRows("a/x b/y")
}

func checkEmptyChange(f *fixture) {
	f.applyPlanner(f.newPlanner("a", "x"))
	target := f.openTable()
	base := f.loadSnapshot(target)
	result, err := target.Commit(f.Context(), base, table.Change{})
	f.requireNoError(err)
	if state := f.loadSnapshot(f.openTable()).GetState(); result.CommitID != 0 || state != base.GetState() {
		f.Errorf("the result has commit %d and the state is %+v, expected none and %+v", result.CommitID, state, base.GetState())
	}
	f.assertVisibleRows("a/x")
}

func checkFileQueries(f *fixture) {
	files := f.applyPlanner(f.newPlanner("a", "x", "y")).Change.AddFiles
	snapshot := f.loadSnapshot(f.openTable())
	_, err := snapshot.LoadMetadata(f.Context(), table.FromDataFiles)
	f.requireNoError(err)

	missingKey := files[0].Key + "-missing"
	objects, err := snapshot.FindFiles(f.Context(), []string{files[0].Key, missingKey})
	f.requireNoError(err)
	if _, hasMissing := objects[missingKey]; hasMissing || objects[files[0].Key].Size != files[0].Size {
		f.Errorf("FindFiles returned %+v, expected %s and not %s", objects, files[0].Key, missingKey)
	}

	pathOfX := snapshot.GetPartitionPath(files[0].Key)
	pathOfY := snapshot.GetPartitionPath(files[1].Key)
	for value, expected := range map[string][]string{"x": {pathOfX}, "y": {pathOfY}, "z": nil, "": {pathOfX, pathOfY}} {
		actual, err := snapshot.FindPartitions([]string{value})
		if err != nil || !slices.Equal(actual, expected) || pathOfX == pathOfY {
			f.Errorf("FindPartitions(%q) returned %q and %v, expected %q", value, actual, err, expected)
		}
	}
}

func checkLostUpload(f *fixture) {
	planner := f.newPlanner("a", "x", "y")
	target := f.openTable()
	base, change := f.planChange(target, planner)
	f.requireNoError(f.store.Abort(f.Context(), change.AddFiles[1].Staged))
	_, err := target.Commit(f.Context(), base, change)
	if !errors.Is(err, upload.ErrUploadGone) || errors.Is(err, table.ErrCommitPending) {
		f.Fatalf("Commit returned %v, expected a lost upload", err)
	}
	f.assertVisibleRows("")

	f.applyPlanner(planner) // Its first plan still has the lost file.
	f.assertVisibleRows("a/x a/y")
	if planner.stageCount != 2 {
		f.Errorf("the planner staged its files %d times, expected 2", planner.stageCount)
	}
}

// runWithFaultAtEachCall applies the planner of newPlanner to a table that has a/x and a/y, once for each point before
// and after each call of the store, and fails that point alone or, like a kill, all from it on. check is called after each.
func runWithFaultAtEachCall(f *fixture, newPlanner func(*fixture) *sourcePlanner, check func(f *fixture, applyErr error)) {
	isReached := true
	for faultIndex := int64(1); isReached; faultIndex++ {
		for _, isKill := range []bool{false, true} {
			f.Run(fmt.Sprintf("point %d, kill %t", faultIndex, isKill), func(t *testing.T) {
				f := newFixture(t, f.subject)
				f.applyPlanner(f.newPlanner("a", "x", "y"))
				var pointCount atomic.Int64
				target := f.openWithHook(func(string, bool) error {
					if index := pointCount.Add(1); index == faultIndex || isKill && index > faultIndex {
						return errInjected
					}
					return nil
				})
				_, err := table.Apply(t.Context(), target, newPlanner(f), false)
				isReached = pointCount.Load() >= faultIndex
				check(f, err)
			})
		}
		isReached = isReached && !f.Failed()
	}
}

func checkFailedAppend(f *fixture) {
	newPlanner := func(f *fixture) *sourcePlanner { return f.newPlanner("b", "y", "z") }
	runWithFaultAtEachCall(f, newPlanner, func(f *fixture, applyErr error) {
		switch {
		case applyErr == nil:
			f.assertVisibleRows("a/x a/y b/y b/z")
		case !errors.Is(applyErr, table.ErrCommitPending):
			f.assertVisibleRows("a/x a/y")
		case !slices.Equal(f.listVisibleRows()[:2], []string{"a/x", "a/y"}):
			f.Errorf("during a pending commit the table has %q, expected the old rows among them", f.listVisibleRows())
		}
	})
}

func checkConcurrentAppends(f *fixture) {
	names := []string{"a", "b", "c", "d", "e", "f"}
	errs := make([]error, len(names))
	var runs sync.WaitGroup
	for i, name := range names {
		runs.Go(func() { _, errs[i] = table.Apply(f.Context(), f.openTable(), f.newPlanner(name, "x"), false) })
	}
	runs.Wait()
	f.requireNoError(errors.Join(errs...))
	f.assertVisibleRows("a/x b/x c/x d/x e/x f/x")
}
