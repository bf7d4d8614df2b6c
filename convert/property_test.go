package convert_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/convert"
)

// cellGenerator returns a random cell, and its expected value after conversion.
// If first is set, the cell alone determines the type of its column.
type cellGenerator func(r *rand.Rand, first bool) (cell, value string)

func generateTime(r *rand.Rand) time.Time {
	return time.UnixMicro(time.Date(1, 1, 3, 0, 0, 0, 0, time.UTC).UnixMicro() + r.Int64N(9998*365*86400e6)).UTC()
}

var cellGenerators = map[string]cellGenerator{
	"boolean": func(r *rand.Rand, _ bool) (string, string) {
		cell := []string{"true", "FALSE", "True", "false"}[r.IntN(4)]
		return cell, strings.ToLower(cell)
	},
	"bigint": func(r *rand.Rand, _ bool) (string, string) {
		cell := strconv.FormatInt(int64(r.Uint64())>>r.IntN(64), 10)
		return cell, cell
	},
	"double": func(r *rand.Rand, first bool) (string, string) {
		f := (r.Float64() - 0.5) * math.Pow10(r.IntN(16)-5)
		cell := strconv.FormatFloat(f, "ffe"[r.IntN(3)], r.IntN(7)-1, 64)
		if first || len(cell) > 21 && r.IntN(2) == 0 || !strings.Contains(cell, "e") && len(cell) > 16 {
			cell = strconv.FormatFloat(f, 'g', 17, 64)
		}
		if first {
			cell = "0.5"
		}
		f, _ = strconv.ParseFloat(cell, 64)
		return cell, fmt.Sprint(f)
	},
	"decimal(38,4)": func(r *rand.Rand, first bool) (string, string) {
		n := new(big.Int).Mul(big.NewInt(int64(r.Uint64())>>r.IntN(64)), big.NewInt(1+r.Int64N(1<<r.IntN(40))))
		cell := new(big.Rat).SetFrac(n, big.NewInt(10000)).FloatString(r.IntN(5))
		if first || strings.Trim(cell, "-0.") == "" {
			cell = "12345678901234567890.1234"
		}
		value, _ := new(big.Rat).SetString(cell)
		return cell, value.FloatString(4)
	},
	"date": func(r *rand.Rand, _ bool) (string, string) {
		day := generateTime(r)
		return day.Format(
				[]string{time.DateOnly, time.DateOnly, "Jan 2, 2006", "02.01.2006"}[r.IntN(4)],
			), day.Format(
				time.DateOnly,
			)
	},
	"timestamp": func(r *rand.Rand, _ bool) (string, string) {
		instant := generateTime(r).Truncate(time.Duration(math.Pow10(3 + r.IntN(7))))
		return instant.In(time.FixedZone("", (r.IntN(9)-4)*5400)).Format(time.RFC3339Nano), instant.Format(timestampLayout)
	},
	"string": func(r *rand.Rand, first bool) (string, string) {
		parts := []string{
			"a",
			"NA",
			"é",
			"日本",
			" ",
			`"`,
			`""`,
			",",
			";",
			"\t",
			"\n",
			"\r\n",
			"\n1,2\n",
			`\`,
			"12",
			"a longer run of words than one copy takes",
		}
		var text string
		for range r.IntN(1 + r.IntN(8)) {
			text += parts[r.IntN(len(parts))]
		}
		if first {
			text = "text"
		}
		return text, text
	},
}

// generateTable returns CSV text, its types, and its values by column.
func generateTable(r *rand.Rand) (text, types string, values [][]string) {
	kinds := []string{"bigint", "boolean", "date", "decimal(38,4)", "double", "string", "string", "timestamp"}
	delimiter := []string{",", "\t", "|"}[r.IntN(3)]
	lineEnd := []string{"\n", "\r\n"}[r.IntN(2)]
	rows := 1 + r.IntN(1<<r.IntN(12))
	quoteAll := r.IntN(4) == 0
	lines := make([]string, rows+1)
	for c := range 2 + r.IntN(6) {
		kind := kinds[r.IntN(len(kinds))]
		decidingRow := r.IntN(rows)
		nullPercent := r.IntN(3) * 40 * min(c, 1)
		distinct := []int{3, 40, math.MaxInt}[r.IntN(3)]
		lines[0] += fmt.Sprintf("%sc%d", delimiter, c)
		types += fmt.Sprintf(" c%d:%s", c, kind)
		values = append(values, nil)
		for row := range rows {
			cell, value := cellGenerators[kind](
				rand.New(rand.NewPCG(uint64(c), uint64(r.IntN(distinct)))),
				row == decidingRow,
			)
			plain := !strings.ContainsAny(cell, delimiter+"\r\n") && strings.TrimSpace(cell) != "" && cell[0] != '"'
			if quoteAll || !plain || strings.Contains(cell, `"`) && distinct != 3 {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			if row != decidingRow && r.IntN(100) < nullPercent {
				cell = ""
				value = nullText
			}
			lines[row+1] += delimiter + cell
			values[c] = append(values[c], value)
		}
	}
	for i := range lines {
		lines[i] = lines[i][1:]
	}
	return strings.Join(lines, lineEnd) + lineEnd[:r.IntN(2)*len(lineEnd)], types[1:], values
}

func TestRandomTablesRoundTrip(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		text, types, values := generateTable(r)
		conv := conversion{
			resources: convert.Resources{Workers: 1 + r.IntN(5), RangeSize: int64(1 + len(text)>>r.IntN(7))},
			writeOptions: convert.WriteOptions{
				Compression: []string{"snappy", "zstd", "gzip", "none"}[r.IntN(4)],
				Timestamps:  []string{"int64", "int96"}[r.IntN(2)], MaxFileSize: int64(r.IntN(2) * 20_000),
			},
		}
		asCSV := conversion{resources: conv.resources, writeOptions: convert.WriteOptions{Encoding: convert.CSV}}.
			mustConvert(t, newMemorySource("in.csv", text))
		for _, text := range []string{text, string(asCSV.files[0])} {
			c := conv.mustConvert(t, newMemorySource("in.csv", text))
			if c.formatTypes() != types {
				t.Fatalf("seed %d: got %s, expected %s\n%v", seed, c.formatTypes(), types, c.Columns)
			}
			for i, leaf := range c.readLeafValues(t) {
				if !slices.Equal(leaf, values[i]) {
					t.Fatalf("seed %d, column %d:\nactual   %q\nexpected %q", seed, i, leaf, values[i])
				}
			}
		}
	}
}
