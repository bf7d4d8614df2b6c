package pushtest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/fault"
)

// AssertTableContents checks that ReadRows returns the space-separated expectedRows, in any order, and that
// FormatCatalogEntry returns expectedEntry.
func (e *Environment) AssertTableContents(expectedRows, expectedEntry string) {
	e.Helper()
	expected := slices.Sorted(strings.FieldsSeq(expectedRows))
	if actual := e.ReadRows(); !slices.Equal(actual, expected) {
		e.Fatalf("the table has the rows %q, expected %q", actual, expected)
	}
	if actual := e.FormatCatalogEntry(); actual != expectedEntry {
		e.Fatalf("the catalog entry is %q, expected %q", actual, expectedEntry)
	}
}

// AssertRowCount checks the total number of rows in the table's data files.
func (e *Environment) AssertRowCount(expected int) {
	e.Helper()
	if actual := len(e.ReadRows()); actual != expected {
		e.Fatalf("the table has %d rows, expected %d", actual, expected)
	}
}

// AssertPushConflict writes the space-separated rows to the input file name. It checks that a push of that file fails
// with s3hive.ErrConflict, that the message or hint contains phrase, and that no data file is added or deleted.
func (e *Environment) AssertPushConflict(name, rows, phrase string, options ...Option) {
	e.Helper()
	e.AssertPushFails([]string{e.WriteInput(name, rows)}, s3hive.ErrConflict, []string{phrase}, options...)
}

// AssertPushFails checks that a push of paths fails with an error that AssertError accepts for expectedErr and phrases,
// and that no data file is added or deleted.
func (e *Environment) AssertPushFails(paths []string, expectedErr error, phrases []string, options ...Option) {
	e.Helper()
	before := e.ListDataFiles()
	_, err := e.TryPush(s3hive.Files(paths...), options...)
	e.AssertError(err, expectedErr, phrases...)
	if after := e.ListDataFiles(); !slices.Equal(before, after) {
		e.Fatalf("the failed push changed the data files from %q to %q", before, after)
	}
}

// AssertError checks that err matches expectedErr, and that its message or hint contains each of phrases.
// If expectedErr is nil, any error other than nil matches.
func (e *Environment) AssertError(err, expectedErr error, phrases ...string) {
	e.Helper()
	if err == nil || expectedErr != nil && !errors.Is(err, expectedErr) {
		e.Fatalf("the error is %v, expected one of kind %v with %q", err, expectedErr, phrases)
	}
	text := err.Error() + "; " + fault.Hint(err)
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			e.Fatalf("the error %q lacks %q", text, phrase)
		}
	}
}

// AssertRerunWritesNothing checks that a push of input succeeds, skips a source, and adds or deletes no object of the
// table or its ledger.
func (e *Environment) AssertRerunWritesNothing(input s3hive.Input, options ...Option) {
	e.Helper()
	before := ListTree(e.T, e.StoreDirectory)
	result, err := e.TryPush(input, options...)
	if err != nil {
		e.Fatalf("the rerun failed: %v", err)
	}
	if after := ListTree(e.T, e.StoreDirectory); len(result.Skipped) == 0 || !slices.Equal(before, after) {
		e.Fatalf("the rerun skipped %v, and changed the objects from %q to %q", result.Skipped, before, after)
	}
}

// AssertWarning checks that a warning of result contains phrase.
func AssertWarning(t *testing.T, result *s3hive.PushResult, phrase string) {
	t.Helper()
	if !strings.Contains(strings.Join(result.Warnings, "\n"), phrase) {
		t.Errorf("the warnings %q lack %q", result.Warnings, phrase)
	}
}
