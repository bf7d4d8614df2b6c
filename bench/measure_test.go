package main

import (
	"strings"
	"testing"
)

func TestComputeMedian(t *testing.T) {
	for _, test := range []struct {
		values   []float64
		expected float64
	}{
		{[]float64{7}, 7},
		{[]float64{9, 1, 2}, 2},
		{[]float64{9, 4, 1, 2}, 3},
	} {
		if actual := computeMedian(test.values); actual != test.expected {
			t.Errorf("the median of %v is %g, expected %g", test.values, actual, test.expected)
		}
	}
}

func TestRunCountDependsOnWorkload(t *testing.T) {
	c := config{runCount: 3, largeRunCount: 2}
	for name, expected := range map[string]int{"mixed": 3, "mixed-large": 2, "small": 60, "mixed-cores": 15} {
		selected, err := selectWorkloads(name)
		if err != nil {
			t.Fatal(err)
		}
		if actual := c.getRunCount(selected[0]); actual != expected {
			t.Errorf("%s runs %d times, expected %d", name, actual, expected)
		}
	}
}

func TestPythonScriptsDefineTheFunctionsOfEveryWorkload(t *testing.T) {
	for _, w := range workloads {
		format := w.input.format
		if format != "" && format != "xlsx" && !strings.Contains(inputsScript, "def write_"+format+"(") {
			t.Errorf("%s: inputs.py does not define write_%s", w.name, format)
		}
		for _, p := range w.peers {
			if p != fastexcel && p != duckDBCLI && !strings.Contains(peersScript, "def read_"+p.method+"(") {
				t.Errorf("%s: peers.py does not define read_%s", w.name, p.method)
			}
		}
	}
}
