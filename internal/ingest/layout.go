package ingest

import (
	"cmp"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

const (
	defaultMaxFileSize = 512 << 20
	// defaultTimestamps is the Parquet type that every engine reads.
	defaultTimestamps = "int96"
)

// layoutRequest is what the user and the input ask of a layout.
type layoutRequest struct {
	LayoutOptions
	// timezone is that in which partition keys are derived from timestamps.
	timezone string
	// pathKeys are the keys of the input's k=v directories. They partition a new table unless PartitionBy is set.
	pathKeys []string
}

func newLayoutRequest(options LayoutOptions, input *source.Input) layoutRequest {
	return layoutRequest{LayoutOptions: options, timezone: input.Options.Timezone, pathKeys: input.ListPathKeys()}
}

// layout says how the rows of one push become data files of a table.
type layout struct {
	request layoutRequest
	// existing is nil if there is no table yet.
	existing *table.Metadata
	// isNewSchema says that the push creates the table or replaces all of it.
	isNewSchema bool

	storage      schema.Storage
	keys         []partitionKey
	writeOptions convert.WriteOptions
	// target is nil if the input decides the column types.
	target *convert.Target

	// mayWiden says that the push may change the table's column types.
	mayWiden bool
	// widenings are the types of target that differ from those of the table's files.
	widenings []convert.Widening
}

// newLayout checks request against existing, which may be nil, and fills in what it leaves open. replacesTable says that
// the columns of existing are not kept. It does no I/O.
func newLayout(request layoutRequest, existing *table.Metadata, replacesTable bool) (*layout, error) {
	l := &layout{request: request, existing: existing, isNewSchema: replacesTable || existing == nil}
	if err := l.resolvePartitionKeys(); err != nil {
		return nil, err
	}
	if err := l.resolveStorage(); err != nil {
		return nil, err
	}
	if l.isNewSchema {
		return l, nil
	}
	l.target = l.newTarget()
	for i, key := range l.keys {
		if key.isInputColumn() {
			l.addKeyToTarget(existing.PartitionKeys[i])
		}
	}
	return l, nil
}

// ValidateLayout checks the options that need no input and no table. It returns the definition of a table with those
// options and no columns, which the caller can check against a dialect before any work is done.
func ValidateLayout(name schema.TableName, options LayoutOptions, timezone string) (schema.Table, error) {
	l, err := newLayout(layoutRequest{LayoutOptions: options, timezone: timezone}, nil, true)
	if err != nil {
		return schema.Table{}, err
	}
	return schema.Table{Name: name, Storage: l.storage, Comment: options.Comment, Properties: options.Properties}, nil
}

// newTarget returns the target for the columns of l.existing, without its partition keys.
func (l *layout) newTarget() *convert.Target {
	return &convert.Target{
		Columns:     slices.Clone(l.existing.Columns),
		ParseHints:  l.existing.ParseHints,
		StoredUnits: l.request.StoredUnits,
	}
}

// addKeyToTarget makes the conversion require the partition key as a column of the input.
func (l *layout) addKeyToTarget(key schema.Column) {
	l.target.Columns = append(l.target.Columns, key)
	l.target.PartitionKeys = append(l.target.PartitionKeys, key.Name)
}

// resolveStorage sets l.storage and the encoding in l.writeOptions. An option that is not set is inherited from the table.
func (l *layout) resolveStorage() error {
	request := l.request
	var inherited table.Metadata
	changesFormat := l.isNewSchema && l.existing != nil && request.Format != "" && request.Format != l.existing.Storage.Format
	if l.existing != nil && !changesFormat {
		inherited = *l.existing
	}
	format := cmp.Or(request.Format, inherited.Storage.Format, schema.Parquet)
	switch {
	case request.Format != "" && !isWritableFormat(request.Format):
		return fault.InvalidChoice("--format", request.Format, schema.Parquet, schema.Text)
	case inherited.Storage.Format != "" && !isWritableFormat(inherited.Storage.Format):
		return fault.Conflict("table %s is read with %s, for which s3hive cannot write", inherited.Name, inherited.Storage.SerDe().Library).
			WithHint(table.OtherTableHint)
	case inherited.Storage.Format != "" && format != inherited.Storage.Format:
		return l.newStorageConflict()
	}

	options := convert.WriteOptions{
		Compression:    cmp.Or(request.Compression, inherited.Compression),
		Timestamps:     cmp.Or(request.Timestamps, inherited.Timestamps, defaultTimestamps),
		Delimiter:      request.Delimiter,
		Newlines:       request.Newlines,
		MaxFileSize:    cmp.Or(request.MaxFileSize, defaultMaxFileSize),
		PartitionBy:    l.listRowKeys(),
		MaxPartitions:  request.MaxPartitions,
		EmptyKeyIsNull: request.EmptyKeyIsNull,
	}
	if format == schema.Text {
		options.Encoding = convert.HiveText
	}
	var err error
	l.writeOptions, err = options.Resolve()
	if err != nil {
		return err
	}
	if format == schema.Text {
		return l.resolveTextStorage(inherited.Storage)
	}
	l.storage = schema.Storage{Format: schema.Parquet}
	return nil
}

func isWritableFormat(format schema.Format) bool {
	return format == schema.Parquet || format == schema.Text
}

// resolveTextStorage keeps the inherited storage, if there is one, unless the options give another delimiter.
func (l *layout) resolveTextStorage(inherited schema.Storage) error {
	hasStorage := inherited.Format != ""
	changesDelimiter := l.request.Delimiter != "" && l.writeOptions.Delimiter != inherited.Delimiter
	switch {
	case hasStorage && !changesDelimiter:
		l.storage = inherited
	case hasStorage && !l.isNewSchema:
		return l.newStorageConflict()
	default:
		l.storage = schema.TextStorage(l.writeOptions.Delimiter)
	}
	l.writeOptions.Storage = &l.storage
	l.writeOptions.Delimiter = ""
	return nil
}

// newStorageConflict returns the conflict between the options and the format or delimiter of the existing table.
func (l *layout) newStorageConflict() error {
	storage := l.existing.Storage
	flags := "--format " + string(storage.Format)
	if storage.Format == schema.Text {
		flags += " --output-delimiter " + fault.Quote(storage.Delimiter)
	}
	return fault.Conflict("table %s has %s", l.existing.Name, flags).
		WithHint("omit --format and --output-delimiter, or push all the table's sources again with --mode overwrite")
}
