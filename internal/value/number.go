package value

import "bytes"

// SeparatorKind is what the separators in a number imply about the decimal separator of its column.
type SeparatorKind uint8

// The values of SeparatorKind.
const (
	NoSeparator    SeparatorKind = iota // 1234
	DecimalPoint                        // 12.5 or 1,234,567
	DecimalComma                        // 12,5 or 1.234.567
	AmbiguousPoint                      // 1.234, in which the point may separate a fraction or thousands
	AmbiguousComma                      // 1,234, in which the comma may separate thousands or a fraction
	IPAddress                           // 192.168.100.200, which is more likely an IP address than a number
	SpaceGrouped                        // 555 123 456, which may be a phone number
)

const (
	unicodeMinus      = "\u2212"
	lowercaseBit      = 0x20 // converts an ASCII letter to lower case
	groupLength       = 3    // the number of digits between thousands separators
	maxExponentDigits = 6
)

// Number is a parsed decimal number, with the properties of its text that type inference needs.
// Its absolute value is 0.Digits times 10^PointIndex.
type Number struct {
	Digits          []byte // the ASCII digits without leading and trailing zeros; empty for zero
	PointIndex      int    // the index of the decimal point in Digits, which may be out of its range
	Scale           int    // the number of fractional digits, including trailing zeros, after applying the exponent
	Separators      SeparatorKind
	Negative        bool
	HasFraction     bool // the text has a decimal separator or an exponent
	HasBareExponent bool // the text is like 12e3, with no point and no exponent sign, so it may be an identifier
	IsIdentifier    bool // the text has a leading zero, or is an integer with a plus sign
	NaN, Inf        bool
}

// Parse parses text, which must have no surrounding spaces, into n, and reports whether it is a number.
// It reuses the memory of n.Digits. If the decimal separator is ambiguous, decimalComma selects the comma.
func (n *Number) Parse(text []byte, decimalComma bool) bool {
	*n = Number{Digits: n.Digits[:0]}
	hasPlus := false
	switch {
	case len(text) == 0:
		return false
	case text[0] == '-' || text[0] == '+':
		n.Negative = text[0] == '-'
		hasPlus = text[0] == '+'
		text = text[1:]
	case text[0] == unicodeMinus[0]:
		text, n.Negative = bytes.CutPrefix(text, []byte(unicodeMinus))
	}
	if len(text) > 0 && text[0] > '9' {
		n.NaN = bytes.EqualFold(text, []byte("nan"))
		n.Inf = bytes.EqualFold(text, []byte("inf")) || bytes.EqualFold(text, []byte("infinity"))
		return n.NaN || n.Inf
	}

	groups, exponentText := n.readDigitGroups(text)
	hasExponent := len(exponentText) > 0
	exponent, hasExponentSign, ok := parseExponent(exponentText)
	if !ok || len(n.Digits) == 0 || !n.classifySeparators(groups, decimalComma, hasExponent) {
		return false
	}
	n.HasBareExponent = hasExponent && !hasExponentSign && !n.HasFraction
	n.HasFraction = n.HasFraction || hasExponent
	hasLeadingZero := groups.firstLength > 1 && n.Digits[0] == '0'
	n.IsIdentifier = hasLeadingZero || hasPlus && !n.HasFraction && !n.IsAmbiguous()

	n.PointIndex = len(n.Digits) - n.Scale + exponent
	n.Scale = max(n.Scale-exponent, 0)
	significant := bytes.TrimLeft(n.Digits, "0")
	n.PointIndex -= len(n.Digits) - len(significant)
	n.Digits = append(n.Digits[:0], bytes.TrimRight(significant, "0")...)
	if len(n.Digits) == 0 {
		n.PointIndex = 0
	}
	return true
}

// IsAmbiguous reports whether the other decimal separator would give n a different value, as in 1,234.
func (n *Number) IsAmbiguous() bool {
	return n.Separators == AmbiguousPoint || n.Separators == AmbiguousComma
}

// digitGroups describes the groups of consecutive digits in a number, and the separators between them.
type digitGroups struct {
	separatorCount                int
	firstSeparator, lastSeparator byte // as readSeparator returns them
	firstLength, lastLength       int  // the lengths of the first and the last group
	// isIrregular is true if an inner group does not have three digits, or follows another separator than the first.
	isIrregular  bool
	exceedsOctet bool // a group of three digits is above 255
}

