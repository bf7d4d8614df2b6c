package xlsx

import (
	"testing"

	"github.com/s3hive/s3hive/internal/infer"
)

func TestParseNumberFormat(t *testing.T) {
	for expected, codes := range map[formatKind][]string{
		kindNumber: {
			"General", "0", "0.00", "#,##0", "0.00E+00", "00%", "@",
			`0 "days"`, `[Red]0.0\h`, "0.00 USD", `General" d"`, "[<100]000",
		},
		kindDigitMask: {"00000", `000\-00\-0000`, `"ID-"0000`},
		kindDate:      {"yyyy-mm-dd", "MMM", `[$-409]d\ mmm;@`, `yyyy"年"m"月"`},
		kindTimestamp: {"m/d/yy h:mm AM/PM", "yyyy-mm-dd hh:mm:ss.000"},
		kindTimeOfDay: {"h:mm AM/PM", "mm:ss.0"},
		kindDuration:  {"[h]:mm", "[ss].00"},
	} {
		for _, code := range codes {
			if actual := parseNumberFormat(code).kind; actual != expected {
				t.Errorf("%s: kind is %d, expected %d", code, actual, expected)
			}
		}
	}
}

func TestAppendNumber(t *testing.T) {
	for _, test := range []struct {
		stored, formatCode string
		expected           string
		origin             infer.Origin
	}{
		{"-12", "General", "-12", infer.OriginLiteral},
		{"1.2E3", "General", "1200", infer.OriginLiteral},
		{"0.10000000000000001", "General", "0.1", infer.OriginLiteral},
		{"1E-7", "General", "1e-07", infer.OriginLiteral},
		{"1E+20", "General", "1e+20", infer.OriginLiteral},
		{"501", "00000", "00501", infer.OriginSheetText},
		{"0", "000", "000", infer.OriginSheetText},
		{"12345", `"ID-"00\-00`, "ID-123-45", infer.OriginSheetText},
		{"-5", "000", "-5", infer.OriginLiteral},
		{"1.5", "000", "1.5", infer.OriginLiteral},
		{"1", "yyyy-mm-dd", "1900-01-01", infer.OriginLiteral},
		{"59", "yyyy-mm-dd", "1900-02-28", infer.OriginLiteral},
		{"60", "yyyy-mm-dd", "1900-02-29", infer.OriginSheetText},
		{"60.5", "yyyy-mm-dd", "1900-02-29 12:00:00", infer.OriginSheetText},
		{"61", "yyyy-mm-dd", "1900-03-01", infer.OriginLiteral},
		{"0.5", "yyyy-mm-dd", "0.5", infer.OriginLiteral},
		{"2958465", "yyyy-mm-dd", "9999-12-31", infer.OriginLiteral},
		{"2958466", "yyyy-mm-dd", "2958466", infer.OriginLiteral},
		{"45688.25", "yyyy-mm-dd", "2025-01-31 06:00:00", infer.OriginLiteral},
		{"45688", "yyyy-mm-dd hh:mm", "2025-01-31 00:00:00", infer.OriginLiteral},
		{"45688.999999999", "yyyy-mm-dd hh:mm", "2025-02-01 00:00:00", infer.OriginLiteral},
		{"1.5", "h:mm", "36:00:00", infer.OriginSheetText},
		{"45688.5", "h:mm", "2025-01-31 12:00:00", infer.OriginLiteral},
		{"400", "[h]:mm", "9600:00:00", infer.OriginSheetText},
	} {
		text, origin, err := appendNumber(nil, []byte(test.stored), parseNumberFormat(test.formatCode), false)
		if err != nil || string(text) != test.expected || origin != test.origin {
			t.Errorf("%s as %s is %q of origin %d (%v), expected %q of origin %d",
				test.stored, test.formatCode, text, origin, err, test.expected, test.origin)
		}
	}
}

func TestAppendISOTime(t *testing.T) {
	for _, test := range []struct {
		stored   string
		kind     formatKind
		expected string
	}{
		{"2025-01-31", kindNumber, "2025-01-31"},
		{"2025-01-31T00:00:00", kindDate, "2025-01-31"},
		{"2025-01-31T00:00:00", kindNumber, "2025-01-31 00:00:00"},
		{"2025-01-31T10:00:00.1236+02:00", kindTimestamp, "2025-01-31 08:00:00.124"},
		{"10:30:00", kindNumber, "10:30:00"},
		{"1899-12-30T10:30:00", kindTimeOfDay, "10:30:00"},
		{"unknown", kindDate, "unknown"},
	} {
		if actual, _ := appendISOTime(nil, []byte(test.stored), test.kind); string(actual) != test.expected {
			t.Errorf("%s of kind %d is %q, expected %q", test.stored, test.kind, actual, test.expected)
		}
	}
}

func TestDecodeEscapes(t *testing.T) {
	for text, expected := range map[string]string{
		"a_x000D_b":      "a\rb",
		"_xD83D__xDE00_": "😀",
		"_x005F_x0041_":  "_x0041_",
		"_xD83D_":        "_xD83D_",
		"_x00G1_ _x41":   "_x00G1_ _x41",
	} {
		if actual := string(decodeEscapes([]byte(text))); actual != expected {
			t.Errorf("decodeEscapes(%q) = %q, expected %q", text, actual, expected)
		}
	}
}
