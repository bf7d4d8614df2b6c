package crawl

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// columnProfile summarizes the values of one column or JSON field, as Hive's SerDes parse them.
// Merging the profiles of several files gives the profile of all their rows.
type columnProfile struct {
	// Name is a header, or a JSON key in lower case.
	Name  string     `json:"name,omitempty"`
	Flags valueFlags `json:"marks,omitempty"`
	// MaxIntegerDigits and MaxScale are the most digits before and after a decimal point.
	MaxIntegerDigits int `json:"whole,omitempty"`
	MaxScale         int `json:"scale,omitempty"`
	// FirstUnparsedValue is the first number, time or NULL text that the SerDe does not parse as such.
	FirstUnparsedValue string `json:"stray,omitempty"`
	// Fields profile the members of JSON objects, and Element the elements of JSON arrays.
	Fields  []*columnProfile `json:"fields,omitempty"`
	Element *columnProfile   `json:"element,omitempty"`

	// fieldIndexes maps the name of each of Fields to its index. It is not restored from the crawl state.
	fieldIndexes map[string]int
	// lastObjectID identifies the last JSON object that had this key, to detect duplicate keys.
	lastObjectID int64
}

// valueFlags is a set of facts, each of which is true of at least one value of a column.
// The bits are stored in the crawl state; see stateVersion.
type valueFlags uint16

const (
	// Each of these means that the SerDe does not read a value unchanged as that type.
	notBoolean valueFlags = 1 << iota
	notBigInt
	notDouble
	notDecimal
	notDate
	notTimestamp

	sawText           // a value that is not a boolean, a number or a time in any notation
	sawTypedValue     // a boolean, a number or a time, in any notation
	sawDecimalPoint   // a number whose "." can only be a decimal point
	sawAmbiguousPoint // a number whose "." may be a thousands separator
	sawScalar
	sawObject
	sawArray

	// onlyString is the flags of a value that can be read as no type but string.
	onlyString = notBoolean | notBigInt | notDouble | notDecimal | notDate | notTimestamp
)

// getOrAddField returns the element of p.Fields with the given name, which it appends if there is none.
func (p *columnProfile) getOrAddField(name string) *columnProfile {
	index, exists := p.fieldIndexes[name]
	if !exists {
		if p.fieldIndexes == nil {
			p.fieldIndexes = map[string]int{}
		}
		index = len(p.Fields)
		p.fieldIndexes[name] = index
		p.Fields = append(p.Fields, &columnProfile{Name: name})
	}
	return p.Fields[index]
}

// getOrAddElement returns p.Element, which it allocates if it is nil.
func (p *columnProfile) getOrAddElement() *columnProfile {
	if p.Element == nil {
		p.Element = new(columnProfile)
	}
	return p.Element
}

// mergeFrom adds the values that other summarizes to p, and does not modify other.
// p must have started as the zero value, because a decoded profile has no fieldIndexes.
func (p *columnProfile) mergeFrom(other *columnProfile) {
	p.Flags |= other.Flags
	p.FirstUnparsedValue = cmp.Or(p.FirstUnparsedValue, other.FirstUnparsedValue)
	p.MaxIntegerDigits = max(p.MaxIntegerDigits, other.MaxIntegerDigits)
	p.MaxScale = max(p.MaxScale, other.MaxScale)
	for _, field := range other.Fields {
		p.getOrAddField(field.Name).mergeFrom(field)
	}
	if other.Element != nil {
		p.getOrAddElement().mergeFrom(other.Element)
	}
}

func (p *columnProfile) isAllNull() bool { return p.Flags == 0 }

// hasText reports whether some value is not a boolean, a number or a time in any notation.
func (p *columnProfile) hasText() bool { return p.Flags&sawText != 0 }

// hasOnlyTypedValues reports whether the column has booleans, numbers or times and no text,
// even if the SerDe cannot parse their notation.
func (p *columnProfile) hasOnlyTypedValues() bool {
	return p.Flags&(sawTypedValue|sawText) == sawTypedValue
}

// inferScalarType returns the first of boolean, bigint, double, decimal, date and timestamp as which the SerDe reads
// every value unchanged, and otherwise string. If isSemicolonDelimited, "1.234" may mean 1234, so its column is a
// string unless another value proves that "." is the decimal point.
func (p *columnProfile) inferScalarType(isSemicolonDelimited bool) schema.Type {
	isPointAmbiguous := isSemicolonDelimited && p.Flags&(sawDecimalPoint|sawAmbiguousPoint) == sawAmbiguousPoint
	switch {
	case p.Flags&sawScalar == 0 || isPointAmbiguous:
		return schema.Type{Kind: schema.String}
	case p.Flags&notBoolean == 0:
		return schema.Type{Kind: schema.Boolean}
	case p.Flags&notBigInt == 0:
		return schema.Type{Kind: schema.BigInt}
	case p.Flags&notDouble == 0:
		return schema.Type{Kind: schema.Double}
	case p.Flags&notDecimal == 0 && p.MaxIntegerDigits+p.MaxScale <= schema.MaxPrecision:
		return schema.DecimalOf(schema.MaxPrecision, p.MaxScale)
	case p.Flags&notDate == 0:
		return schema.Type{Kind: schema.Date}
	case p.Flags&notTimestamp == 0:
		return schema.Type{Kind: schema.Timestamp}
	}
	return schema.Type{Kind: schema.String}
}

// inferJSONType returns the type as which Hive's JsonSerDe reads every value, or an error that says why there is none.
func (p *columnProfile) inferJSONType() (schema.Type, error) {
	switch p.Flags & (sawScalar | sawObject | sawArray) {
	case 0, sawScalar:
		return p.inferScalarType(false), nil
	case sawArray:
		elementType, err := p.Element.inferJSONType()
		return schema.ArrayOf(elementType), err
	case sawObject:
		return p.inferObjectType()
	}
	return schema.Type{}, errors.New("it mixes objects, arrays or scalar values")
}

// inferObjectType returns the type of JSON objects: a struct if they have keys and all are valid field names,
// and otherwise a map from string to the common type of their values.
func (p *columnProfile) inferObjectType() (schema.Type, error) {
	var fields []schema.Field
	var allValues columnProfile
	isStruct := len(p.Fields) > 0
	for _, field := range p.Fields {
		fieldType, err := field.inferJSONType()
		if err != nil {
			return schema.Type{}, fmt.Errorf("key %s: %w", fault.Quote(field.Name), err)
		}
		fields = append(fields, schema.Field{Name: field.Name, Type: fieldType})
		if field.Name == "" || field.Name != schema.CleanFieldName(field.Name) {
			isStruct = false
		}
		allValues.mergeFrom(field)
	}
	if isStruct {
		return schema.StructOf(fields...), nil
	}
	valueType, err := allValues.inferJSONType()
	if err != nil {
		return schema.Type{}, errors.New(
			"its keys are not valid field names, and its values have no common type for a map")
	}
	return schema.MapOf(schema.Type{Kind: schema.String}, valueType), nil
}
