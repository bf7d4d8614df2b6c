package parquet

import (
	"errors"
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	parquetspec "github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/schema"
)

// leafType is the type into which a leaf is decoded, with the parameters for converting its stored values.
type leafType struct {
	logical        schema.Type
	representation representation
	unit           time.Duration // what the stored integers of a time, a timestamp or a duration count
	scale          int           // scale of a decimal
	isUTC          bool          // timestamps are instants, and not local times

	frequency      periodFrequency // frequency of a pandas Period
	truncatesNanos bool            // timestamps are truncated to microseconds instead of being rejected
	marksUTC       bool            // the text of an instant ends in "Z"
}

// newLeafType returns the type of a leaf whose column has kind, and whose stored values r maps to that kind.
func newLeafType(kind schema.Kind, r representation) leafType {
	return leafType{logical: schema.Type{Kind: kind}, representation: r}
}

// representation says how the stored values of a leaf relate to its logical type.
type representation uint8

const (
	plainValue       representation = iota // the standard Parquet encoding of the logical type
	unsignedInteger                        // decoded into the next wider signed type
	timeOfDay                              // units since midnight, decoded as text
	binaryUUID                             // 16 bytes, decoded as text
	halfFloat                              // IEEE 754 binary16
	wideDecimal                            // a decimal of more than schema.MaxPrecision digits, decoded as text
	unsignedInterval                       // Parquet's INTERVAL, decoded as text
	signedInterval                         // INTERVAL with signed parts, as Arrow writers store it
	integerDuration                        // a count of units, decoded as text
	numpyDuration                          // like integerDuration, but the minimum int64 is NaT
	pandasPeriod                           // the ordinal of a Period, decoded as text
	integerBoolean                         // Arrow's bool8
	integerTimestamp                       // an integer that only the Arrow schema declares as a timestamp
	millisecondDate                        // Arrow's date64
	dateText                               // a date decoded as text, which allows years that engines do not
	timestampText                          // like dateText for a timestamp, with every fractional digit
)

// physicalKinds has the kind of each physical type that has no annotation.
var physicalKinds = map[parquetspec.Type]schema.Kind{
	parquetspec.Boolean:           schema.Boolean,
	parquetspec.Int32:             schema.Int,
	parquetspec.Int64:             schema.BigInt,
	parquetspec.Int96:             schema.Timestamp,
	parquetspec.Float:             schema.Float,
	parquetspec.Double:            schema.Double,
	parquetspec.ByteArray:         schema.Binary,
	parquetspec.FixedLenByteArray: schema.Binary,
}

// mapLeafType returns a type that Hive and Athena read, and that represents every value of the primitive element.
// It returns an error if element is an empty group or an invalid decimal.
func mapLeafType(element parquetspec.SchemaElement) (leafType, error) {
	if !element.Type.Valid {
		return leafType{}, errors.New("it is a group with no fields")
	}
	t := newLeafType(physicalKinds[element.Type.V], plainValue)
	switch annotation := getAnnotation(element).(type) {
	case *parquetspec.StringType, *parquetspec.EnumType, *parquetspec.JsonType, *parquetspec.NullType:
		t = newLeafType(schema.String, plainValue)
	case *parquetspec.UUIDType:
		t = newLeafType(schema.String, binaryUUID)
	case *parquetspec.Float16Type:
		t = newLeafType(schema.Float, halfFloat)
	case *parquetspec.DateType:
		t = newLeafType(schema.Date, plainValue)
	case *parquetspec.TimeType:
		t = newLeafType(schema.String, timeOfDay)
		t.unit = mapTimeUnit(annotation.Unit)
	case *parquetspec.TimestampType:
		t = newLeafType(schema.Timestamp, plainValue)
		t.unit = mapTimeUnit(annotation.Unit)
		t.isUTC = annotation.IsAdjustedToUTC
	case *parquetspec.DecimalType:
		var err error
		t, err = mapDecimalType(int(annotation.Precision), int(annotation.Scale))
		if err != nil {
			return t, err
		}
	case *parquetspec.IntType:
		t = mapIntegerType(annotation)
	}
	if element.Type.V == parquetspec.Int96 {
		t.isUTC = true
	}
	return t, nil
}

// mapDecimalType returns decimal(precision,scale), or string if precision exceeds schema.MaxPrecision.
func mapDecimalType(precision, scale int) (leafType, error) {
	const maxStoredPrecision = 1000
	if scale < 0 || scale > precision || precision < 1 || precision > maxStoredPrecision {
		return leafType{}, fmt.Errorf("its type decimal(%d,%d) has an invalid precision or scale", precision, scale)
	}
	if precision > schema.MaxPrecision {
		return leafType{logical: schema.Type{Kind: schema.String}, representation: wideDecimal, scale: scale}, nil
	}
	return leafType{logical: schema.DecimalOf(precision, scale), scale: scale}, nil
}

// The narrowest kinds that represent every integer of a bit width below 64.
var (
	signedKinds   = map[int8]schema.Kind{8: schema.TinyInt, 16: schema.SmallInt, 32: schema.Int}
	unsignedKinds = map[int8]schema.Kind{8: schema.SmallInt, 16: schema.Int, 32: schema.BigInt}
)

// mapIntegerType returns the narrowest signed type that represents every value of annotation, which for uint64 is
// decimal(38,0). An unknown bit width counts as 64.
func mapIntegerType(annotation *parquetspec.IntType) leafType {
	if annotation.IsSigned {
		if kind, found := signedKinds[annotation.BitWidth]; found {
			return newLeafType(kind, plainValue)
		}
		return newLeafType(schema.BigInt, plainValue)
	}
	if kind, found := unsignedKinds[annotation.BitWidth]; found {
		return newLeafType(kind, unsignedInteger)
	}
	return leafType{logical: schema.DecimalOf(schema.MaxPrecision, 0), representation: unsignedInteger}
}

// mapTimeUnit returns the length of unit: a millisecond, a microsecond or a nanosecond.
func mapTimeUnit(unit parquetspec.TimeUnit) time.Duration {
	switch unit.Value.(type) {
	case *parquetspec.MilliSeconds:
		return time.Millisecond
	case *parquetspec.MicroSeconds:
		return time.Microsecond
	}
	return time.Nanosecond
}

// getAnnotation returns the logical type of element. If it has only a converted type, as old writers store it,
// the result is the equivalent logical type. It is nil if element has neither.
func getAnnotation(element parquetspec.SchemaElement) parquetspec.LogicalTypeValue {
	if element.LogicalType.Value != nil || !element.ConvertedType.Valid {
		return element.LogicalType.Value
	}
	millis := parquetspec.TimeUnit{Value: &parquetspec.MilliSeconds{}}
	micros := parquetspec.TimeUnit{Value: &parquetspec.MicroSeconds{}}
	switch converted := element.ConvertedType.V; converted {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &parquetspec.StringType{}
	case deprecated.Date:
		return &parquetspec.DateType{}
	case deprecated.Decimal:
		return &parquetspec.DecimalType{Precision: element.Precision.V, Scale: element.Scale.V}
	case deprecated.TimeMillis:
		return &parquetspec.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &parquetspec.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &parquetspec.TimestampType{Unit: millis, IsAdjustedToUTC: true}
	case deprecated.TimestampMicros:
		return &parquetspec.TimestampType{Unit: micros, IsAdjustedToUTC: true}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &parquetspec.IntType{BitWidth: 8 << (converted - deprecated.Uint8)}
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return &parquetspec.IntType{BitWidth: 8 << (converted - deprecated.Int8), IsSigned: true}
	default:
		return nil
	}
}
