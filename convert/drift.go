package convert

import (
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
)

const evolveAlwaysHint = "--evolve always adds the new columns and leaves the missing ones NULL"

// checkSchemaDrift returns a conflict if the columns of the input differ from those of the target table in a way
// that Target.Evolve does not allow. It adds a warning to p for each table column that the input lacks.
func (in *Input) checkSchemaDrift(p *plan) error {
	target := in.options.Target
	tableColumns := p.mappedColumns[:len(target.Columns)]
	newColumns := p.mappedColumns[len(target.Columns):]
	if !slices.ContainsFunc(tableColumns, func(c mappedColumn) bool { return !c.isMissing && !c.isConstant }) {
		return fault.Conflict("it has no column in common with the table, whose columns are %s",
			formatColumnNames(tableColumns)).At(p.firstFileName, 0).
			WithHint("check --table, or match the names with --rename")
	}
	for _, c := range tableColumns {
		if c.isMissing && slices.Contains(target.PartitionKeys, c.Name) {
			return fault.Conflict("the table is partitioned by %s, and the input has no such column", c.Name).
				At(p.firstFileName, 0).
				WithHint("give its value with --partition %s=VALUE, or match the names with --rename", c.Name)
		}
	}
	for _, file := range in.files {
		if err := checkHeaderDrift(file, tableColumns, newColumns, target.Evolve); err != nil {
			return err
		}
	}
	for i, c := range p.mappedColumns {
		if target.Evolve == evolveNever && c.tableHints == nil {
			return fault.Conflict("column %q is new, and --evolve is never", c.Name).At(p.firstFileName, 0).
				WithHint("omit it with --drop %s; "+evolveAlwaysHint, c.Name)
		}
		if target.Evolve == evolveNever && c.Type.Leaves() < p.Columns[i].Type.Leaves() {
			return fault.Conflict("column %q has new fields, and --evolve is never", c.Name).At(p.firstFileName, 0).
				WithHint("--evolve always adds them")
		}
		if c.isMissing {
			warning := fmt.Sprintf("the input has no column %q, so it is NULL in these rows", c.Name)
			p.warnings = append(p.warnings, warning)
		}
	}
	return nil
}

// checkHeaderDrift returns a conflict if the header of file lacks some of tableColumns, and either evolve is "never"
// or the file is untyped and also has some of newColumns, which suggests a rename. It returns nil if evolve
// is "always", or if the rows of file name their own columns.
func checkHeaderDrift(file *openedFile, tableColumns, newColumns []mappedColumn, evolve string) error {
	if file.GetLayout().IsKeyed || evolve == evolveAlways {
		return nil
	}
	hasKey := make(map[string]bool, len(file.keys))
	for _, key := range file.keys {
		hasKey[key] = true
	}
	var missing, added []mappedColumn
	for _, c := range tableColumns {
		if !c.isConstant && !hasKey[c.key] {
			missing = append(missing, c)
		}
	}
	for _, c := range newColumns {
		if hasKey[c.key] {
			added = append(added, c)
		}
	}
	switch {
	case len(missing) == 0:
	case len(added) > 0 && file.GetLayout().Types == nil:
		return fault.Conflict("it lacks the table's %s and adds %s, which may be a rename",
			formatColumnNames(missing), formatColumnNames(added)).At(file.name, 0).
			WithHint("--rename %s=%s if it is one; otherwise "+evolveAlwaysHint, added[0].Name, missing[0].Name)
	case evolve == evolveNever:
		return fault.Conflict("it lacks the table's %s, and --evolve is never", formatColumnNames(missing)).
			At(file.name, 0).WithHint(evolveAlwaysHint)
	}
	return nil
}
