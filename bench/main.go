// Command bench times the whole s3hive process and the peer tools DuckDB, Polars and pyarrow, checks that their
// outputs contain the same rows, and prints Markdown tables. Run it with "make bench"; page.md describes the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
)

// megabyte is the unit of every size that bench reads or prints.
const megabyte = 1e6

// config contains the values of the command-line flags.
type config struct {
	s3hivePath      string
	pythonPath      string
	cacheDirectory  string
	workloadNames   string // comma-separated
	sizeMB          float64
	seed            uint64
	runCount        int
	largeRunCount   int
	includesCrawl   bool
	includesStructs bool
	writesPage      bool
}

func main() {
	c := parseFlags()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := runBenchmark(ctx, c)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags() config {
	var c config
	flag.StringVar(&c.s3hivePath, "s3hive", "bin/s3hive", "the binary to time")
	flag.StringVar(&c.pythonPath, "python", "python3", "a Python with duckdb, polars and pyarrow")
	flag.StringVar(&c.cacheDirectory, "cache", "",
		"directory for generated inputs and for outputs (default: s3hive-bench in the user's cache directory)")
	flag.StringVar(&c.workloadNames, "rows", strings.Join(listWorkloadNames(), ","), "the workloads to time")
	flag.Float64Var(&c.sizeMB, "size", 150, "size of each input in MB")
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the inputs")
	flag.IntVar(&c.runCount, "runs", 5, "runs of each tool; the median is reported")
	flag.BoolVar(&c.includesCrawl, "crawl", false, "also time a crawl of Parquet files on S3")
	flag.BoolVar(&c.includesStructs, "structs", false, "also time a push of structs from Go")
	flag.IntVar(&c.largeRunCount, "large-runs", 0, "runs on inputs of ten times the size (default: as -runs)")
	flag.BoolVar(&c.writesPage, "page", false, "write docs/performance.md and its chart")
	flag.Parse()
	return c
}

// runBenchmark measures everything that c selects, and then writes the report. It stops at the first error.
func runBenchmark(ctx context.Context, c config) error {
	if c.runCount < 1 || c.sizeMB <= 0 {
		return fmt.Errorf("-runs %d, -size %g: both must be positive", c.runCount, c.sizeMB)
	}
	selected, err := selectWorkloads(c.workloadNames)
	if err != nil {
		return err
	}
	if c.cacheDirectory == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return err
		}
		c.cacheDirectory = filepath.Join(userCache, "s3hive-bench")
	}
	if err := os.MkdirAll(c.cacheDirectory, 0o755); err != nil {
		return err
	}
	peerVersions, err := c.runPython(ctx, peersScript, "versions")
	if err != nil {
		return err
	}
	var results []workloadResult
	for _, w := range selected {
		result, err := c.measureWorkload(ctx, w)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		results = append(results, result)
	}
	var crawlTable, structsTable strings.Builder
	if c.includesCrawl {
		if err := c.benchmarkCrawl(ctx, &crawlTable); err != nil {
			return err
		}
	}
	if c.includesStructs {
		if err := c.benchmarkStructs(ctx, &structsTable); err != nil {
			return err
		}
	}
	return c.writeReport(results, peerVersions, crawlTable.String(), structsTable.String())
}
