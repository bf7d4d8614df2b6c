package main

import (
	"cmp"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"html"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

//go:embed page.md
var pageTemplate string

// peerTools are the peers' columns in the report.
var peerTools = []string{"DuckDB", "Polars", "pyarrow"}

// writeReport fills in page.md and prints it to stdout. With -page, it also writes it and its chart to docs.
// crawlTable and structsTable are Markdown, and are empty if those benchmarks did not run.
func (c config) writeReport(results []workloadResult, peerVersions, crawlTable, structsTable string) error {
	renderResults := func(write func(io.Writer, []workloadResult)) string {
		var text strings.Builder
		write(&text, results)
		return text.String()
	}
	var flags []string
	flag.Visit(func(f *flag.Flag) {
		isPath := f.Name == "s3hive" || f.Name == "python" || f.Name == "cache"
		if !isPath {
			flags = append(flags, "-"+f.Name+"="+f.Value.String())
		}
	})
	page := strings.NewReplacer(
		"{{flags}}", strings.Join(flags, " "),
		"{{versions}}", peerVersions,
		"{{machine}}", describeMachine(),
		"{{size}}", fmt.Sprint(c.sizeMB),
		"{{seed}}", fmt.Sprint(c.seed),
		"{{peers}}", renderResults(printPeerTable),
		"{{baselines}}", renderResults(printBaselineTable),
		"{{files}}", renderResults(printFileTable),
		"{{crawl}}", crawlTable,
		"{{structs}}", structsTable,
	).Replace(pageTemplate)
	fmt.Print(page)
	if !c.writesPage {
		return nil
	}
	pageErr := os.WriteFile("docs/performance.md", []byte(page), 0o644)
	chartErr := os.WriteFile("docs/performance.svg", []byte(renderResults(printChart)), 0o644)
	return errors.Join(pageErr, chartErr)
}

// computeSpeedup returns the median time of the fastest competitor divided by that of s3hive.
func (r workloadResult) computeSpeedup() float64 {
	return findFastest(r.competitors).medianSeconds / r.s3hive.medianSeconds
}

// formatSpeedup formats the speedup, and marks it if it is below the workload's goal.
func (r workloadResult) formatSpeedup() string {
	speedup := r.computeSpeedup()
	return formatRatio(speedup, speedup < r.minSpeedup)
}

// formatRatio formats ratio as in "2.50x". If missesGoal is set, the text is bold and ends in ", short".
func formatRatio(ratio float64, missesGoal bool) string {
	if missesGoal {
		return fmt.Sprintf("**%.2fx, short**", ratio)
	}
	return fmt.Sprintf("%.2fx", ratio)
}

// formatSeconds formats seconds with three significant digits.
func formatSeconds(seconds float64) string { return fmt.Sprintf("%.3g", seconds) }

// printPeerTable prints a Markdown table of the times of the workloads that have peers, and then the geometric mean
// of the speedups of the core workloads.
func printPeerTable(w io.Writer, results []workloadResult) {
	printHeader(w, slices.Concat(
		[]string{"Seconds", "Runs", "s3hive"}, peerTools, []string{"Fastest peer / s3hive", "Goal", "Peak MB"})...)
	var logSum float64
	var coreCount int
	for _, r := range results {
		if r.peers == nil {
			continue
		}
		if r.isCore {
			logSum += math.Log(r.computeSpeedup())
			coreCount++
		}
		cells := []string{r.title, strconv.Itoa(r.runCount), formatSeconds(r.s3hive.medianSeconds)}
		for _, tool := range peerTools {
			cells = append(cells, formatToolSeconds(r.competitors, tool))
		}
		goal := "-"
		if r.minSpeedup != 0 {
			goal = fmt.Sprintf("%gx", r.minSpeedup)
		}
		peakMB := fmt.Sprintf("%.0f", float64(r.s3hive.peakRSS)/megabyte)
		printRow(w, append(cells, r.formatSpeedup(), goal, peakMB)...)
	}
	if coreCount > 0 {
		geometricMean := math.Exp(logSum / float64(coreCount))
		fmt.Fprintf(w, "\nThe geometric mean of the four shapes is %.2fx; the goal is 2.5x.\n", geometricMean)
	}
}

// formatToolSeconds formats the lowest median time among the summaries of tool, or returns "-" if it has none.
func formatToolSeconds(summaries []runSummary, tool string) string {
	matching := slices.DeleteFunc(slices.Clone(summaries), func(s runSummary) bool { return s.tool != tool })
	if len(matching) == 0 {
		return "-"
	}
	return formatSeconds(findFastest(matching).medianSeconds)
}

// printBaselineTable prints a Markdown table of the workloads without peers, which compare two variants of s3hive.
func printBaselineTable(w io.Writer, results []workloadResult) {
	printHeader(w, "Seconds", "Runs", "This", "The other", "The other / this", "Goal")
	for _, r := range results {
		if r.peers != nil {
			continue
		}
		printRow(w, r.title, strconv.Itoa(r.runCount),
			formatSeconds(r.s3hive.medianSeconds), formatSeconds(r.competitors[0].medianSeconds),
			r.formatSpeedup(), fmt.Sprintf("%.2fx", r.minSpeedup))
	}
}

// printFileTable prints a Markdown table that compares the size and scan time of s3hive's output with DuckDB's,
// for each core workload. DuckDB is the first peer of those workloads.
func printFileTable(w io.Writer, results []workloadResult) {
	const maxRatio = 1.1
	printHeader(w, "Files", "s3hive, MB", "DuckDB, MB", "Size / DuckDB's", "DuckDB's scan of ours / of its own")
	for _, r := range results {
		if !r.isCore {
			continue
		}
		s3hiveMB := float64(r.s3hive.outputSize) / megabyte
		duckDBMB := float64(r.competitors[0].outputSize) / megabyte
		sizeRatio := s3hiveMB / duckDBMB
		scanRatio := r.s3hive.scanSeconds / r.competitors[0].scanSeconds
		printRow(w, r.title, fmt.Sprintf("%.1f", s3hiveMB), fmt.Sprintf("%.1f", duckDBMB),
			formatRatio(sizeRatio, sizeRatio > maxRatio), formatRatio(scanRatio, scanRatio > maxRatio))
	}
}

// printChart prints an SVG bar chart of the speedups of the workloads that have peers and a goal above 1.
func printChart(w io.Writer, results []workloadResult) {
	const (
		maxSpeedup = 6 // Longer bars are clipped.

		// These are in pixels.
		labelWidth     = 330
		labelGap       = 8
		unitWidth      = 60 // the width of a speedup of 1
		valueWidth     = 60
		valueGap       = 6
		rowHeight      = 22
		rowPadding     = 4
		baselineOffset = 13 // from the top of a bar to the baseline of its text
	)
	results = slices.DeleteFunc(slices.Clone(results), func(r workloadResult) bool {
		return r.peers == nil || r.minSpeedup <= 1
	})
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"`,
		labelWidth+unitWidth*maxSpeedup+valueWidth, rowHeight*(len(results)+2))
	fmt.Fprintln(w, ` font-family="sans-serif" font-size="13">`)
	fmt.Fprint(w, `<rect width="100%" height="100%" fill="white"/>`)
	fmt.Fprintf(w, `<text x="%d" y="16">times as fast as the fastest peer, which is at the line</text>`+"\n", labelWidth)
	for i, r := range results {
		speedup := r.computeSpeedup()
		barTop := rowHeight*(i+1) + rowPadding
		barWidth := unitWidth * min(speedup, maxSpeedup)
		baseline := barTop + baselineOffset
		label := html.EscapeString(strings.ReplaceAll(r.title, "`", ""))
		fmt.Fprintf(w, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth-labelGap, baseline, label)
		fmt.Fprintf(w, `<rect x="%d" y="%d" width="%.0f" height="16" fill="#3572b0"/>`, labelWidth, barTop, barWidth)
		fmt.Fprintf(w, `<text x="%.0f" y="%d">%.1fx</text>`+"\n", labelWidth+barWidth+valueGap, baseline, speedup)
	}
	fmt.Fprintf(w, `<path d="M%d %d v%d" stroke="black"/></svg>`+"\n",
		labelWidth+unitWidth, rowHeight, rowHeight*len(results)+rowPadding)
}

// findFastest returns the summary with the lowest median time. summaries must not be empty.
func findFastest(summaries []runSummary) runSummary {
	return slices.MinFunc(summaries, func(a, b runSummary) int { return cmp.Compare(a.medianSeconds, b.medianSeconds) })
}

// printHeader prints the header of a Markdown table in which all columns but the first are right-aligned.
func printHeader(w io.Writer, titles ...string) {
	printRow(w, titles...)
	fmt.Fprintf(w, "|---|%s\n", strings.Repeat("--:|", len(titles)-1))
}

// printRow prints one row of a Markdown table.
func printRow(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

// describeMachine returns the core count and the platform, and the CPU model if /proc/cpuinfo has one.
func describeMachine() string {
	text := fmt.Sprintf("%d cores, %s/%s", runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH)
	cpuInfo, _ := os.ReadFile("/proc/cpuinfo")
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpuInfo); model != nil {
		text += ", " + string(model[1])
	}
	return text
}
