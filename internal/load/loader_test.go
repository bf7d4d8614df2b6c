package load_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

var inferredBigInt = infer.ParseSpec{Type: schema.Type{Kind: schema.BigInt}}

func TestValueOutsideInferredTypeInvalidatesPlan(t *testing.T) {
	for cell, expected := range map[string]string{"3": "bigint", "NA": "bigint", "3.0": "double", "03": "string"} {
		plan := newPlan(inferredBigInt)
		loader := newLoader(plan)
		mustLoadRows(t, loader, "1", "2", cell, "4")
		node := loader.Root.ReserveField("a")
		actual := plan.Rules.InferSpec(node, "").Type.String()
		if actual != expected || loader.IsPlanInvalid() != (expected != "bigint") || node.CellCount != 4 {
			t.Errorf("%q gives %s from %d cells with IsPlanInvalid = %t, expected %s",
				cell, actual, node.CellCount, loader.IsPlanInvalid(), expected)
		}
	}
}

func TestSetSourceMapsColumnsAndConstants(t *testing.T) {
	plan := newForcedPlan(t, "int", "string", "date", "int", "int")
	plan.OptionalKeys = []string{"optional"}
	loader := newLoader(plan)
	constants := []load.Constant{{Key: "c", Value: new("2025-01-31")}, {Key: "d"}}
	loader.SetSource("input", []string{"b", "excluded", "a", "optional"}, constants)
	mustLoadRows(t, loader, "x;?;1;", "y;?;2;z")

	suffix := ";2025-01-31;" + null + ";" + null
	assertRows(t, loader, "1;x"+suffix, "2;y"+suffix)
	if count := loader.Root.ReserveField("optional").CellCount; count != 1 {
		t.Errorf("the optional column has %d cells, expected 1", count)
	}
}

func TestShouldOmitSkipsRowsBeforeConversion(t *testing.T) {
	loader := newLoader(newForcedPlan(t, "int"))
	loader.ShouldOmit = func(line int64) bool { return line == 2 }
	mustLoadRows(t, loader, "1", "x", "3")
	assertRows(t, loader, "1", "3")
}

func TestRejectedRowLeavesNoTrace(t *testing.T) {
	forcedInt := infer.ParseSpec{Type: schema.Type{Kind: schema.Int}, Forced: true}
	plan := newPlan(inferredBigInt, forcedInt, forcedInt)
	plan.MaxRejects = 2
	loader := newLoader(plan)
	mustLoadRows(t, loader, "1;1;1")
	mustLoadRows(t, loader, "2;2;z", "text;x;y", "4;4;4")

	assertRows(t, loader, "1;1;1", "4;4;4")
	if node := loader.Root.ReserveField("a"); loader.IsPlanInvalid() || node.IsMixed() || node.CellCount != 2 {
		t.Errorf("IsPlanInvalid = %t, and the statistics are %+v", loader.IsPlanInvalid(), node.TypeStatistics)
	}
	var actual []string
	for _, reject := range loader.Rejects {
		actual = append(actual, fmt.Sprintf("%s: %v", reject.Raw, reject.Err))
	}
	expected := []string{
		`2;2;z: input: line 1: column "c": "z" does not fit int unchanged`,
		`text;x;y: input: line 2: column "b": "x" does not fit int unchanged`,
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("rejects %q, expected %q", actual, expected)
	}
	if err := loadRows(loader, "5;x;5"); !strings.Contains(fmt.Sprint(err), "more than 2 invalid rows") {
		t.Errorf("a third invalid row gives the error %v", err)
	}
}

func TestMismatchWithInheritedTypeIsConflict(t *testing.T) {
	plan := newPlan(infer.ParseSpec{Type: schema.Type{Kind: schema.Int}, Forced: true, Inherited: true})
	plan.MaxRejects = 10
	err := loadRows(newLoader(plan), "1", "007")
	if !errors.Is(err, fault.ErrConflict) || strings.Contains(fault.Hint(err), "--rejects") {
		t.Errorf("error %v with the hint %q, expected a conflict without --rejects", err, fault.Hint(err))
	}

	plan.AllowMismatch = true
	loader := newLoader(plan)
	mustLoadRows(t, loader, "1", "1.5", "x")
	if example := loader.Root.ReserveField("a").FindExample(infer.TypeMismatch); example.Value != "1.5" {
		t.Errorf("the first mismatch is %+v, expected 1.5", example)
	}
}

func TestSummaryMergeOffsetsLineNumbers(t *testing.T) {
	plan := newForcedPlan(t, "int")
	plan.MaxRejects = 1
	total := load.Summary{Root: new(infer.Node)}
	mergeSplit := func(lineOffset int64) error {
		loader := newLoader(plan)
		mustLoadRows(t, loader, "1", "x")
		loader.SkipEmptyRow(3)
		loader.SkipEmptyRow(4)
		return total.Merge(&loader.Summary, lineOffset, plan.MaxRejects)
	}
	if err := mergeSplit(10); err != nil {
		t.Fatal(err)
	}
	if err := mergeSplit(20); !strings.HasPrefix(fmt.Sprint(err), "input: line 22: ") {
		t.Errorf("error %v, expected one on line 22", err)
	}
	if total.Rejects[0].Err.Line != 12 || total.FirstEmptyRow.Line != 13 || total.EmptyRowCount != 4 {
		t.Errorf("summary %+v, expected a reject on line 12 and 4 empty rows from line 13", total)
	}
}

func TestBatchIsFlushedAtMultiplesOf2048Rows(t *testing.T) {
	// 1 MB of input is 2621 rows, which rounds up to 4096.
	const rowCount, rowBytes = 10_000, 400
	plan := newForcedPlan(t, "int")
	var flushedCounts []int
	loader := &load.Loader{FlushBatch: func(batch *column.Batch, _ float64) {
		flushedCounts = append(flushedCounts, batch.RowCount)
	}}
	loader.BeginBatch(plan, new(atomic.Bool), rowCount*rowBytes)
	loader.SetSource("input", plan.Keys, nil)
	if limit := loader.GetRowLimit(); limit != math.MaxInt {
		t.Errorf("the first block is limited to %d rows", limit)
	}
	for remaining := rowCount; remaining > 0; {
		count := min(remaining, 300, loader.GetRowLimit())
		block := slices.Repeat(textBlock{"7"}, count)
		if err := loader.LoadBlock(block, loader.GetSourceFields(), count*rowBytes); err != nil {
			t.Fatal(err)
		}
		remaining -= count
	}
	if !slices.Equal(flushedCounts, []int{4096, 4096}) || loader.FlushedRowCount != 8192 || loader.Batch.RowCount != 1808 {
		t.Errorf("flushed %v, %d in total, and %d rows remain", flushedCounts, loader.FlushedRowCount, loader.Batch.RowCount)
	}
}

func TestIsProvenUTF8(t *testing.T) {
	for head, expected := range map[string]bool{
		"": false, "a,b\n": false, "a\né\n\xff": true, "a\n\xe9\né": false, "\ufeffa\xff": true,
	} {
		if actual := load.IsProvenUTF8([]byte(head)); actual != expected {
			t.Errorf("%q: actual %t, expected %t", head, actual, expected)
		}
	}
}

func TestFormatTypeFlagCleansFieldNames(t *testing.T) {
	columnType := schema.ArrayOf(schema.StructOf(schema.Field{Name: "User ID"}, schema.Field{Name: "user-id"}))
	const expected = "--type 'c=array<struct<user_id:string,user_id_2:string>>'"
	if actual := load.FormatTypeFlag("c", columnType); actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}
