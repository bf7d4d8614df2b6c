package xlsx

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/s3hive/s3hive/internal/lazy"
)

var (
	aggregateCallPattern = lazy.Regexp(
		`(?i)\b(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|COUNT|MIN|MAX|MEDIAN)(?:A|IFS?|PRODUCT)?\(`)

	// cellRangePattern matches a range such as A$1:B9. It does not match one after "!", which is on another sheet.
	cellRangePattern = lazy.Regexp(`(?i)[(,+\-*/ ](\$?)([A-Z]{1,3})(\$?)(\d{1,9}):(\$?)([A-Z]{1,3})(\$?)(\d{1,9})`)

	// tableTotalPattern matches what Excel puts in the total row of a table, such as SUBTOTAL(109,Sales[Amount]).
	tableTotalPattern = lazy.Regexp(`(?i)^=?(?:(?:SUBTOTAL\(\d+,|SUM\() *[^\[\](),!]*\[[^\[\]@#]+\]\))$`)
)

// coordinate is a row or a column in a cell reference.
type coordinate struct {
	value      int // Unless isAbsolute is set, it is relative to the cell of the formula.
	isAbsolute bool
}

// newCoordinate returns the coordinate of the row or column index, as referred to from the row or column base.
// It is absolute if dollarSign is not empty.
func newCoordinate(index, base int, dollarSign []byte) coordinate {
	if len(dollarSign) > 0 {
		return coordinate{value: index, isAbsolute: true}
	}
	return coordinate{value: index - base}
}

// resolveFrom returns the row or column that c denotes in a formula whose own row or column is base.
func (c coordinate) resolveFrom(base int) int {
	if c.isAbsolute {
		return c.value
	}
	return base + c.value
}

// cellRange is a rectangle of cells that a formula refers to.
type cellRange struct{ left, top, right, bottom coordinate }

// totalDetector identifies the cells whose formulas total the cells above them.
type totalDetector struct {
	rangesBySharedIndex map[string][]cellRange
	columns             []columnCounts
}

// columnCounts describes the non-empty cells of one column that have been read.
type columnCounts struct {
	cellCount      int
	aggregateCount int // It counts the consecutive cells, up to the latest, that aggregate cells above them.
}

// aggregatesCellsAbove reports whether formula, in the cell at column and line, aggregates a range that includes its
// own column and lies above it. sharedIndex identifies a shared formula, or is "". Only the first cell of a shared
// formula has its text, so the ranges are stored for later calls with an empty formula.
func (d *totalDetector) aggregatesCellsAbove(formula []byte, sharedIndex string, column, line int) bool {
	const maxSharedFormulas = 1 << 16
	ranges := d.rangesBySharedIndex[sharedIndex]
	if len(formula) > 0 {
		ranges = parseAggregatedRanges(formula, column, line)
		if d.rangesBySharedIndex == nil || len(d.rangesBySharedIndex) > maxSharedFormulas {
			d.rangesBySharedIndex = map[string][]cellRange{}
		}
		if sharedIndex != "" && len(ranges) > 0 {
			d.rangesBySharedIndex[sharedIndex] = ranges
		}
	}
	return slices.ContainsFunc(ranges, func(r cellRange) bool {
		includesColumn := r.left.resolveFrom(column) <= column && column <= r.right.resolveFrom(column)
		return includesColumn && r.top.resolveFrom(line) < line && r.bottom.resolveFrom(line) < line
	})
}

// parseAggregatedRanges returns the ranges that formula, in the cell at column and line, refers to from its first
// call of an aggregate function on. It returns nil if there is no such call.
func parseAggregatedRanges(formula []byte, column, line int) []cellRange {
	const maxRanges = 16
	if !bytes.ContainsAny(formula, ":[") {
		return nil
	}
	callLocation := aggregateCallPattern().FindIndex(formula)
	if callLocation == nil {
		return nil
	}
	if tableTotalPattern().Match(formula) {
		// The cell above represents the table's column.
		return []cellRange{{top: coordinate{value: -1}, bottom: coordinate{value: -1}}}
	}

	var ranges []cellRange
	for _, match := range cellRangePattern().FindAllSubmatch(formula[callLocation[0]:], maxRanges) {
		// Each coordinate is two groups: an optional dollar sign, then letters or digits, so parsing cannot fail.
		left, _ := cutColumn(match[2])
		top, _ := strconv.Atoi(string(match[4]))
		right, _ := cutColumn(match[6])
		bottom, _ := strconv.Atoi(string(match[8]))
		ranges = append(ranges, cellRange{
			left:   newCoordinate(left, column, match[1]),
			top:    newCoordinate(top, line, match[3]),
			right:  newCoordinate(right, column, match[5]),
			bottom: newCoordinate(bottom, line, match[7]),
		})
	}
	return ranges
}

// recordCell counts the next non-empty cell of column, and reports whether it is a total. aggregatesAbove is the result
// of aggregatesCellsAbove for the cell. Consecutive such cells that fill half of the column are a running total,
// which is data.
func (d *totalDetector) recordCell(column int, aggregatesAbove bool) bool {
	for len(d.columns) <= column {
		d.columns = append(d.columns, columnCounts{})
	}
	counts := &d.columns[column]
	counts.cellCount++
	if !aggregatesAbove {
		counts.aggregateCount = 0
		return false
	}
	counts.aggregateCount++
	return counts.aggregateCount == 1 || 2*counts.aggregateCount < counts.cellCount
}
