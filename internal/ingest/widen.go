package ingest

import (
	"context"
	"maps"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// widenTarget gives fileLayout.target the types that hold both the table's rows and those of sources.
func (p *pushPlanner) widenTarget(ctx context.Context, base table.Snapshot, fileLayout *layout, sources []*pushSource) error {
	target := fileLayout.target
	records, err := base.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil {
		return err
	}
	tableFiles, err := p.rewriter.openDataFiles(ctx, base, &fileLayout.existing.Table, table.ListFileKeys(records))
	if err != nil {
		return err
	}
	input := p.input.Select(unwrapSources(sources), target)
	columns, widenings, err := input.WidenColumns(ctx, slices.Collect(maps.Values(tableFiles)))
	if err != nil {
		return err
	}
	widenedColumn := schema.FindDifferingColumn(columns, target.Columns)
	if widenedColumn == nil {
		return nil
	}
	if err := checkStoredTimeText(target, widenings, p.input.Options.Timezone); err != nil {
		return err
	}
	untrackedFiles, err := base.ListUntrackedFiles(ctx, nil)
	if err != nil {
		return err
	}
	if len(untrackedFiles) > 0 {
		return fault.Conflict("column %q would become %s, and s3hive did not write %s, so it cannot rewrite it",
			widenedColumn.Name, widenedColumn.Type, fault.Quote(untrackedFiles[0])).
			WithHint("push the table's files and the input together to a new --table")
	}

	// A column that was a string only because it had no values now has a type of its own.
	parseHints := maps.Clone(target.ParseHints)
	for i, column := range columns {
		if hints, exists := parseHints[column.Name]; exists && !column.Type.Equal(target.Columns[i].Type) {
			hints.Empty = false
			parseHints[column.Name] = hints
		}
	}
	target.Columns = columns
	target.ParseHints = parseHints
	fileLayout.widenings = widenings
	return nil
}

// checkStoredTimeText returns a conflict if stored text would become timestamps under --timezone. The rewrite of the
// table's files reads that text as UTC, and the new rows would be read in timezone.
func checkStoredTimeText(target *convert.Target, widenings []convert.Widening, timezone string) error {
	if timezone == "" || timezone == "UTC" {
		return nil
	}
	for _, widening := range widenings {
		hasStoredText := widening.From.Kind.IsText() && !target.ParseHints[widening.Column].Empty
		if hasStoredText && widening.To.Kind == schema.Timestamp {
			return fault.Conflict("column %q would become a timestamp, and --timezone does not apply to the text that the table has in it", widening.Column).
				WithHint("push all the table's sources again with --mode overwrite in place of --widen")
		}
	}
	return nil
}
