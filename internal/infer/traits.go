package infer

// Traits is a bit set of properties. A column has a trait if one or more of its values have it.
type Traits uint32

// The traits.
const (
	// The kind of a value.

	IsBool Traits = 1 << iota
	IsNumber
	IsTime
	IsCode // A numeric text with a leading zero or a plus sign.
	IsText
	IsObject
	IsArray

	// The format and range of a number.

	ProvesPoint      // The decimal separator must be a point, as in 12.5 or 1,234,567.
	ProvesComma      // The decimal separator must be a comma, as in 12,5 or 1.234.567.
	AmbiguousPoint   // The point may separate decimals or thousands, as in 1.234.
	AmbiguousComma   // The comma may separate decimals or thousands, as in 1,234.
	MayBeIPAddress   // The points may separate thousands or octets, as in 192.168.100.200.
	SpaceGrouped     // The value may be a phone number, as in 555 123 456.
	IsFinite         // The number is neither NaN nor an infinity.
	NonFinite        // The number is NaN or an infinity.
	HasFraction      // The number has an unambiguous decimal separator, or a signed exponent.
	UnsignedExponent // The value may be an identifier, as in 12e3.
	ExceedsBigInt    // The integer does not fit 64 bits.
	ExceedsDouble    // Conversion to a double would change the number.

	// The format and precision of a time.

	ProvesDMY          // The day must come first, as in 31/01/2025.
	ProvesMDY          // The month must come first, as in 01/31/2025.
	AmbiguousDateOrder // Either may come first, as in 01/02/2025.
	HasZone            // The time has a UTC offset.
	LacksZone          // The value has a time of day and no offset.
	SubMillisecond     // The time has non-zero digits after the milliseconds, within the microseconds.
	SubMicrosecond     // The time has non-zero digits after the microseconds.
	InvalidInZone      // Rules.Timezone skips or repeats this local time.

	// NumericTime marks a number that also matches one of Rules.TimeLayouts. The value has neither IsNumber nor IsTime,
	// because the column's other values determine its kind.
	NumericTime
	// NumericTimeCode marks a NumericTime with a leading zero.
	NumericTimeCode
	// DeclaredDecimal marks a column that a typed source declares as a decimal.
	DeclaredDecimal
	// TypeMismatch marks a value that does not fit the table's type, in a pass that records that instead of failing.
	TypeMismatch
	// InJSONString marks text that is a JSON string.
	InJSONString

	kindTraits               = IsBool | IsNumber | IsTime | IsCode | IsText | IsObject | IsArray
	ambiguousSeparatorTraits = AmbiguousPoint | AmbiguousComma
)

// HasAny reports whether t contains one or more of traits.
func (t Traits) HasAny(traits Traits) bool { return t&traits != 0 }

// HasAll reports whether t contains each of traits.
func (t Traits) HasAll(traits Traits) bool { return t&traits == traits }
