package load_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/format/formattest"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

const null = formattest.Null

// textBlock is a load.Block whose rows have cells separated by ";". A cell may be in double quotes. Row 0 is on line 1.
type textBlock []string

func (b textBlock) GetRowCount() int         { return len(b) }
func (b textBlock) GetLine(row int) int64    { return int64(row + 1) }
func (b textBlock) GetRawRow(row int) []byte { return []byte(b[row]) }

// GetCells returns the cells without anything between them, so that a loop that reads beyond a cell gets a wrong value.
func (b textBlock) GetCells(i int) load.Cells {
	cells := load.Cells{MayHaveNewlines: true}
	for _, row := range b {
		text := strings.Split(row, ";")[i]
		origin := infer.OriginUnquoted
		if strings.HasPrefix(text, `"`) {
			text = strings.Trim(text, `"`)
			origin = infer.OriginQuoted
		}
		start := len(cells.Text)
		cells.Text = append(cells.Text, text...)
		cells.Spans = append(cells.Spans, load.NewSpan(start, len(cells.Text), origin))
	}
	cells.Text = slices.Grow(cells.Text, value.Padding)
	return cells
}

func mustParseType(t *testing.T, text string) schema.Type {
	t.Helper()
	parsed, err := schema.ParseType(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// newPlan returns a plan with default rules and one column for each of specs, named a, b, c and so on.
func newPlan(specs ...infer.ParseSpec) *load.Plan {
	plan := &load.Plan{Rules: new(infer.Rules), Specs: specs}
	for i, spec := range specs {
		name := string(rune('a' + i))
		plan.Keys = append(plan.Keys, name)
		plan.Columns = append(plan.Columns, schema.Column{Name: name, Type: spec.Type})
	}
	plan.Leaves = column.ListLeaves(plan.Columns)
	return plan
}

// newForcedPlan is newPlan for columns whose types the user forces.
func newForcedPlan(t *testing.T, types ...string) *load.Plan {
	t.Helper()
	var specs []infer.ParseSpec
	for _, text := range types {
		specs = append(specs, new(infer.Rules).ForceType(new(infer.Node), mustParseType(t, text), ""))
	}
	return newPlan(specs...)
}

// newLoader returns a loader for a source that has the columns of plan.
func newLoader(plan *load.Plan) *load.Loader {
	loader := new(load.Loader)
	loader.BeginBatch(plan, new(atomic.Bool), 0)
	loader.SetSource("input", plan.Keys, nil)
	return loader
}

func loadRows(loader *load.Loader, rows ...string) error {
	return loader.LoadBlock(textBlock(rows), loader.GetSourceFields(), len(rows))
}

func mustLoadRows(t *testing.T, loader *load.Loader, rows ...string) {
	t.Helper()
	if err := loadRows(loader, rows...); err != nil {
		t.Fatal(err)
	}
}

// formatRows returns the rows of the loader's batch, with their cells separated by ";".
func formatRows(loader *load.Loader) []string {
	var rows []string
	for _, cells := range formattest.FormatRows(loader.GetPlan().Columns, &loader.Batch) {
		rows = append(rows, strings.Join(cells, ";"))
	}
	return rows
}

func assertRows(t *testing.T, loader *load.Loader, expected ...string) {
	t.Helper()
	if actual := formatRows(loader); !slices.Equal(actual, expected) {
		t.Errorf("rows %q, expected %q", actual, expected)
	}
}
