package cli

import (
	"fmt"
	"slices"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

// logPushSummary logs the skipped sources, the widened columns, the totals and the verification of a push.
// For a dry run it also lists the files. r is the report of result.
func logPushSummary(con *console, r report, result *s3hive.PushResult, opts s3hive.PushOptions) {
	logSkippedSources(con, result.Skipped)
	logWidenedColumns(con, result.Widened, opts.DryRun)
	var totalSize int64
	for _, file := range result.Files {
		totalSize += file.Size
	}
	verb := "pushed"
	var catalogSuffix string
	if opts.DryRun {
		verb = "would push"
		logPlannedChanges(con, result.Changes)
	} else if opts.Table.Catalog != nil {
		catalogSuffix = "; " + r.Table + " is registered"
	}
	summary := fmt.Sprintf("%s %s to %s (%s, %s)",
		verb, r.formatDimensions(), r.Location, formatCount(len(result.Files), "file"), formatSize(totalSize))
	if len(result.Skipped) > 0 && len(result.Files) == 0 && r.RowCount == 0 {
		summary = "nothing new for " + r.Location
	}
	con.logLine("%s%s%s", summary, formatRewritesAndDeletions(result.Changes), catalogSuffix)
	if result.DefaultLocation {
		con.logLine("note: nothing was uploaded to S3; add --location s3://bucket/directory to upload the table")
	}
	logVerification(con, result.Verified)
}

// logSkippedSources logs the first three sources with their reasons, and the count of the others.
func logSkippedSources(con *console, sources []s3hive.Skipped) {
	const maxListed = 3
	for _, skipped := range sources[:min(len(sources), maxListed)] {
		con.logLine("skipped %s: %s", skipped.Source, skipped.Reason)
	}
	if unlistedCount := len(sources) - maxListed; unlistedCount > 0 {
		con.logLine("skipped %s", formatCount(unlistedCount, "more source"))
	}
}

// logWidenedColumns logs the old and new type of each column, and the value that caused the change if it is known.
func logWidenedColumns(con *console, widenings []convert.Widening, isDryRun bool) {
	verb := "widened"
	if isDryRun {
		verb = "would widen"
	}
	for _, widening := range widenings {
		var cause string
		if widening.Source != "" {
			location := fault.FormatLocation(widening.Source, widening.Line)
			cause = ": " + location + "the value " + fault.Quote(widening.Value) + " requires it"
		}
		con.logLine("%s column %q from %s to %s%s", verb, widening.Column, widening.From, widening.To, cause)
	}
}

// formatRewritesAndDeletions returns the suffix of a summary for the changes to existing data, such as
// "; 1 file rewritten; 5 rows and 2 files deleted", or "" if there are none.
func formatRewritesAndDeletions(changes s3hive.Changes) string {
	var text string
	if len(changes.Rewritten) > 0 {
		text += "; " + formatCount(len(changes.Rewritten), "file") + " rewritten"
	}
	// changes.Deleted includes the original of each rewritten file.
	deletedFileCount := len(changes.Deleted) - len(changes.Rewritten)
	if deletedFileCount > 0 || changes.DeletedRows > 0 {
		text += fmt.Sprintf("; %s and %s deleted",
			formatCount(changes.DeletedRows, "row"), formatCount(deletedFileCount, "file"))
	}
	return text
}

// logPlannedChanges logs each file that a dry run would write or delete.
func logPlannedChanges(con *console, changes s3hive.Changes) {
	for _, file := range slices.Concat(changes.Files, changes.Rewritten) {
		con.logLine("would write %s (%s, %s)", file.Path, formatCount(file.Rows, "row"), formatSize(file.Size))
	}
	for _, url := range changes.Deleted {
		con.logLine("would delete %s", url)
	}
}

// logVerification logs what --verify checked and what it did not. It does nothing if verification is nil.
func logVerification(con *console, verification *s3hive.Verification) {
	if verification == nil {
		return
	}
	var scanSuffix string
	if verification.BytesScanned > 0 {
		scanSuffix = " (" + formatSize(verification.BytesScanned) + " scanned)"
	}
	con.logLine("verified %s, %s in %s%s", formatCount(verification.Rows, "row"),
		formatCount(verification.Columns, "column"), formatCount(verification.Files, "file"), scanSuffix)
	for _, description := range verification.Unchecked {
		con.logLine("not checked: %s", description)
	}
}
