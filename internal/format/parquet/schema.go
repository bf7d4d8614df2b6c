package parquet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	parquetspec "github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/schema"
)

// leafColumn describes how one primitive column of the file is decoded into a column.Vector.
type leafColumn struct {
	leafType
	// columnName is the name of the top-level column that contains the leaf.
	columnName string
	// levelMap has the vector's definition level for each definition level of the file. They differ because in a
	// vector everything but a map key is optional, and every list has three levels.
	levelMap []uint8
	// bytesPerRow estimates the size of a row in Vector.Bytes. It is 0 if the leaf was not sampled.
	bytesPerRow int

	// storedType is the type according to the Parquet schema alone, without the footer metadata or a destination.
	storedType   leafType
	physicalType parquetspec.Type
	isInterval   bool
	// storedUnit names what the stored integers count, such as "duration[us]", if only the footer metadata gives it.
	storedUnit string
	// rangeIndex, if not nil, generates the values of a leaf that the file does not store.
	rangeIndex *pandasRange
}

// schemaMapper converts the schema of a file, which lists its elements depth first, to schema types.
type schemaMapper struct {
	remaining []parquetspec.SchemaElement
	// leaves collects the primitive columns, in the order of the file.
	leaves []leafColumn
}

// inheritedState is the state that a schema element inherits from the path between the root and itself.
type inheritedState struct {
	columnName string
	levelMap   []uint8 // as in leafColumn, for the elements on the path
	depth      int     // the number of nested types on the path
}

var errTooDeep = fmt.Errorf("it nests deeper than the limit of %d", schema.MaxDepth)

// addElement returns a copy of a that is extended by an element with the given repetition, which adds levelIncrement
// to the vector's definition level. A required element adds no level in the file, so it replaces the last entry of
// levelMap instead of appending one.
func (a inheritedState) addElement(repetition parquetspec.FieldRepetitionType, levelIncrement uint8) inheritedState {
	level := a.levelMap[len(a.levelMap)-1] + levelIncrement
	a.levelMap = slices.Clone(a.levelMap)
	if repetition == parquetspec.Required {
		a.levelMap = a.levelMap[:len(a.levelMap)-1]
	}
	a.levelMap = append(a.levelMap, level)
	return a
}

// popElement removes and returns the next schema element. It returns an error if none remains.
func (m *schemaMapper) popElement() (parquetspec.SchemaElement, error) {
	if len(m.remaining) == 0 {
		return parquetspec.SchemaElement{}, errors.New("its schema is truncated")
	}
	element := m.remaining[0]
	m.remaining = m.remaining[1:]
	return element, nil
}

// mapColumn consumes the elements of the next top-level column and returns its field.
// The field has its name even if the error is not nil, unless no element remained.
func (m *schemaMapper) mapColumn() (schema.Field, error) {
	return m.mapField(inheritedState{levelMap: []uint8{0}})
}

// mapField consumes the next element and its descendants, and returns them as a field: a top-level column, a struct
// field, a list element or a map value. A repeated element becomes an array.
func (m *schemaMapper) mapField(parent inheritedState) (schema.Field, error) {
	element, err := m.popElement()
	if err != nil {
		return schema.Field{}, err
	}
	if parent.columnName == "" {
		parent.columnName = element.Name
	}
	if element.RepetitionType.V != parquetspec.Repeated {
		fieldType, err := m.mapType(element, parent.addElement(element.RepetitionType.V, 1))
		return schema.Field{Name: element.Name, Type: fieldType}, err
	}
	// A repeated field without a LIST annotation is a required list of required elements.
	parent.depth++
	list := parent.addElement(parquetspec.Required, 1)
	elementType, err := m.mapType(element, list.addElement(parquetspec.Repeated, 2))
	return schema.Field{Name: element.Name, Type: schema.ArrayOf(elementType)}, err
}

