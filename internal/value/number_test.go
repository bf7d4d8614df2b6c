package value

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unsafe"
)

// addPadding returns a pointer to text followed by digits, which a parser must not treat as part of text.
func addPadding(text string) unsafe.Pointer {
	return unsafe.Pointer(&[]byte(text + strings.Repeat("1", Padding))[0])
}

// encodeDecimal returns the 16 big-endian bytes of the 128-bit integer with the halves hi and lo.
func encodeDecimal(hi, lo uint64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, hi), lo)
}

func TestNumberParseClassifiesSeparators(t *testing.T) {
	for _, test := range []struct {
		text         string
		decimalComma bool
		value        float64
		separators   SeparatorKind
		scale        int
	}{
		{"1234", false, 1234, NoSeparator, 0},
		{"\u221212.50", true, -12.5, DecimalPoint, 2},
		{"12,5", false, 12.5, DecimalComma, 1},
		{"0,123", false, 0.123, DecimalComma, 3},
		{"1,234,567", true, 1234567, DecimalPoint, 0},
		{"1.234.567", false, 1234567, DecimalComma, 0},
		{"1,234.5", true, 1234.5, DecimalPoint, 1},
		{"1'234,5", false, 1234.5, DecimalComma, 1},
		{"1.234", false, 1.234, AmbiguousPoint, 3},
		{"1.234", true, 1234, AmbiguousPoint, 0},
		{"1,234", false, 1234, AmbiguousComma, 0},
		{"1,234", true, 1.234, AmbiguousComma, 3},
		{"1.234e2", true, 123.4, DecimalPoint, 1},
		{"192.168.100.200", false, 192168100200, IPAddress, 0},
		{"192.168.100.256", false, 192168100256, DecimalComma, 0},
		{"555\u00a0123 456", false, 555123456, SpaceGrouped, 0},
		{"-Infinity", false, math.Inf(-1), NoSeparator, 0},
	} {
		var n Number
		ok := n.Parse([]byte(test.text), test.decimalComma)
		value, _ := n.ToFloat(64)
		if !ok || value != test.value || n.Separators != test.separators || n.Scale != test.scale {
			t.Errorf("Parse returned %t and %+v, expected %+v", ok, n, test)
		}
	}
}

func TestNumberParseRejectsInvalidText(t *testing.T) {
	for _, text := range []string{
		"", "-", ".", ",5", "5,", "1,23,456", "1.2.3", "12 34", "1e", "1e1234567", "0x10", "in",
	} {
		if new(Number).Parse([]byte(text), false) {
			t.Errorf("Parse accepted %q", text)
		}
	}
}

func TestNumberParseDetectsIdentifiers(t *testing.T) {
	for _, test := range []struct {
		text                          string
		isIdentifier, hasBareExponent bool
	}{
		{"007", true, false},
		{"+4930123", true, false},
		{"0", false, false},
		{"0.5", false, false},
		{"+1.5", false, false},
		{"12e3", false, true},
		{"12e+3", false, false},
		{"1.2e3", false, false},
	} {
		var n Number
		ok := n.Parse([]byte(test.text), false)
		if !ok || n.IsIdentifier != test.isIdentifier || n.HasBareExponent != test.hasBareExponent {
			t.Errorf("Parse returned %t and %+v, expected %+v", ok, n, test)
		}
	}
}

func TestToFloatDetectsLossIn32Bits(t *testing.T) {
	for text, expected := range map[string]bool{
		"0.1": true, "16777216": true, "16777217": false, "16777218": false, "0.123456789": false, "1e39": false,
	} {
		var n Number
		n.Parse([]byte(text), false)
		if _, isLossless := n.ToFloat(32); isLossless != expected {
			t.Errorf("%s is lossless: %t, expected %t", text, isLossless, expected)
		}
	}
}

var (
	numberPattern       = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	mantissaPattern     = regexp.MustCompile(`^\d+(\.\d+)?$`)
	longMantissaPattern = regexp.MustCompile(`^\d{1,7}\.\d+$`)
)

