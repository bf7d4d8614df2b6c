package s3hive

import (
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/table"
)

// PushResult is what Push did. Its Rows and Columns are those that it wrote.
type PushResult struct {
	DDLResult
	Changes
	Skipped []Skipped
	// Widened lists each type that PushOptions.Widen changed, with the value that caused it.
	Widened []convert.Widening
	// Verified is nil unless PushOptions.Verify confirmed the rows.
	Verified *Verification
}

// Changes are the files that a commit adds and deletes.
type Changes struct {
	// Files hold the new rows. Rewritten hold rows that the table had.
	Files, Rewritten []File
	// Deleted are URLs. DeletedRows counts the rows that left the table, as far as s3hive wrote them.
	Deleted     []string
	DeletedRows int64
}

// Skipped is a source whose rows were not written.
type Skipped struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

func (h *tableHandle) newPushResult(pushed *ingest.PushResult) *PushResult {
	if conversion := pushed.Conversion; conversion.HasTypeWarnings {
		conversion.Warnings = append(conversion.Warnings, formatRetypeWarning(pushed.Metadata.Table))
	}
	result := &PushResult{
		DDLResult: h.newDDLResult(pushed.Conversion, pushed.Metadata.Table, pushed.Statements),
		Changes:   h.newChanges(pushed.Change, pushed.DeletedRowCount),
		Widened:   pushed.Widenings,
	}
	for _, skipped := range pushed.Skipped {
		result.Skipped = append(result.Skipped, Skipped(skipped))
	}
	result.Warnings = append(result.Warnings, pushed.Warnings...)
	return result
}

// newChanges returns the URLs of the files that change adds with new rows, rewrites and deletes, with deletedRowCount.
func (h *tableHandle) newChanges(change table.Change, deletedRowCount int64) Changes {
	changes := Changes{DeletedRows: deletedRowCount}
	for _, added := range change.AddFiles {
		file := File{Path: h.location.Join(added.Key).String(), Size: added.Size, Rows: added.RowCount}
		if added.IsRewrite() {
			changes.Rewritten = append(changes.Rewritten, file)
		} else {
			changes.Files = append(changes.Files, file)
		}
	}
	for _, key := range change.RemoveFiles {
		changes.Deleted = append(changes.Deleted, h.location.Join(key).String())
	}
	return changes
}
