package tabletest

import (
	"errors"
	"reflect"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// trackedCases are for a table whose TracksSources is true.
var trackedCases = []contractCase{
	{"records are found by name, by hash and all together", checkSourceQueries},
	{"a record and the metadata keep every field", checkRoundTrip},
	{"a rewrite replaces a record under its ID", checkRewrite},
	{"a stale snapshot is detected", checkStaleSnapshot},
	{"a commit can be loaded", checkLoadCommit},
	{"untracked files are listed by scope", checkUntrackedFiles},
	{"a pending commit is recovered", checkRecovery},
	{"a failed overwrite loses nothing", checkFailedOverwrite},
}

// untrackedCases are for a table whose TracksSources is false.
var untrackedCases = []contractCase{
	{"the same source is appended again", checkRepeatedAppend},
	{"a removal is rejected", checkRemovalIsRejected},
}

func listRecordNames(records []table.SourceRecord) []string {
	var names []string
	for _, record := range records {
		names = append(names, record.Name)
	}
	return names
}

func checkSourceQueries(f *fixture) {
	// There are more names than a format is likely to have shards, so that some share one.
	var names []string
	for letter := 'z'; letter > 'h'; letter-- {
		names = append(names, string(letter))
		f.applyPlanner(f.newPlanner(string(letter), "x"))
	}
	assertQuery := func(query table.SourceQuery, expected ...string) {
		if actual := listRecordNames(f.findSources(query)); !slices.Equal(actual, expected) {
			f.Errorf("the query %+v found %q, expected %q", query, actual, expected)
		}
	}
	assertQuery(table.SourceQuery{All: true}, names...)
	assertQuery(table.SourceQuery{})
	for _, name := range names {
		assertQuery(table.SourceQuery{Names: []string{name, "unknown"}}, name)
		assertQuery(table.SourceQuery{ContentHashes: []string{"hash of " + name, "unknown"}}, name)
	}
	if result := f.applyPlanner(f.newPlanner("z", "x")); result.CommitID != 0 {
		f.Errorf("the rerun made commit %d", result.CommitID)
	}
}

func checkRoundTrip(f *fixture) {
	target := f.openTable()
	base, change := f.planChange(target, f.newPlanner("a", "x"))
	record := table.SourceRecord{
		Name: "name", IsLocal: true, ContentHash: "hash", ObjectVersion: "version", ModifiedUnixNano: 7,
		FixedPartition: "k=x", PathValues: "p=1", PathValuesHash: "path hash", Sheet: "sheet", SheetSelector: "2",
		SourceColumnValue: "value", ReadOptionsHash: "read", WriteOptionsHash: "write", InferredSchema: true,
		RowCount: 9, RowRanges: []table.RowRange{{FileKey: change.AddFiles[0].Key, FirstRow: 2, RowCount: 3}},
	}
	change.PutSources = []table.SourceRecord{record}
	change.Metadata.ParseHints = map[string]schema.ParseHints{"v": {Conventions: schema.Conventions{DateOrder: "dmy"}}}
	change.Metadata.DerivedKeys = []schema.PartitionField{{Name: "k", Column: "v", Unit: "day", Timezone: "Asia/Tokyo"}}
	change.Metadata.Compression = "zstd"
	change.Metadata.Timestamps = "int64"
	change.Metadata.Comment = "comment"
	result, err := target.Commit(f.Context(), base, change)
	f.requireNoError(err)

	record.ID = result.Change.PutSources[0].ID
	record.CommitID = result.CommitID
	for field, value := range reflect.ValueOf(record).Fields() {
		if value.IsZero() {
			f.Errorf("SourceRecord.%s is zero, so this case does not cover it", field.Name)
		}
	}
	if actual := f.findSources(
		table.SourceQuery{Names: []string{"name"}},
	); !reflect.DeepEqual(
		actual,
		[]table.SourceRecord{record},
	) {
		f.Errorf("the stored records are %+v, expected %+v", actual, record)
	}
	metadata, err := f.loadSnapshot(f.openTable()).LoadMetadata(f.Context(), table.FromCommits)
	f.requireNoError(err)
	metadata.Partitions = nil
	if !reflect.DeepEqual(metadata, change.Metadata) {
		f.Errorf("the stored metadata is %+v, expected %+v", metadata, change.Metadata)
	}
}

func checkRewrite(f *fixture) {
	original := f.applyPlanner(f.newPlanner("a", "x")).Change.PutSources[0]
	target := f.openTable()
	base, planned := f.planChange(target, f.newPlanner("rewritten", "x"))
	originalKey := original.RowRanges[0].FileKey
	file := table.DataFile{Staged: planned.AddFiles[0].Staged, RowCount: 1, ReplacedKey: originalKey}
	moved := original
	moved.RowRanges = []table.RowRange{{FileKey: file.Key, RowCount: 1}}
	_, err := target.Commit(f.Context(), base, table.Change{
		Operation:   table.Rewrite,
		AddFiles:    []table.DataFile{file},
		RemoveFiles: []string{originalKey},
		PutSources:  []table.SourceRecord{moved},
	})
	f.requireNoError(err)
	f.assertVisibleRows("rewritten/x")
	if actual := f.findSources(table.SourceQuery{All: true}); !reflect.DeepEqual(actual, []table.SourceRecord{moved}) {
		f.Errorf("the stored records are %+v, expected %+v", actual, moved)
	}
}

func checkStaleSnapshot(f *fixture) {
	target := f.openTable()
	planner := f.newPlanner("a", "x")
	base, change := f.planChange(target, planner)
	f.applyPlanner(f.newPlanner("b", "x"))
	if err := base.CheckLatest(f.Context()); !errors.Is(err, table.ErrStaleSnapshot) {
		f.Errorf("CheckLatest returned %v, expected a stale snapshot", err)
	}
	if _, err := target.Commit(f.Context(), base, change); !errors.Is(err, table.ErrStaleSnapshot) {
		f.Errorf("Commit returned %v, expected a stale snapshot", err)
	}
	f.assertVisibleRows("b/x")

	f.applyPlanner(planner)
	f.assertVisibleRows("a/x b/x")
	if planner.stageCount != 1 {
		f.Errorf("the planner staged its files %d times, expected the rejected commit to leave them usable", planner.stageCount)
	}
}

func checkLoadCommit(f *fixture) {
	f.applyPlanner(f.newPlanner("a", "x"))
	planner := f.newPlanner("b", "y")
	planner.isOverwrite = true
	expected := f.applyPlanner(planner)
	f.applyPlanner(f.newPlanner("c", "z"))

	actual, err := f.openTable().LoadCommit(f.Context(), expected.CommitID)
	f.requireNoError(err)
	expected.Change = table.Change{
		RemoveFiles:   expected.Change.RemoveFiles,
		PutSources:    expected.Change.PutSources,
		RemoveSources: expected.Change.RemoveSources,
	}
	if !reflect.DeepEqual(actual, &expected) {
		f.Errorf("the loaded commit is\n%+v\nexpected\n%+v", actual, expected)
	}
	if unknown, err := f.openTable().LoadCommit(f.Context(), 99); unknown != nil || err != nil {
		f.Errorf("LoadCommit of an unknown ID returned %+v and %v, expected neither", unknown, err)
	}
}

func checkUntrackedFiles(f *fixture) {
	target := f.openTable()
	base, change := f.planChange(target, f.newPlanner("a", "x", "y", "z"))
	record := &change.PutSources[0]
	record.RowRanges = record.RowRanges[:1]
	_, err := target.Commit(f.Context(), base, change)
	f.requireNoError(err)

	snapshot := f.loadSnapshot(f.openTable())
	keyOfX := change.AddFiles[0].Key
	keyOfY := change.AddFiles[1].Key
	keyOfZ := change.AddFiles[2].Key
	for _, test := range []struct {
		scope    table.Scope
		expected []string
	}{
		{nil, []string{keyOfY, keyOfZ}},
		{table.Scope{}, nil},
		{table.Scope{snapshot.GetPartitionPath(keyOfX): true, snapshot.GetPartitionPath(keyOfZ): true}, []string{keyOfZ}},
	} {
		actual, err := snapshot.ListUntrackedFiles(f.Context(), test.scope)
		if err != nil || !slices.Equal(actual, test.expected) {
			f.Errorf("the scope %v has the untracked files %q (%v), expected %q", test.scope, actual, err, test.expected)
		}
	}
}

func checkRecovery(f *fixture) {
	target := f.openWithHook(func(method string, _ bool) error {
		if method == "Publish" {
			return errInjected
		}
		return nil
	})
	_, err := table.Apply(f.Context(), target, f.newPlanner("a", "x"), false)
	if !errors.Is(err, errInjected) {
		f.Fatalf("Apply returned %v, expected the injected failure", err)
	}
	if !errors.Is(err, table.ErrCommitPending) {
		f.assertVisibleRows("") // A format that publishes before it commits has nothing to recover.
		return
	}
	if _, err := table.Apply(f.Context(), f.openTable(), f.newPlanner("b", "x"), true); !errors.Is(err, fault.ErrConflict) {
		f.Errorf("a dry run during a pending commit returned %v, expected a conflict", err)
	}
	outcome, err := table.Apply(f.Context(), f.openTable(), f.newPlanner("b", "x"), false)
	f.requireNoError(err)
	if recovered := outcome.RecoveredCommits; len(recovered) != 1 || recovered[0].IsAborted ||
		recovered[0].CommitID >= outcome.CommitID {
		f.Errorf("the recovered commits are %+v, expected one that succeeded before commit %d", recovered, outcome.CommitID)
	}
	f.assertVisibleRows("a/x b/x")
}

func checkFailedOverwrite(f *fixture) {
	newPlanner := func(f *fixture) *sourcePlanner {
		planner := f.newPlanner("b", "y", "z")
		planner.isOverwrite = true
		return planner
	}
	runWithFaultAtEachCall(f, newPlanner, func(f *fixture, _ error) {
		rows := f.listVisibleRows()
		hasOldRows := slices.Contains(rows, "a/x") && slices.Contains(rows, "a/y")
		hasNewRows := slices.Contains(rows, "b/y") && slices.Contains(rows, "b/z")
		if !hasOldRows && !hasNewRows {
			f.Fatalf("the table has %q, expected all old rows or all new ones", rows)
		}
		f.applyPlanner(newPlanner(f))
		f.assertVisibleRows("b/y b/z")
		if names := listRecordNames(f.findSources(table.SourceQuery{All: true})); !slices.Equal(names, []string{"b"}) {
			f.Errorf("the table has the sources %q, expected only b", names)
		}
	})
}

func checkRepeatedAppend(f *fixture) {
	f.applyPlanner(f.newPlanner("a", "x"))
	f.applyPlanner(f.newPlanner("a", "x"))
	f.assertVisibleRows("a/x a/x")
}

func checkRemovalIsRejected(f *fixture) {
	key := f.applyPlanner(f.newPlanner("a", "x")).Change.AddFiles[0].Key
	target := f.openTable()
	base, change := f.planChange(target, f.newPlanner("b", "x"))
	change.RemoveFiles = []string{key}
	if _, err := target.Commit(f.Context(), base, change); err == nil {
		f.Errorf("Commit returned %v, expected it to reject the removal", err)
	}
	f.assertVisibleRows("a/x")
}