// groupSeparators are the spaces and apostrophes that can separate thousands, but never a fraction.
var groupSeparators = [][]byte{
	[]byte("\u00a0"), []byte("\u202f"), []byte("\u2009"), []byte(" "), []byte("'"), []byte("’"),
}

// readDigitGroups consumes the digits and separators at the start of text, and appends the digits to n.Digits.
// It returns a description of the groups, and the rest of text.
func (n *Number) readDigitGroups(text []byte) (groups digitGroups, rest []byte) {
	for {
		length := countLeadingDigits(text)
		n.Digits = append(n.Digits, text[:length]...)
		groups.exceedsOctet = groups.exceedsOctet || length == groupLength && string(text[:groupLength]) > "255"
		groups.lastLength = length
		if groups.separatorCount == 0 {
			groups.firstLength = length
		}
		separator, size := readSeparator(text[length:])
		text = text[length+size:]
		if size == 0 {
			return groups, text
		}
		if groups.separatorCount == 0 {
			groups.firstSeparator = separator
		} else if length != groupLength || groups.lastSeparator != groups.firstSeparator {
			groups.isIrregular = true
		}
		groups.lastSeparator = separator
		groups.separatorCount++
	}
}

// readSeparator returns the separator that starts text, and its size in bytes, or zeros if there is none.
// The separator is '.', ',', or ' ' for any of groupSeparators.
func readSeparator(text []byte) (separator byte, size int) {
	if len(text) == 0 {
		return 0, 0
	}
	if text[0] == '.' || text[0] == ',' {
		return text[0], 1
	}
	for _, candidate := range groupSeparators {
		if bytes.HasPrefix(text, candidate) {
			return ' ', len(candidate)
		}
	}
	return 0, 0
}

// classifySeparators determines whether the last separator of groups is a decimal separator, and sets n.Separators,
// n.HasFraction and n.Scale. decimalComma resolves an ambiguous separator, and hasExponent excludes thousands
// separators. It returns false if the separators form no valid number.
func (n *Number) classifySeparators(groups digitGroups, decimalComma, hasExponent bool) bool {
	if groups.separatorCount == 0 {
		return true
	}
	last := groups.lastSeparator
	selectByLast := func(ifPoint, ifComma SeparatorKind) SeparatorKind {
		if last == '.' {
			return ifPoint
		}
		return ifComma
	}
	// isGrouped is true if all groups but the last are valid groups of thousands.
	isGrouped := groups.firstLength >= 1 && groups.firstLength <= groupLength && n.Digits[0] != '0' &&
		!groups.isIrregular && !hasExponent
	isSinglePointOrComma := last != ' ' && groups.separatorCount == 1
	switch {
	case isSinglePointOrComma && isGrouped && groups.lastLength == groupLength: // 1,234
		n.Separators = selectByLast(AmbiguousPoint, AmbiguousComma)
		n.HasFraction = decimalComma == (last == ',')
	case isSinglePointOrComma && (last == '.' || groups.firstLength > 0 && groups.lastLength > 0), // .5 or 12,5
		last != ' ' && last != groups.firstSeparator && isGrouped && groups.lastLength > 0: // 1,234.5
		n.Separators = selectByLast(DecimalPoint, DecimalComma)
		n.HasFraction = true
	case last != groups.firstSeparator || !isGrouped || groups.lastLength != groupLength:
		return false
	case last == ' ':
		n.Separators = SpaceGrouped
	case last == '.' && groups.separatorCount == 3 && !groups.exceedsOctet:
		n.Separators = IPAddress
	default: // All separators group thousands, so the decimal separator is the other character.
		n.Separators = selectByLast(DecimalComma, DecimalPoint)
	}
	if n.HasFraction {
		n.Scale = groups.lastLength
	}
	return true
}

// parseExponent parses all of text as an exponent such as "e5" or "E-12", with up to six digits.
// An empty text is the valid exponent 0.
func parseExponent(text []byte) (exponent int, hasSign, ok bool) {
	if len(text) == 0 {
		return 0, false, true
	}
	if len(text) < 2 || text[0]|lowercaseBit != 'e' {
		return 0, false, false
	}
	sign := text[1]
	digits := text[1:]
	hasSign = sign == '+' || sign == '-'
	if hasSign {
		digits = digits[1:]
	}
	if len(digits) == 0 || len(digits) > maxExponentDigits || countLeadingDigits(digits) < len(digits) {
		return 0, false, false
	}
	exponent = int(decodeDigits(digits))
	if sign == '-' {
		exponent = -exponent
	}
	return exponent, hasSign, true
}
