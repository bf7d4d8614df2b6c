package parquet

import (
	"math"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// getPhysicalType returns the Parquet type in which values of the scalar kind are stored.
func (o Options) getPhysicalType(kind schema.Kind) format.Type {
	switch kind {
	case schema.Boolean:
		return format.Boolean
	case schema.TinyInt, schema.SmallInt, schema.Int, schema.Date:
		return format.Int32
	case schema.Timestamp:
		if o.Int96 {
			return format.Int96
		}
		return format.Int64
	case schema.BigInt:
		return format.Int64
	case schema.Float:
		return format.Float
	case schema.Double:
		return format.Double
	case schema.Decimal:
		return format.FixedLenByteArray // Hive cannot read decimals that are stored as integers.
	default:
		return format.ByteArray
	}
}

// getDecimalSize returns the minimum number of bytes that hold every signed integer of precision decimal digits.
func getDecimalSize(precision int) int {
	return int(math.Ceil((float64(precision)*math.Log2(10) + 1) / 8))
}

// buildSchema returns the Parquet schema of columns: the root element, and then all fields in depth-first order.
func (o Options) buildSchema(columns []schema.Column) []format.SchemaElement {
	elements := []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}}
	for _, c := range columns {
		elements = o.appendElements(elements, c.Name, c.Type, format.Optional)
	}
	return elements
}

// appendElements appends to dst the schema elements of the field with the given name, type t and repetition,
// including those of its nested fields.
func (o Options) appendElements(
	dst []format.SchemaElement, name string, t schema.Type, repetition format.FieldRepetitionType,
) []format.SchemaElement {
	element := format.SchemaElement{Name: name, RepetitionType: thrift.New(repetition)}
	o.annotateElement(&element, t)
	if !t.Kind.IsNested() {
		element.Type = thrift.New(o.getPhysicalType(t.Kind))
		return append(dst, element)
	}
	if groupName := column.GetRepeatedGroupName(t.Kind); groupName != "" {
		element.NumChildren = thrift.New(int32(1))
		dst = append(dst, element)
		element = format.SchemaElement{Name: groupName, RepetitionType: thrift.New(format.Repeated)}
	}
	element.NumChildren = thrift.New(int32(len(t.Fields)))
	dst = append(dst, element)
	for i, field := range t.Fields {
		fieldRepetition := format.Optional
		if isMapKey := t.Kind == schema.Map && i == 0; isMapKey {
			fieldRepetition = format.Required
		}
		dst = o.appendElements(dst, field.Name, field.Type, fieldRepetition)
	}
	return dst
}

// annotateElement sets the logical type of element for t, and the converted type that older readers need.
// It sets neither if the physical type alone describes t.
func (o Options) annotateElement(element *format.SchemaElement, t schema.Type) {
	setTypes := func(converted deprecated.ConvertedType, logical format.LogicalTypeValue) {
		element.ConvertedType = thrift.New(converted)
		element.LogicalType = format.LogicalType{Value: logical}
	}
	switch t.Kind {
	case schema.String, schema.Varchar:
		setTypes(deprecated.UTF8, &format.StringType{})
	case schema.TinyInt:
		setTypes(deprecated.Int8, &format.IntType{BitWidth: 8, IsSigned: true})
	case schema.SmallInt:
		setTypes(deprecated.Int16, &format.IntType{BitWidth: 16, IsSigned: true})
	case schema.Date:
		setTypes(deprecated.Date, &format.DateType{})
	case schema.Timestamp:
		if !o.Int96 {
			unit := format.TimeUnit{Value: &format.MicroSeconds{}}
			setTypes(deprecated.TimestampMicros, &format.TimestampType{Unit: unit})
		}
	case schema.Decimal:
		setTypes(deprecated.Decimal, &format.DecimalType{Precision: int32(t.Precision), Scale: int32(t.Scale)})
		element.Precision = thrift.New(int32(t.Precision))
		element.Scale = thrift.New(int32(t.Scale))
		element.TypeLength = thrift.New(int32(getDecimalSize(t.Precision)))
	case schema.Array:
		setTypes(deprecated.List, &format.ListType{})
	case schema.Map:
		setTypes(deprecated.Map, &format.MapType{})
	default:
	}
}
