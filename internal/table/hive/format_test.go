package hive

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/table"
)

// reencodeJSON decodes data into a T, and encodes that again.
func reencodeJSON[T any](t *testing.T, data []byte) string {
	t.Helper()
	var object T
	if err := json.Unmarshal(data, &object); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

// A field that was renamed, dropped or reordered would change the encoding of an object that the first release wrote.
func TestReleasedObjectsRoundTrip(t *testing.T) {
	fixtures := os.DirFS("../../../testdata")
	reencoders := map[string]func(*testing.T, []byte) string{
		"_s3hive":  reencodeJSON[storedHead],
		"_commits": reencodeJSON[storedCommit],
		"_sources": reencodeJSON[storedShard],
	}
	objectCounts := map[string]int{}
	err := fs.WalkDir(fixtures, ".", func(name string, entry fs.DirEntry, err error) error {
		directory := path.Base(path.Dir(name))
		if err != nil || entry.IsDir() || reencoders[directory] == nil {
			return err
		}
		data, err := fs.ReadFile(fixtures, name)
		if err != nil {
			return err
		}
		objectCounts[directory]++
		if actual := reencoders[directory](t, data); actual != strings.TrimSpace(string(data)) {
			t.Errorf("%s encodes as\n%s\nexpected\n%s", name, actual, data)
		}
		return nil
	})
	if err != nil || len(objectCounts) != len(reencoders) {
		t.Errorf("found the objects %v (%v), expected some of each kind", objectCounts, err)
	}
}

// The fixtures lack some optional fields, so these are pinned here.
func TestOptionalFieldsKeepTheirJSONKeys(t *testing.T) {
	record := newStoredRecord(table.SourceRecord{
		ID: "i", CommitID: 1, Name: "n", IsLocal: true, ContentHash: "h", ObjectVersion: "v", ModifiedUnixNano: 2,
		FixedPartition: "f", PathValues: "p", PathValuesHash: "ph", Sheet: "s", SheetSelector: "ss", SourceColumnValue: "c",
		ReadOptionsHash: "r", WriteOptionsHash: "w", InferredSchema: true,
		RowCount: 3, RowRanges: []table.RowRange{{FileKey: "k", FirstRow: 4, RowCount: 5}},
	})
	commit := storedCommit{
		After: storedMetadata{
			Partitions: []storedPartition{{Values: []string{"x"}, CustomPath: "d", LastWriteCommit: 6, CreationCommit: 7, LastDeclarationCommit: 8}},
			Projection: true, IsAdopted: true, LastCatalogCommit: 9, LastSchemaCommit: 10,
		},
		DeleteKeys:    []string{"old"},
		MarkerKeys:    []string{"marker"},
		RemoveRecords: []storedRecord{record},
		Status:        statusAborted,
	}
	encoded, err := json.Marshal(commit)
	if err != nil {
		t.Fatal(err)
	}
	const expectedSuffix = `"partitions":[{"values":["x"],"folder":"d","written":6,"added":7,"declared":8}],` +
		`"projection":true,"adopted":true,"changed":9,"reshaped":10},"delete":["old"],"markers":["marker"],` +
		`"remove":[{"id":"i","source":"n","local":true,"folders":"ph","path_values":"p","sheet":"s","sheet_selector":"ss",` +
		`"source_column_value":"c","modified":2,"fixed":"f","hash":"h","version":"v","options":"r","layout":"w","commit":1,` +
		`"inferred":true,"rows":3,"parts":[{"file":"k","start":4,"rows":5}]}],"verdict":"void"}`
	if !strings.HasSuffix(string(encoded), expectedSuffix) {
		t.Errorf("the commit encodes as\n%s\nexpected it to end with\n%s", encoded, expectedSuffix)
	}
}

// The expected keys are those under which testdata/first-release/directories holds these sources.
func TestShardKeys(t *testing.T) {
	for name, expected := range map[string]string{"dt=1/a.csv": "_s3hive/_sources/_source-3", "dt=2/a.csv": "_s3hive/_sources/_source-5"} {
		if actual := nameIndex.getShardKey(name); actual != expected {
			t.Errorf("the shard of %s is %s, expected %s", name, actual, expected)
		}
	}
}
