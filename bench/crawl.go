package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

//go:embed crawl.py
var crawlScript string

const (
	crawlFileCount  = 2000
	crawlURL        = "s3://lake/bench/crawl/"
	minCrawlSpeedup = 2
)

// benchmarkCrawl uploads Parquet files to the stack's S3, and alternately times pyarrow reading their footers and a
// crawl without saved state. It prints the median times to report as a Markdown table.
func (c config) benchmarkCrawl(ctx context.Context, report io.Writer) error {
	tempDirectory, err := os.MkdirTemp("", "s3hive-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDirectory)
	dataDirectory := filepath.Join(tempDirectory, "files")
	if _, err := c.runPython(ctx, crawlScript, "write", dataDirectory, strconv.Itoa(crawlFileCount)); err != nil {
		return err
	}
	if err := c.runS5cmd(ctx, "--numworkers", "16", "cp", dataDirectory+"/", crawlURL); err != nil {
		return err
	}
	s3hiveSeconds := make([]float64, c.runCount)
	pyarrowSeconds := make([]float64, c.runCount)
	for i := range c.runCount {
		stdout, err := c.runPython(ctx, crawlScript, "read", crawlURL)
		if err != nil {
			return err
		}
		var rowCount int64
		if _, err := fmt.Sscan(stdout, &pyarrowSeconds[i], &rowCount); err != nil {
			return err
		}
		s3hiveSeconds[i], err = c.timeCrawl(ctx, filepath.Join(tempDirectory, "state"+strconv.Itoa(i)), rowCount)
		if err != nil {
			return err
		}
	}
	s3hiveMedian := computeMedian(s3hiveSeconds)
	pyarrowMedian := computeMedian(pyarrowSeconds)
	speedup := pyarrowMedian / s3hiveMedian
	printHeader(report, "Seconds", "Runs", "`s3hive crawl`", "pyarrow, 16 threads", "pyarrow / s3hive", "Goal")
	printRow(report, "2,000 Parquet files on S3", strconv.Itoa(c.runCount),
		formatSeconds(s3hiveMedian), formatSeconds(pyarrowMedian),
		formatRatio(speedup, speedup < minCrawlSpeedup), fmt.Sprintf("%dx", minCrawlSpeedup))
	return nil
}

// timeCrawl returns the seconds that one whole "s3hive crawl" process takes. It returns an error unless the crawl
// read every footer and found one table with expectedRowCount rows.
func (c config) timeCrawl(ctx context.Context, stateDirectory string, expectedRowCount int64) (float64, error) {
	args := []string{"crawl", crawlURL, "--database", "bench", "--state", stateDirectory, "--output", "json"}
	start := time.Now()
	stdout, err := runCommand(exec.CommandContext(ctx, c.s3hivePath, args...))
	if err != nil {
		return 0, err
	}
	seconds := time.Since(start).Seconds()
	var result struct {
		Read   int
		Tables []struct{ Rows int64 }
	}
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		return 0, err
	}
	if result.Read != crawlFileCount || len(result.Tables) != 1 || result.Tables[0].Rows != expectedRowCount {
		return 0, fmt.Errorf("the crawl returned %+v, expected %d files and one table with %d rows",
			result, crawlFileCount, expectedRowCount)
	}
	return seconds, nil
}
