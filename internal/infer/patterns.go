package infer

import (
	"strings"

	"github.com/s3hive/s3hive/internal/lazy"
)

// Fragments of the patterns below.
const (
	amountRegexp   = `[-+]?[\d.,' \x{a0}\x{202f}]*\d`
	spacesRegexp   = `[ \x{a0}\x{202f}]*`
	currencyRegexp = `(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY)`
	// Single letters are not units, because 12A is more often a seat or an apartment number.
	unitRegexp = `(?:` + currencyRegexp + `|[%‰]|°[CF]?|[mk]g|[mck]m|ml|ms|lbs?|kWh?|[kKMGT]B)`
)

var (
	amountPattern         = lazy.Regexp(`^ *` + amountRegexp + ` *$`)
	amountWithUnitPattern = lazy.Regexp(`^ *[-(]?(?:` +
		currencyRegexp + spacesRegexp + amountRegexp + `|` + amountRegexp + spacesRegexp + unitRegexp + `)\)? *$`)
	twoDigitYearPattern = lazy.Regexp(
		`^(?:[0-3]?\d/[0-3]?\d/\d\d(?: \d\d?:\d\d)?|[0-3]\d\.[01]\d\.\d\d|[0-3]?\d-[A-Za-z]{3}-\d\d)$`)
	totalLabelPattern = lazy.Regexp(
		`(?i)^ *(?:(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|合計|合计|итого) *:? *$`)
	placeholderPattern = lazy.Regexp(
		`(?i)^(?:[-–—]+|\?+|\.+|[(<\[]?(?:n/?a|n\.a\.?|n/d|nat|nil|none|null|blank|empty|missing|` +
			`undefined|unknown|no data|not available|not applicable|tba|tbd)[)>\]]?|` +
			`#(?:div/0|null|num|ref|value)!|#name\?)$`)
)

// IsTotalLabel reports whether label is a usual first cell of a row of totals, such as "Total" or "Summe:".
func IsTotalLabel(label string) bool { return totalLabelPattern().MatchString(label) }

// IsPlaceholder reports whether text denotes a missing value, as "-", "unknown" and "#DIV/0!" do, so that replacing it
// with NULL loses no information.
func IsPlaceholder(text string) bool {
	text = strings.TrimSpace(text)
	return IsDefaultNullWord(text) || placeholderPattern().MatchString(text)
}
