package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// workloadResult contains the measurements of one workload.
type workloadResult struct {
	workload
	runCount    int
	s3hive      runSummary
	competitors []runSummary // one for each peer, then one for each baseline
}

// runSummary aggregates the runs of one runner.
type runSummary struct {
	tool          string
	medianSeconds float64
	peakRSS       int64   // the maximum of all runs, in bytes
	outputSize    int64   // in bytes
	scanSeconds   float64 // the time that DuckDB needs to read the output; set only for core workloads
}

// measurement is the result of one run of one tool.
type measurement struct {
	seconds float64
	peakRSS int64 // in bytes; reported for s3hive only
}

// runFunc runs a tool once. The tool's output goes to outputDirectory, which must not exist.
type runFunc func(outputDirectory string) (measurement, error)

// runner runs one variant of s3hive or one peer, and collects the measurements.
type runner struct {
	tool            string
	outputDirectory string // contains the output of the last run
	run             runFunc
	stop            func() // stops the runner's background process; nil if it has none
	measurements    []measurement
}

// measureWorkload times all runners of w, and checks that their outputs contain the same rows. The runners alternate,
// so that a temporary slowdown of the machine affects all of them. Progress goes to stderr.
func (c config) measureWorkload(ctx context.Context, w workload) (workloadResult, error) {
	tempDirectory, err := os.MkdirTemp(c.cacheDirectory, "output-")
	if err != nil {
		return workloadResult{}, err
	}
	defer os.RemoveAll(tempDirectory)
	runners, err := c.createRunners(ctx, w, tempDirectory)
	if err != nil {
		return workloadResult{}, err
	}
	defer stopRunners(runners)

	runCount := c.getRunCount(w)
	for runIndex := range runCount {
		fmt.Fprintf(os.Stderr, "%s %d/%d:", w.name, runIndex+1, runCount)
		for _, r := range runners {
			if err := r.measureRun(); err != nil {
				return workloadResult{}, err
			}
			fmt.Fprintf(os.Stderr, " %s %.3f", filepath.Base(r.outputDirectory), r.measurements[runIndex].seconds)
		}
		fmt.Fprintln(os.Stderr)
	}
	if err := c.compareOutputs(ctx, w, runners); err != nil {
		return workloadResult{}, fmt.Errorf("comparing the outputs: %w", err)
	}

	summaries := make([]runSummary, len(runners))
	for i, r := range runners {
		summaries[i], err = r.summarizeRuns()
		if err != nil {
			return workloadResult{}, err
		}
	}
	if w.isCore {
		scanSeconds, err := c.timeScans(ctx, runners[0].outputDirectory, runners[1].outputDirectory)
		if err != nil {
			return workloadResult{}, err
		}
		for i, seconds := range scanSeconds {
			summaries[i].scanSeconds = seconds
		}
	}
	return workloadResult{workload: w, runCount: runCount, s3hive: summaries[0], competitors: summaries[1:]}, nil
}

// getRunCount returns how many times each runner of w runs: -runs, adjusted for large inputs and noisy workloads.
func (c config) getRunCount(w workload) int {
	const (
		smallInputFactor = 20 // A run takes only milliseconds.
		baselineFactor   = 5  // The margin of a goal against a baseline is smaller than the noise of five runs.
	)
	switch {
	case w.input.sizeFactor > 1:
		return cmp.Or(c.largeRunCount, c.runCount)
	case w.input == smallInput:
		return smallInputFactor * c.runCount
	case len(w.peers) == 0:
		return baselineFactor * c.runCount
	}
	return c.runCount
}

// createRunners prepares the inputs of w and returns its runners: s3hive, then the peers, then the baselines.
// Their output directories are in tempDirectory. On success, the caller must call stopRunners.
func (c config) createRunners(ctx context.Context, w workload, tempDirectory string) ([]*runner, error) {
	var s3hiveRunners []*runner
	var peerInput string
	for i, v := range append([]variant{w.variant}, w.baselines...) {
		input, err := c.prepareInput(ctx, *cmp.Or(v.input, &w.input))
		if err == nil && w.transport == transportS3 {
			input, err = c.uploadInput(ctx, input)
		}
		r := &runner{
			tool:            cmp.Or(v.title, "s3hive"),
			outputDirectory: filepath.Join(tempDirectory, "s3hive"+strconv.Itoa(i)),
			run: func(directory string) (measurement, error) {
				return c.runS3hive(ctx, w, v, input, directory)
			},
		}
		if err == nil && v.binarySuffix == "lambda" {
			r.run, r.stop, err = c.startLambda(input)
		}
		if err != nil {
			stopRunners(s3hiveRunners)
			return nil, err
		}
		if i == 0 {
			peerInput = input
		}
		s3hiveRunners = append(s3hiveRunners, r)
	}
	var peerRunners []*runner
	for _, p := range w.peers {
		peerRunners = append(peerRunners, &runner{
			tool:            p.tool,
			outputDirectory: filepath.Join(tempDirectory, p.method),
			run: func(directory string) (measurement, error) {
				return c.runPeer(ctx, p, w, peerInput, directory)
			},
		})
	}
	return slices.Insert(s3hiveRunners, 1, peerRunners...), nil
}

func stopRunners(runners []*runner) {
	for _, r := range runners {
		if r.stop != nil {
			r.stop()
		}
	}
}

// measureRun deletes the previous output, runs the tool once, and records the measurement.
func (r *runner) measureRun() error {
	if err := os.RemoveAll(r.outputDirectory); err != nil {
		return err
	}
	m, err := r.run(r.outputDirectory)
	if err != nil {
		return err
	}
	r.measurements = append(r.measurements, m)
	return nil
}

// summarizeRuns returns the median time and the maximum peak RSS of the runs, and the size of the last output.
func (r *runner) summarizeRuns() (runSummary, error) {
	summary := runSummary{tool: r.tool}
	var seconds []float64
	for _, m := range r.measurements {
		seconds = append(seconds, m.seconds)
		summary.peakRSS = max(summary.peakRSS, m.peakRSS)
	}
	summary.medianSeconds = computeMedian(seconds)

	err := filepath.WalkDir(r.outputDirectory, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		summary.outputSize += info.Size()
		return nil
	})
	return summary, err
}

// computeMedian returns the middle value, or the mean of the two middle values. values must not be empty.
func computeMedian(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
