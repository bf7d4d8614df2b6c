// Package ddl generates the SQL that declares and alters a table, in five dialects. Start at [Create].
// It also generates the queries that convert files on an engine and that verify a push. It does no I/O.
package ddl

import (
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// MaxAthenaQueryBytes is Athena's limit on the length of a statement.
const MaxAthenaQueryBytes = 262144

// Options configure the generated statements. The zero value gives one CREATE EXTERNAL TABLE for Hive.
type Options struct {
	Dialect Dialect
	// CreateDatabase prepends a statement that creates the database if it is missing.
	CreateDatabase bool
	// IfNotExists keeps an existing table of the same name, whatever its columns and location.
	IfNotExists bool
}

// Validate returns a usage error if the dialect is unknown or does not support an option.
func (o Options) Validate() error {
	switch {
	case o.Dialect != "" && !slices.Contains(Dialects(), o.Dialect):
		return fault.InvalidChoice("--dialect", o.Dialect, Dialects()...)
	case o.Dialect == Redshift && o.IfNotExists:
		return fault.Usage("Redshift has no IF NOT EXISTS for external tables").WithHint("omit --if-not-exists")
	}
	return nil
}

// Check returns the usage error that [Create] would return for options and for the known parts of table,
// which need not have columns or a location yet. Call it before a long operation, to fail early.
func Check(table schema.Table, options Options) error {
	if err := options.Validate(); err != nil {
		return err
	}
	if err := CheckProperties(table); err != nil {
		return err
	}
	return newGenerator(options.Dialect).validateTable(table)
}

// Create returns the statements that declare table, each without a final semicolon.
// It returns a usage error if table is incomplete or the dialect cannot express it.
func Create(table schema.Table, options Options) ([]string, error) {
	if err := Check(table, options); err != nil {
		return nil, err
	}
	if err := validateDefinition(table); err != nil {
		return nil, err
	}
	generator := newGenerator(options.Dialect)
	createTable := generator.formatCreateTable(table, options.IfNotExists)
	if options.Dialect == Athena && len(createTable) > MaxAthenaQueryBytes {
		return nil, fault.Usage("the statement has %d bytes, and Athena's limit is %d",
			len(createTable), MaxAthenaQueryBytes).
			WithHint("omit --dialect athena, and create the table with --register glue")
	}
	if options.CreateDatabase {
		return []string{generator.formatCreateDatabase(table.Name.Database), createTable}, nil
	}
	return []string{createTable}, nil
}

// Script joins statements into text for a SQL shell. Each ends in a semicolon and a line break.
func Script(statements []string) string {
	var script strings.Builder
	for _, statement := range statements {
		script.WriteString(statement + ";\n")
	}
	return script.String()
}

// validateDefinition returns a usage error if table lacks a part that CREATE TABLE requires in every dialect,
// or has a partition key with the name of a column.
func validateDefinition(table schema.Table) error {
	format := table.Storage.Format
	isDelimited := format == schema.Text || format == schema.QuotedText
	switch {
	case table.Name.Database == "" || table.Name.Table == "":
		return fault.Usage("the table has no name")
	case len(table.Columns) == 0:
		return fault.Usage("table %s has no columns", table.Name)
	case table.Location == "":
		return fault.Usage("table %s has no location", table.Name)
	case !isDelimited && format != schema.Parquet && format != schema.JSONLines:
		return fault.Usage("table %s has the unknown format %q", table.Name, format)
	case isDelimited && len(table.Storage.Delimiter) != 1:
		return fault.Usage("table %s needs a delimiter of one ASCII character", table.Name)
	}
	for _, key := range table.PartitionKeys {
		if containsColumn(table.Columns, key.Name) {
			return fault.Usage("%s is both a column and a partition key of table %s", fault.Quote(key.Name), table.Name)
		}
	}
	return nil
}

// containsColumn reports whether one of columns has the given name.
func containsColumn(columns []schema.Column, name string) bool {
	return slices.ContainsFunc(columns, func(column schema.Column) bool { return column.Name == name })
}
