package main

import (
	"io"
	"strings"
	"testing"
)

var testResults = []workloadResult{
	{
		workload: workload{title: "row", peers: csvPeers, minSpeedup: 2, isCore: true},
		runCount: 5,
		s3hive:   runSummary{medianSeconds: 1, peakRSS: 9e7, outputSize: 6e6, scanSeconds: 1},
		competitors: []runSummary{
			{tool: "DuckDB", medianSeconds: 4, outputSize: 5e6, scanSeconds: 2},
			{tool: "Polars", medianSeconds: 3},
			{tool: "Polars", medianSeconds: 1.5},
		},
	},
	{
		workload:    workload{title: "cores", minSpeedup: 1.7},
		runCount:    25,
		s3hive:      runSummary{medianSeconds: 0.5},
		competitors: []runSummary{{tool: "one core", medianSeconds: 0.9}},
	},
}

func TestReportSections(t *testing.T) {
	for _, test := range []struct {
		name     string
		write    func(io.Writer, []workloadResult)
		expected string
	}{
		{
			"the peer table uses each tool's fastest method and marks a missed goal", printPeerTable,
			"| row | 5 | 1 | 4 | 1.5 | - | **1.50x, short** | 2x | 90 |\n\nThe geometric mean of the four shapes is 1.50x",
		},
		{"the baseline table", printBaselineTable, "--:|\n| cores | 25 | 0.5 | 0.9 | 1.80x | 1.70x |\n"},
		{"the file table", printFileTable, "--:|\n| row | 6.0 | 5.0 | **1.20x, short** | 0.50x |\n"},
		{"the chart", printChart, `<rect x="330" y="26" width="90" height="16"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			var actual strings.Builder
			test.write(&actual, testResults)
			if !strings.Contains(actual.String(), test.expected) {
				t.Errorf("the output is\n%s\nexpected it to contain\n%s", &actual, test.expected)
			}
		})
	}
}
