package parquet

import (
	"encoding/json"
	"math/big"
	"strings"
)

// daskUnnamedIndex is the name that Dask stores for an index without a name.
const daskUnnamedIndex = "__null_dask_index__"

// pandasMetadata is the footer entry "pandas".
type pandasMetadata struct {
	Indexes []pandasIndex  `json:"index_columns"`
	Columns []pandasColumn `json:"columns"`
}

type pandasColumn struct {
	Name      pandasLabel `json:"name"`
	FieldName pandasLabel `json:"field_name"`
	NumpyType string      `json:"numpy_type"`
}

// pandasIndex is one level of an index: the name of a stored column, or a range that no column stores.
type pandasIndex struct {
	fieldName string
	bounds    *pandasRange
}

// pandasRange describes a RangeIndex, whose values are those of Python's range(Start, Stop, Step).
type pandasRange struct {
	Kind  string      `json:"kind"`
	Name  pandasLabel `json:"name"`
	Start int64       `json:"start"`
	Stop  int64       `json:"stop"`
	Step  int64       `json:"step"`
}

// pandasLabel is a name, which may be any JSON value. It is empty for null.
type pandasLabel string

// UnmarshalJSON implements json.Unmarshaler.
func (l *pandasLabel) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = pandasLabel(data)
	return nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (i *pandasIndex) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &i.bounds)
	}
	return (*pandasLabel)(&i.fieldName).UnmarshalJSON(data)
}

// getColumnsByField returns the columns by their names in the Parquet schema.
func (m *pandasMetadata) getColumnsByField() map[string]pandasColumn {
	columns := make(map[string]pandasColumn, len(m.Columns))
	for _, column := range m.Columns {
		if column.FieldName == "" { // before pandas 0.22
			column.FieldName = column.Name
		}
		columns[string(column.FieldName)] = column
	}
	return columns
}

// isUnnamed reports whether the index column c has no name, or only the one that pyarrow or Dask generates.
func (c pandasColumn) isUnnamed() bool {
	return c.Name == "" || c.Name == daskUnnamedIndex || strings.HasPrefix(string(c.Name), "__index_level_")
}

// getTypeParameter returns the text in brackets if the NumPy type of c has the form "base[parameter]".
// For the type "period[M]" and the base "period" it returns "M".
func (c pandasColumn) getTypeParameter(base string) (parameter string, found bool) {
	parameter, found = strings.CutPrefix(c.NumpyType, base+"[")
	return strings.TrimSuffix(parameter, "]"), found
}

// hasLength reports whether the range has rowCount values. It does not if rows were filtered after pandas wrote
// the metadata.
func (r *pandasRange) hasLength(rowCount int64) bool {
	if r.Step == 0 {
		return false
	}
	// The length is the distance divided by the step, rounded up. The distance may overflow int64.
	distance := new(big.Int).Sub(big.NewInt(r.Stop), big.NewInt(r.Start))
	if distance.Sign() != big.NewInt(r.Step).Sign() {
		return rowCount == 0
	}
	length, remainder := new(big.Int).QuoRem(distance, big.NewInt(r.Step), new(big.Int))
	if remainder.Sign() != 0 {
		length.Add(length, big.NewInt(1))
	}
	return length.IsInt64() && length.Int64() == rowCount
}
