package source

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

const (
	rejectsPath = "rejects.jsonl"
	textLine    = `{"file":"a.csv","line":2,"error":"too many cells","row":"<1>,\"2\""}` + "\n"
	binaryLine  = `{"file":"b.csv","line":3,"error":"not UTF-8","row":"` + "\uFFFD" + `","row_base64":"/w=="}` + "\n"
)

var (
	textReject   = convert.Reject{Source: "a.csv", Line: 2, Cause: "too many cells", Row: []byte(`<1>,"2"`)}
	binaryReject = convert.Reject{Source: "b.csv", Line: 3, Cause: "not UTF-8", Row: []byte{0xff}}
)

func readRejectsFile(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(rejectsPath)
	requireNoError(t, err)
	return string(data)
}

func TestWriteRejectedRows(t *testing.T) {
	type rejects = []convert.Reject
	for name, test := range map[string]struct {
		existingContent string
		rejects         rejects
		expected        string
	}{
		"no rows create an empty file": {"", nil, ""},
		"no rows keep the content":     {textLine, nil, textLine},
		"new file":                     {"", rejects{textReject, binaryReject}, textLine + binaryLine},
		"other content":                {"other\n", rejects{textReject}, "other\n" + textLine},
		"rerun":                        {textLine + binaryLine, rejects{textReject, binaryReject}, textLine + binaryLine},
		"partial rerun":                {binaryLine, rejects{binaryReject, textReject}, binaryLine + textLine},
	} {
		t.Run(name, func(t *testing.T) {
			enterDirectoryWithFiles(t)
			if test.existingContent != "" {
				writeFile(t, rejectsPath, test.existingContent)
			}
			requireNoError(t, writeRejectedRows(rejectsPath, test.rejects))
			if actual := readRejectsFile(t); actual != test.expected {
				t.Errorf("actual %q, expected %q", actual, test.expected)
			}
		})
	}
}

func TestWriteRejectedRowsReportsUnwritablePath(t *testing.T) {
	err := writeRejectedRows(t.TempDir(), []convert.Reject{textReject})
	if err == nil || !strings.Contains(err.Error(), "write --rejects") || fault.Hint(err) == "" {
		t.Errorf("actual %v, expected an error that names --rejects and has a hint", err)
	}
}

func TestReportRejects(t *testing.T) {
	for name, test := range map[string]struct {
		options        Options
		expectedClause string
		writesFile     bool
	}{
		"file":    {Options{RejectsPath: rejectsPath}, "are in rejects.jsonl", true},
		"dry run": {Options{RejectsPath: rejectsPath, DryRun: true}, "would be in rejects.jsonl", false},
		"no file": {Options{DryRun: true}, "are in the result's Rejects", false},
	} {
		t.Run(name, func(t *testing.T) {
			enterDirectoryWithFiles(t)
			result := &convert.Result{Rejects: []convert.Reject{textReject, binaryReject}}
			requireNoError(t, (&Input{Options: test.options}).reportRejects(result))
			expected := []string{"rejected 2 invalid row(s), which " + test.expectedClause + "; the first is a.csv: line 2: too many cells"}
			if !slices.Equal(result.Warnings, expected) {
				t.Errorf("actual warnings %q, expected %q", result.Warnings, expected)
			}
			if _, err := os.Stat(rejectsPath); errors.Is(err, fs.ErrNotExist) == test.writesFile {
				t.Errorf("actual Stat error %v, expected existence of the file to be %t", err, test.writesFile)
			}
		})
	}
}

func TestRejectsPathSetsDefaultLimit(t *testing.T) {
	enterDirectoryWithFiles(t, "a.csv")
	for _, test := range []struct {
		path                 string
		maxRejects, expected int
	}{{"", 0, 0}, {rejectsPath, 0, 10_000}, {rejectsPath, 5, 5}} {
		options := Options{RejectsPath: test.path, ReadOptions: convert.ReadOptions{MaxRejects: test.maxRejects}}
		if actual := resolveNames(t, options, "a.csv").Options.MaxRejects; actual != test.expected {
			t.Errorf("%+v: actual MaxRejects %d", test, actual)
		}
	}
}

func TestRepeatedInferSchemaWritesEachRejectedRowOnce(t *testing.T) {
	enterDirectoryWithFiles(t)
	writeFile(t, "a.csv", "a,b\n1,2\n3,4,5\n6,7\n")
	input := resolveNames(t, Options{RejectsPath: rejectsPath}, "a.csv")
	for range 2 {
		result, err := input.InferSchema(t.Context())
		requireNoError(t, err)
		actual := readRejectsFile(t)
		if result.Rows != 2 || strings.Count(actual, "\n") != 1 || !strings.HasPrefix(actual, `{"file":"a.csv","line":3,`) {
			t.Errorf("actual %d rows and rejects %q, expected 2 rows and only line 3", result.Rows, actual)
		}
	}
}
