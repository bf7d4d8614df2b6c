package infer_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // The tests must not depend on the machine's zone database.

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// The rules that several tests use.
var (
	defaultRules  = infer.Rules{}
	semicolonFile = infer.Rules{HasSemicolonDelimiter: true}
	commaFile     = infer.Rules{HasCommaDelimiter: true}
	decimalPoint  = infer.Rules{DecimalSeparator: "."}
	decimalComma  = infer.Rules{DecimalSeparator: ","}
	dayFirst      = infer.Rules{DateOrder: "dmy"}
	monthFirst    = infer.Rules{DateOrder: "mdy"}
	compactDates  = infer.Rules{TimeLayouts: []value.Layout{"%Y%m%d"}}
)

func newBerlinRules(t *testing.T) infer.Rules {
	t.Helper()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return infer.Rules{Timezone: zone}
}

// originsByPrefix lets a test give a cell an origin other than OriginUnquoted.
var originsByPrefix = map[string]infer.Origin{
	"quoted:":  infer.OriginQuoted,
	"literal:": infer.OriginLiteral,
	"string:":  infer.OriginString,
	"sheet:":   infer.OriginSheetText,
}

// parseCell splits a prefix of originsByPrefix from cell.
func parseCell(cell string) ([]byte, infer.Origin) {
	for prefix, origin := range originsByPrefix {
		if text, ok := strings.CutPrefix(cell, prefix); ok {
			return []byte(text), origin
		}
	}
	return []byte(cell), infer.OriginUnquoted
}

// addCells adds cells, which are separated by "|", to n as a reader does. The first is on line 1.
func addCells(rules *infer.Rules, n *infer.Node, cells string) *infer.Node {
	for i, cell := range strings.Split(cells, "|") {
		if cell == "" {
			continue
		}
		text, origin := parseCell(cell)
		var c infer.Cell
		rules.ClassifyCell(&c, text, origin, &infer.ParseSpec{})
		if newTraits := n.CountCell(&c); newTraits != 0 {
			n.RecordTraits(newTraits, "input", int64(i+1), text)
		}
		n.CellCount++
		n.RecordLength(text, true)
		n.AddWord(&c, text)
	}
	return n
}

// newColumn returns the statistics of cells; see addCells.
func newColumn(rules *infer.Rules, cells string) *infer.Node {
	return addCells(rules, new(infer.Node), cells)
}

// newObject returns the statistics of an object column. Its arguments alternate between a key and that key's cells.
func newObject(keysAndCells ...string) *infer.Node {
	n := new(infer.Node)
	n.RecordTraits(infer.IsObject, "input", 1, []byte("{"))
	for i := 0; i < len(keysAndCells); i += 2 {
		addCells(&defaultRules, n.GetOrAddMember(keysAndCells[i]), keysAndCells[i+1])
	}
	return n
}

func mustParseType(t *testing.T, text string) schema.Type {
	t.Helper()
	parsed, err := schema.ParseType(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}
