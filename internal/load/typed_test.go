package load_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// loadVector loads rowCount rows of a source whose only column has sourceType, with v as its only leaf.
// The first row is on line 10.
func loadVector(loader *load.Loader, sourceType schema.Type, rowCount int, v column.Vector) error {
	batch := loader.ResetTypedBatch(column.ListLeaves([]schema.Column{{Type: sourceType}}))
	v.Leaf = batch.Vectors[0].Leaf
	batch.Vectors[0] = v
	batch.RowCount = rowCount
	return loader.LoadTypedBatch([]schema.Type{sourceType}, 10, rowCount)
}

// newWordVector returns a vector with a NULL followed by word.
func newWordVector(word uint64) column.Vector {
	return column.Vector{Def: []uint8{0, 1}, Words: []uint64{word}}
}

// newTextVector returns a vector with a NULL followed by text.
func newTextVector(text string) column.Vector {
	v := column.Vector{Def: []uint8{0, 1}}
	v.AppendBytes([]byte(text))
	return v
}

func TestLoadTypedBatchConvertsScalars(t *testing.T) {
	tests := []struct {
		sourceType, targetType string
		vector                 column.Vector
		expected               string // The second row, or the start of the error.
	}{
		{"int", "bigint", newWordVector(300), "300"},
		{"int", "smallint", newWordVector(300), "300"},
		{"int", "decimal(5,1)", newWordVector(300), "300.0"},
		{"int", "tinyint", newWordVector(300), `input: line 11: column "a": "300" does not fit tinyint`},
		{"double", "string", newWordVector(math.Float64bits(1.234)), "1.234"},
		{"date", "timestamp", newWordVector(31), "1970-02-01 00:00:00"},
		{"string", "string", newTextVector(""), ""},
		{"string", "date", newTextVector("2025-01-31"), "2025-01-31"},
		{"binary", "string", newTextVector("é"), "é"},
		{"binary", "string", newTextVector("\xff"), `input: column "a": binary data that is not UTF-8`},
		{"int", "array<int>", newWordVector(1), `input: column "a": this file's int does not fit array<int>`},
		{"int", "array<int>", column.Vector{Def: []uint8{0, 0}}, null},
	}
	for _, test := range tests {
		t.Run(test.sourceType+" to "+test.targetType, func(t *testing.T) {
			loader := newLoader(newForcedPlan(t, test.targetType))
			err := loadVector(loader, mustParseType(t, test.sourceType), 2, test.vector)
			expectsError := strings.HasPrefix(test.expected, "input: ")
			if err == nil && !expectsError {
				assertRows(t, loader, null, test.expected)
			} else if !expectsError || !strings.HasPrefix(fmt.Sprint(err), test.expected) {
				t.Errorf("error %v, expected %q", err, test.expected)
			}
		})
	}
}

func TestLoadTypedBatchConvertsOnlyLocalTimestamps(t *testing.T) {
	for isUTC, expected := range map[bool]string{true: "1970-01-01 00:00:00.000001", false: "1969-12-31 23:00:00.000001"} {
		plan := newForcedPlan(t, "timestamp")
		plan.Rules.Timezone = time.FixedZone("", 3600)
		loader := newLoader(plan)
		v := newWordVector(1)
		v.IsUTC = isUTC
		if err := loadVector(loader, schema.Type{Kind: schema.Timestamp}, 2, v); err != nil {
			t.Fatal(err)
		}
		assertRows(t, loader, null, expected)
		if !loader.Root.ReserveField("a").Traits.HasAny(infer.SubMillisecond) {
			t.Errorf("UTC = %t: the statistics lack SubMillisecond", isUTC)
		}
	}
}

func TestLoadTypedBatchFillsMissingFieldsAndRejectsWholeRows(t *testing.T) {
	sourceType := mustParseType(t, "array<struct<x:int>>")
	node := new(infer.Node)
	node.DeclareType(sourceType)
	plan := newPlan(new(infer.Rules).ForceType(node, mustParseType(t, "array<struct<y:date,x:tinyint>>"), ""))
	plan.MaxRejects = 1
	loader := newLoader(plan)
	// The rows are [{x:1},NULL,{x:NULL}], [{x:2},{x:300}], [] and NULL.
	v := column.Vector{Def: []uint8{4, 2, 3, 4, 4, 1, 0}, Rep: []uint8{0, 1, 1, 0, 1, 0, 0}, Words: []uint64{1, 2, 300}}
	if err := loadVector(loader, sourceType, 4, v); err != nil {
		t.Fatal(err)
	}
	assertRows(t, loader, "[{y:<NULL>,x:1},<NULL>,{y:<NULL>,x:<NULL>}]", "[]", null)
	if len(loader.Rejects) != 1 || string(loader.Rejects[0].Raw) != "row 11" {
		t.Errorf("rejects %v, expected row 11", loader.Rejects)
	}
	if count := loader.Root.ReserveField("a").CellCount; count != 2 {
		t.Errorf("%d rows are not NULL, expected 2", count)
	}
}
