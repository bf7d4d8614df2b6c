package hive

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/beltran/gohive/hiveserver"

	"github.com/s3hive/s3hive/engine"
)

func TestFormatDouble(t *testing.T) {
	for expected, x := range map[string]float64{
		"0":                     0,
		"-1.5":                  -1.5,
		"0.000001":              1e-6,
		"1e-07":                 1e-7,
		"100000000000000000000": 1e20,
		"1e+21":                 1e21,
		"Infinity":              math.Inf(1),
		"-Infinity":             math.Inf(-1),
		"NaN":                   math.NaN(),
	} {
		if actual := formatDouble(x); actual != expected {
			t.Errorf("formatDouble(%v) = %q, expected %q", x, actual, expected)
		}
	}
}

func TestTransposeColumns(t *testing.T) {
	columns := []*hiveserver.TColumn{
		{I64Val: &hiveserver.TI64Column{Values: []int64{-7, 0}, Nulls: []byte{0b10}}},
		{StringVal: &hiveserver.TStringColumn{Values: []string{"", ""}, Nulls: []byte{0b01}}},
		{BoolVal: &hiveserver.TBoolColumn{Values: []bool{true, false}}},
		{BinaryVal: &hiveserver.TBinaryColumn{Values: [][]byte{{0xff}, []byte("abc")}}},
	}
	expected := [][]*string{{new("-7"), nil, new("true"), new("/w==")}, {nil, new(""), new("false"), new("YWJj")}}
	actual, err := transposeColumns(columns)
	if err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("transposeColumns returned %v, %v", actual, err)
	}
	columns[2].BoolVal.Values = []bool{true}
	if _, err := transposeColumns(columns); err == nil {
		t.Error("transposeColumns accepted columns of different lengths")
	}
}

func TestStatementErrorOmitsStackTrace(t *testing.T) {
	message := "org.apache.hive.service.cli.HiveSQLException: no such\n  table\n\tat org.Example.run(Example.java:1)"
	expected := engine.Error{Code: "42S02", Message: "no such table"}
	actual, ok := errors.AsType[*engine.Error](newStatementError("42S02", message))
	if !ok || *actual != expected {
		t.Errorf("the error is %#v, expected %#v", actual, expected)
	}
}
