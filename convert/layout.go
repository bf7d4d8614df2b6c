package convert

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/schema"
)

// FileLayout describes how a source stores its columns, for a caller that has a query engine read the rows.
type FileLayout struct {
	// Header has the header text of each column.
	Header []string
	// HeaderLine is the line number of the header in text, or 0.
	HeaderLine int64
	// Delimiter is the field delimiter of delimited text, or 0.
	Delimiter byte
	// IsKeyed says that each row names its own columns.
	IsKeyed bool
	// Types are the column types of a Parquet file.
	Types []schema.Type
	// NeedsConversion is parallel to Types. It marks the columns whose stored values need a conversion to that type,
	// such as unsigned integers, UUIDs, nanoseconds and durations.
	NeedsConversion []bool
}

// GetFileLayout returns the column layout of the first non-empty file.
func (in *Input) GetFileLayout() FileLayout {
	file := in.files[0]
	layout := file.GetLayout()
	result := FileLayout{
		Header:     layout.Header,
		HeaderLine: layout.HeaderLine,
		Delimiter:  layout.Delimiter,
		IsKeyed:    layout.IsKeyed,
		Types:      layout.Types,
	}
	if reader := file.getParquetReader(); reader != nil {
		for i := range layout.Types {
			result.NeedsConversion = append(result.NeedsConversion, reader.NeedsConversion(i))
		}
	}
	return result
}

// GetDeclaredColumns returns the columns that typed sources declare, and reads no row. It ignores the Arrow and pandas
// metadata of Parquet, as query engines do, so that the columns describe the files in place.
func (in *Input) GetDeclaredColumns() ([]schema.Column, error) {
	physical := &Input{options: in.options, rules: in.rules}
	for _, file := range in.files {
		clone := *file
		if reader := file.getParquetReader(); reader != nil {
			clone.Reader = reader.WithoutMetadata()
		}
		if err := physical.addFile(&clone); err != nil {
			return nil, err
		}
	}
	declaredPlan, err := physical.buildPlan(physical.newStatisticsRoot(), true)
	if err != nil {
		return nil, err
	}
	return declaredPlan.Columns, nil
}

// ColumnOrigin says where the values of an output column come from. If it names neither an input column nor a constant,
// the column is NULL.
type ColumnOrigin struct {
	// InputIndex is the index of the input column in the header of the first file, or -1.
	InputIndex int
	// ConstantName is the name of the source's [ConstantColumn] that supplies the values, or "".
	ConstantName string
}

// MapColumns returns the output columns and the origin of each, for sources that all have the same layout.
// It reads every row of text, and no row of Parquet.
func (in *Input) MapColumns(ctx context.Context) (*Result, []ColumnOrigin, error) {
	if in.files[0].GetLayout().Types != nil {
		declaredPlan, err := in.buildPlan(in.newStatisticsRoot(), true)
		if err != nil {
			return nil, nil, err
		}
		return buildDeclaredResult(declaredPlan), in.listOrigins(declaredPlan), nil
	}
	result, err := in.InferTypes(ctx)
	if err != nil {
		return nil, nil, err
	}
	inferred, err := in.inferSchema(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	return result, in.listOrigins(inferred.finalPlan), nil
}

// buildDeclaredResult returns a Result with the columns of p, whose types Parquet files declare, and no row counts.
func buildDeclaredResult(p *plan) *Result {
	result := &Result{Warnings: p.warnings}
	for i := range p.Columns {
		column := Column{Column: p.Columns[i], Reason: "the Parquet files declare it"}
		if hints := p.mappedColumns[i].tableHints; hints != nil {
			column.ParseHints = *hints
		}
		result.Columns = append(result.Columns, column)
	}
	return result
}

// listOrigins returns the origin of each column of p in the first source.
func (in *Input) listOrigins(p *plan) []ColumnOrigin {
	var origins []ColumnOrigin
	for _, key := range p.Keys {
		origin := ColumnOrigin{InputIndex: slices.Index(in.files[0].keys, key)}
		for _, constant := range in.sources[0].Constants {
			if key == makeConstantKey(constant.Name) {
				origin.ConstantName = constant.Name
			}
		}
		origins = append(origins, origin)
	}
	return origins
}
