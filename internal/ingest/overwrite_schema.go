package ingest

import (
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// keepSchema makes an overwrite of the whole table convert its input for the table's columns and types, as an append does.
func (l *layout) keepSchema() {
	l.target = l.newTarget()
	for _, key := range l.existing.PartitionKeys {
		if findDerivedKey(l.existing, key.Name) == nil {
			l.addKeyToTarget(key)
		}
	}
}

// validateCommonColumn returns a conflict if an overwrite would replace the table with an input that has none of its
// columns. The source column and the keys of k=v directories do not count, since any input gets them.
func (p *pushPlanner) validateCommonColumn(fileLayout *layout, result *convert.Result) error {
	existing := fileLayout.existing
	if existing == nil || len(existing.Columns) == 0 || fileLayout.target != nil || p.options.Evolve == evolveAlways {
		return nil
	}
	names := map[string]bool{}
	headers := map[string]bool{}
	for _, column := range slices.Concat(existing.Columns, existing.PartitionKeys) {
		names[column.Name] = true
		headers[column.Header] = column.Header != ""
	}
	delete(names, schema.CleanName(p.input.Options.SourceColumn))
	delete(headers, p.input.Options.SourceColumn)
	for _, key := range fileLayout.request.pathKeys {
		delete(names, key)
		delete(headers, key)
	}
	if slices.ContainsFunc(
		result.Columns,
		func(column convert.Column) bool { return names[column.Name] || headers[column.Header] },
	) {
		return nil
	}
	return fault.Conflict("the input has no column in common with table %s: its first is %s, and the table's is %s",
		p.destination.Name, fault.Quote(result.Columns[0].Name), fault.Quote(existing.Columns[0].Name)).
		At(p.sources[0].Name, 0).
		WithHint("check the input and --table; --evolve always replaces the table with these columns")
}
