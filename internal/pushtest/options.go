package pushtest

import (
	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

// Option modifies the options of a push. The functions that take only a *s3hive.PushOptions are options themselves.
type Option = func(*s3hive.PushOptions)

// CombineOptions returns an option that applies options in order.
func CombineOptions(options ...Option) Option {
	return func(o *s3hive.PushOptions) {
		for _, option := range options {
			option(o)
		}
	}
}

// KeepDefaults changes nothing.
func KeepDefaults(*s3hive.PushOptions) {}

// AddSourceColumn sets --source-column file.
func AddSourceColumn(o *s3hive.PushOptions) { o.Input.SourceColumn = "file" }

// AllowEmpty sets --allow-empty.
func AllowEmpty(o *s3hive.PushOptions) { o.AllowEmpty = true }

// DisableCatalog omits --register.
func DisableCatalog(o *s3hive.PushOptions) { o.Table.Catalog = nil }

// DisableLedger sets --no-ledger.
func DisableLedger(o *s3hive.PushOptions) { o.NoLedger = true }

// EnableDryRun sets --dry-run.
func EnableDryRun(o *s3hive.PushOptions) { o.DryRun = true }

// EnableForce sets --force.
func EnableForce(o *s3hive.PushOptions) { o.Force = true }

// EnableProjection sets --projection.
func EnableProjection(o *s3hive.PushOptions) { o.Layout.Projection = true }

// EnableWiden sets --widen.
func EnableWiden(o *s3hive.PushOptions) { o.Widen = true }

// UseLocalTable gives the table a local path as its location, and no catalog.
func UseLocalTable(o *s3hive.PushOptions) {
	o.Table.Location = "directory"
	o.Table.Catalog = nil
}

// UseTextFormat sets --format csv.
func UseTextFormat(o *s3hive.PushOptions) { o.Layout.Format = schema.Text }

// WithDialect sets --dialect.
func WithDialect(dialect ddl.Dialect) Option {
	return func(o *s3hive.PushOptions) { o.Table.DDL.Dialect = dialect }
}

// WithDrop sets --drop to one column.
func WithDrop(column string) Option {
	return func(o *s3hive.PushOptions) { o.Input.Drop = []string{column} }
}

// WithEvolve sets --evolve.
func WithEvolve(policy string) Option {
	return func(o *s3hive.PushOptions) { o.Evolve = policy }
}

// WithLocation sets --location.
func WithLocation(url string) Option {
	return func(o *s3hive.PushOptions) { o.Table.Location = url }
}

// WithMaxFileSize sets --max-file-size, in bytes.
func WithMaxFileSize(size int64) Option {
	return func(o *s3hive.PushOptions) { o.Layout.MaxFileSize = size }
}

// WithMaxShrink sets --max-shrink.
func WithMaxShrink(percent float64) Option {
	return func(o *s3hive.PushOptions) { o.MaxShrink = &percent }
}

// WithMode sets --mode.
func WithMode(mode s3hive.Mode) Option {
	return func(o *s3hive.PushOptions) { o.Mode = mode }
}

// WithOnConflict sets --on-conflict.
func WithOnConflict(policy s3hive.OnConflict) Option {
	return func(o *s3hive.PushOptions) { o.OnConflict = policy }
}

// WithPartition sets --partition to pairs of the form key=value.
func WithPartition(pairs ...string) Option {
	return func(o *s3hive.PushOptions) { o.Layout.Partition = pairs }
}

// WithPartitionBy sets --partition-by.
func WithPartitionBy(keys ...string) Option {
	return func(o *s3hive.PushOptions) { o.Layout.PartitionBy = keys }
}

// WithProperty sets --property to one pair.
func WithProperty(key, value string) Option {
	return func(o *s3hive.PushOptions) { o.Layout.Properties = map[string]string{key: value} }
}

// WithRejects sets --rejects.
func WithRejects(path string) Option {
	return func(o *s3hive.PushOptions) { o.Input.Rejects = path }
}

// WithRename sets --rename to one pair.
func WithRename(oldName, newName string) Option {
	return func(o *s3hive.PushOptions) { o.Input.Rename = map[string]string{oldName: newName} }
}

// WithSheets sets Input.Sheet if there is one selector, and otherwise Input.Sheets. A selector is a name or a number.
func WithSheets(selectors ...string) Option {
	return func(o *s3hive.PushOptions) {
		if len(selectors) == 1 {
			o.Input.Sheet = selectors[0]
		} else {
			o.Input.Sheets = selectors
		}
	}
}

// WithSource sets --source.
func WithSource(name string) Option {
	return func(o *s3hive.PushOptions) { o.Source = name }
}

// WithTable sets --table.
func WithTable(name string) Option {
	return func(o *s3hive.PushOptions) { o.Table.Name = name }
}

// WithTempDir sets --temp-dir.
func WithTempDir(path string) Option {
	return func(o *s3hive.PushOptions) { o.Input.TempDir = path }
}

// WithType sets --type for one column, to a type without parameters.
func WithType(column string, kind schema.Kind) Option {
	return func(o *s3hive.PushOptions) { o.Input.Types = map[string]schema.Type{column: {Kind: kind}} }
}

// WithWorkers sets --workers.
func WithWorkers(count int) Option {
	return func(o *s3hive.PushOptions) { o.Input.Workers = count }
}
