package convert

import (
	"slices"

	parquetformat "github.com/s3hive/s3hive/internal/format/parquet"
	"github.com/s3hive/s3hive/schema"
)

// setParquetDestinations tells each Parquet reader the types that the target table and the options give to its leaves,
// and records the units of the leaves that are therefore read as their stored integers.
func (in *Input) setParquetDestinations() error {
	if !slices.ContainsFunc(in.files, func(file *openedFile) bool { return file.getParquetReader() != nil }) {
		return nil
	}
	mapper := in.newColumnMapper(in.headers.keys, false)
	if err := mapper.applyOptions(&in.options); err != nil {
		return err
	}
	// Type changes are allowed here, because buildPlan reports a type that differs from the table's.
	if err := mapper.mapToTarget(true); err != nil {
		return err
	}
	columnsByKey := make(map[string]*mappedColumn, len(mapper.columns))
	for i := range mapper.columns {
		columnsByKey[mapper.columns[i].key] = &mapper.columns[i]
	}
	for _, file := range in.files {
		if err := in.setFileDestinations(file, columnsByKey); err != nil {
			return err
		}
	}
	return in.checkUnitsKnown()
}

// getParquetReader returns the file's reader, or nil if the file is not Parquet or has a row filter.
func (f *openedFile) getParquetReader() *parquetformat.Reader {
	reader, _ := f.Reader.(*parquetformat.Reader)
	return reader
}

// setFileDestinations does the work of setParquetDestinations for one file. It ignores a file of another format.
func (in *Input) setFileDestinations(file *openedFile, columnsByKey map[string]*mappedColumn) error {
	reader := file.getParquetReader()
	if reader == nil {
		return nil
	}
	var firstLeafIndex int
	for i, sourceType := range reader.GetLayout().Types {
		c := columnsByKey[file.keys[i]]
		for _, pair := range c.pairLeaves(sourceType, firstLeafIndex) {
			if pair.kind.IsText() && c.tableHints != nil && c.tableHints.Units[pair.path] != "" {
				pair.kind = schema.BigInt // the column was widened to text, and still holds counts of that unit
			}
			unit := reader.SetDestination(pair.leafIndex, parquetformat.Destination{
				Kind:       pair.kind,
				IsExplicit: c.hasExplicitType,
				MarksUTC:   in.rules.Timezone != nil,
			})
			if unit == "" {
				continue
			}
			if err := in.recordUnit(file.name, c, pair, unit); err != nil {
				return err
			}
		}
		firstLeafIndex += sourceType.Leaves()
	}
	reader.UpdateTypes()
	return nil
}

// leafPair links a leaf of a Parquet file to the leaf of the output column that receives its values.
type leafPair struct {
	leafIndex int // in the file
	// path locates the output leaf. It is empty for a scalar column, and otherwise has a dot before each field name.
	path string
	kind schema.Kind // of the output leaf
}

// pairLeaves pairs the leaves of a file's column, which has sourceType and starts at the leaf firstLeafIndex,
// with the leaves of c. It returns nil if c is nil, or if neither the table nor an option gives c a type.
func (c *mappedColumn) pairLeaves(sourceType schema.Type, firstLeafIndex int) []leafPair {
	switch {
	case c == nil || c.hasPlaceholderType():
	case c.usesTableType():
		return appendLeafPairs(nil, sourceType, c.Type, leafPair{leafIndex: firstLeafIndex})
	case c.forcedType != nil:
		return appendLeafPairs(nil, sourceType, *c.forcedType, leafPair{leafIndex: firstLeafIndex})
	}
	return nil
}

// appendLeafPairs appends a pair for each leaf of the type from that has a counterpart in the type to. Fields are
// matched by header and name. first has the index of the first leaf of from, and the path of to.
func appendLeafPairs(pairs []leafPair, from, to schema.Type, first leafPair) []leafPair {
	if !from.Kind.IsNested() && !to.Kind.IsNested() {
		first.kind = to.Kind
		return append(pairs, first)
	}
	if from.Kind != to.Kind {
		return pairs
	}
	toFields := make([]schema.Column, len(to.Fields))
	for i, field := range to.Fields {
		toFields[i] = schema.Column{Name: field.Name, Header: field.Header}
	}
	keys := make([]string, len(from.Fields))
	for i, field := range from.Fields {
		keys[i] = field.Name
	}
	leafIndex := first.leafIndex
	for i, index := range schema.MatchHeaders(toFields, keys) {
		if index >= 0 {
			field := to.Fields[index]
			fieldFirst := leafPair{leafIndex: leafIndex, path: first.path + "." + field.Name}
			pairs = appendLeafPairs(pairs, from.Fields[i].Type, field.Type, fieldFirst)
		}
		leafIndex += from.Fields[i].Type.Leaves()
	}
	return pairs
}