// checkNumberParsers compares every number parser and conversion with the standard library on text.
func checkNumberParsers(t *testing.T, text string) {
	t.Helper()
	checkParseMantissa(t, text)
	checkParseLongMantissa(t, text)
	var n Number
	isParsed := n.Parse([]byte(text), false)
	if !numberPattern.MatchString(text) {
		return
	}
	if !isParsed {
		t.Fatalf("Parse rejected %q", text)
	}
	exact, _ := new(big.Rat).SetString(text)
	integer, ok := n.ToInt64()
	if ok != (exact.IsInt() && exact.Num().IsInt64()) || ok && integer != exact.Num().Int64() {
		t.Fatalf("ToInt64(%q) = %d, %v", text, integer, ok)
	}
	checkToFloat(t, text, &n, exact)

	unscaled := new(big.Rat).Mul(exact, big.NewRat(1e6, 1))
	hi, lo, ok := n.ToDecimal(38, 6)
	if ok != (unscaled.IsInt() && len(new(big.Int).Abs(unscaled.Num()).String()) <= 38) {
		t.Fatalf("ToDecimal(%q) returned ok = %v", text, ok)
	}
	if actual := string(AppendDecimal(nil, encodeDecimal(hi, lo), 6)); ok && actual != exact.FloatString(6) {
		t.Fatalf("ToDecimal(%q) is formatted as %s", text, actual)
	}
}

// checkParseMantissa compares ParseMantissa with strconv.ParseUint on text.
func checkParseMantissa(t *testing.T, text string) {
	t.Helper()
	digits := strings.Replace(text, ".", "", 1)
	expected, _ := strconv.ParseUint(digits, 10, 64)
	actual, _, ok := ParseMantissa(addPadding(text), uint(len(text)), '.')
	if ok != (mantissaPattern.MatchString(text) && len(digits) <= 19) || ok && actual != expected {
		t.Fatalf("ParseMantissa(%q) = %d, %v", text, actual, ok)
	}
}

// checkParseLongMantissa compares ParseLongMantissa and DivideRounded with strconv, if text has 9 to 24 bytes.
func checkParseLongMantissa(t *testing.T, text string) {
	t.Helper()
	if len(text) < 9 || len(text) > 24 {
		return
	}
	mantissa, integerDigits, ok := ParseLongMantissa(addPadding(text), uint(len(text)), '.')
	digits := strings.TrimLeft(strings.Replace(text, ".", "", 1), "0")
	expectedMantissa, _ := strconv.ParseUint(digits, 10, 64)
	isValid := longMantissaPattern.MatchString(text) && len(digits) <= 19
	if ok != isValid || ok && (mantissa != expectedMantissa || text[integerDigits] != '.') {
		t.Fatalf("ParseLongMantissa(%q) = %d, %d, %v", text, mantissa, integerDigits, ok)
	}
	if !ok {
		return
	}
	scale := len(text) - int(integerDigits) - 1
	expected, _ := strconv.ParseFloat(text, 64)
	formatted := strings.TrimLeft(strconv.FormatFloat(expected, 'f', scale, 64), "0")
	actual, ok := DivideRounded(mantissa, Pow10Float[scale])
	if ok && (actual != expected || formatted != strings.TrimLeft(text, "0")) {
		t.Fatalf("DivideRounded(%q) = %v", text, actual)
	}
}

// checkToFloat compares n.ToFloat with strconv.ParseFloat. n and exact are the parsed values of text.
func checkToFloat(t *testing.T, text string, n *Number, exact *big.Rat) {
	t.Helper()
	expected, err := strconv.ParseFloat(text, 64)
	isLossless := false
	for _, precision := range []int{-1, max(len(n.Digits)-1, 0)} {
		formatted, ok := new(big.Rat).SetString(strconv.FormatFloat(expected, 'e', precision, 64))
		isLossless = isLossless || err == nil && ok && formatted.Cmp(exact) == 0
	}
	if !strings.ContainsAny(text, ".eE") && new(big.Rat).Abs(exact).Cmp(big.NewRat(1<<53, 1)) > 0 {
		isLossless = false
	}
	if actual, ok := n.ToFloat(64); ok != isLossless || ok && math.Float64bits(actual) != math.Float64bits(expected) {
		t.Fatalf("ToFloat(%q) = %v, %v, expected %v, %v", text, actual, ok, expected, isLossless)
	}
}

func TestNumberParsersMatchStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		f := random.Float64() * math.Pow10(random.IntN(26)-6)
		if random.IntN(8) == 0 {
			powerOfTwo := math.Ldexp(1, random.IntN(70)-10)
			f = math.Float64frombits(math.Float64bits(powerOfTwo) + uint64(random.IntN(9)) - 4)
		}
		text := strconv.FormatFloat(f, "fg"[random.IntN(2)], random.IntN(21)-1, 64)
		checkNumberParsers(t, text)
		checkNumberParsers(t, text[:len(text)-1]+strconv.Itoa(random.IntN(10)))
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"0", "-9223372036854775808", "0.30000000000000004", "99999999999999.99", "5e-324", "1,234.50", "1e308",
		"9007199254740993", "9.999999999999999999", "0.0000012345678901234567",
	} {
		f.Add(seed)
	}
	f.Fuzz(checkNumberParsers)
}