// mapType consumes the descendants of element and returns its type. It appends each primitive to m.leaves.
// path must already include the repetition of element.
func (m *schemaMapper) mapType(element parquetspec.SchemaElement, path inheritedState) (schema.Type, error) {
	if element.NumChildren.V == 0 {
		t, err := mapLeafType(element)
		m.leaves = append(m.leaves, leafColumn{
			leafType:     t,
			columnName:   path.columnName,
			levelMap:     path.levelMap,
			storedType:   t,
			physicalType: element.Type.V,
			isInterval:   hasConvertedType(element, deprecated.Interval),
		})
		return t.logical, err
	}
	path.depth++
	if path.depth > schema.MaxDepth {
		return schema.Type{}, errTooDeep
	}
	_, isList := element.LogicalType.Value.(*parquetspec.ListType)
	isList = isList || hasConvertedType(element, deprecated.List)
	_, isMap := element.LogicalType.Value.(*parquetspec.MapType)
	isMap = isMap || hasConvertedType(element, deprecated.Map) || hasConvertedType(element, deprecated.MapKeyValue)
	hasOneRepeatedChild := element.NumChildren.V == 1 &&
		len(m.remaining) > 0 && m.remaining[0].RepetitionType.V == parquetspec.Repeated
	if !hasOneRepeatedChild || !isList && !isMap {
		return m.mapStruct(element, path)
	}
	repeated, _ := m.popElement()
	if isMap && repeated.NumChildren.V == 2 {
		return m.mapKeyValue(path.addElement(parquetspec.Repeated, 1))
	}
	return m.mapList(element.Name, repeated, path)
}

func hasConvertedType(element parquetspec.SchemaElement, converted deprecated.ConvertedType) bool {
	return element.ConvertedType.Valid && element.ConvertedType.V == converted
}

// mapStruct consumes the children of group and returns a struct with a field for each.
// It returns an error if two of them have the same name.
func (m *schemaMapper) mapStruct(group parquetspec.SchemaElement, path inheritedState) (schema.Type, error) {
	var fields []schema.Field
	for range group.NumChildren.V {
		field, err := m.mapField(path)
		if err != nil {
			return schema.Type{}, err
		}
		if slices.ContainsFunc(fields, func(other schema.Field) bool { return other.Name == field.Name }) {
			return schema.Type{}, fmt.Errorf("it has two fields named %q", field.Name)
		}
		fields = append(fields, field)
	}
	return schema.StructOf(fields...), nil
}

// mapKeyValue consumes the key and the value of a map's repeated group, at which path ends, and returns the map type.
// It returns an error if the key is not primitive.
func (m *schemaMapper) mapKeyValue(path inheritedState) (schema.Type, error) {
	key, err := m.popElement()
	if err != nil || key.NumChildren.V > 0 {
		return schema.Type{}, errors.New("its map has nested keys")
	}
	keyType, err := m.mapType(key, path.addElement(key.RepetitionType.V, 0))
	if err != nil {
		return keyType, err
	}
	valueField, err := m.mapField(path)
	return schema.MapOf(keyType, valueField.Type), err
}

// mapList consumes the descendants of repeated, the only child of the group listName, and returns the array type.
// It follows Parquet's backward-compatibility rules: in a three-level list the only child of repeated is the element,
// and in the two-level list of an old writer repeated itself is.
func (m *schemaMapper) mapList(
	listName string, repeated parquetspec.SchemaElement, path inheritedState,
) (schema.Type, error) {
	hasOneSingularChild := repeated.NumChildren.V == 1 &&
		len(m.remaining) > 0 && m.remaining[0].RepetitionType.V != parquetspec.Repeated
	hasLegacyName := repeated.Name == "array" || repeated.Name == listName+"_tuple"
	if hasOneSingularChild && !hasLegacyName {
		element, err := m.mapField(path.addElement(parquetspec.Repeated, 1))
		return schema.ArrayOf(element.Type), err
	}
	elementType, err := m.mapType(repeated, path.addElement(parquetspec.Repeated, 2))
	return schema.ArrayOf(elementType), err
}
