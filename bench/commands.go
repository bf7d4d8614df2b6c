package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/s3hive/s3hive/internal/lambdatest"
)

var (
	//go:embed peers.py
	peersScript string
	//go:embed compare_outputs.py
	compareScript string
	//go:embed excel.py
	excelScript string
)

const (
	// inputPlaceholder is the argument that buildCommand replaces with the input.
	inputPlaceholder = "{}"
	outputURL        = "s3://lake/bench/output/"
)

// buildCommand returns the command that runs program on input. It replaces inputPlaceholder in args with input,
// or, if the workload's transport is a pipe, with "-" and pipes the file to the program's stdin.
func (w workload) buildCommand(ctx context.Context, input, program string, args ...string) *exec.Cmd {
	inputIndex := slices.Index(args, inputPlaceholder)
	if w.transport != transportPipe {
		args[inputIndex] = input
		return exec.CommandContext(ctx, program, args...)
	}
	args[inputIndex] = "-"
	return exec.CommandContext(ctx, "sh", append([]string{"-c", `cat "$0" | "$@"`, input, program}, args...)...)
}

// runS5cmd runs s5cmd against the stack's S3. It sends nothing unless the stack's environment variables are set.
func (c config) runS5cmd(ctx context.Context, args ...string) error {
	if os.Getenv("STACK_TRINO_URL") == "" {
		return errors.New(`the stack's environment variable STACK_TRINO_URL is not set: run "make bench"`)
	}
	_, err := runCommand(exec.CommandContext(ctx, c.getProgramPath("py", "s5cmd"), args...))
	return err
}

// uploadInput copies the file at path to the stack's bucket, and returns its URL.
func (c config) uploadInput(ctx context.Context, path string) (string, error) {
	url := "s3://lake/bench/" + filepath.Base(path)
	return url, c.runS5cmd(ctx, "cp", path, url)
}

// getProgramPath returns the path of a program in one of the stack's conda environments, which are siblings of the
// environment of -python.
func (c config) getProgramPath(environment, name string) string {
	return filepath.Join(c.pythonPath, "..", "..", "..", environment, "bin", name)
}

// runS3hive times one whole s3hive process. Output that goes to S3 or to stdout is moved to outputDirectory
// afterwards, which is not timed.
func (c config) runS3hive(
	ctx context.Context, w workload, v variant, input, outputDirectory string,
) (measurement, error) {
	location := outputDirectory
	if w.peerOptions.Output == outputS3 {
		location = outputURL
	}
	args := append([]string{"push", inputPlaceholder, "--table", "bench.t", "--location", location}, v.flags...)
	if w.peerOptions.Output == outputSchema {
		args = []string{"schema", inputPlaceholder, "--output", "json"}
	}
	program := c.s3hivePath
	if v.binarySuffix != "" {
		program += "-" + v.binarySuffix
	}
	if v.usesOneCore {
		args = append([]string{"-c", "0", program}, args...)
		program = "taskset"
	}
	m, stdout, err := measureCommand(w.buildCommand(ctx, input, program, args...))
	if err != nil {
		return m, err
	}
	switch w.peerOptions.Output {
	case outputS3:
		return m, c.runS5cmd(ctx, "mv", outputURL+"*", outputDirectory+"/")
	case outputSchema:
		if err := os.Mkdir(outputDirectory, 0o755); err != nil {
			return m, err
		}
		return m, os.WriteFile(filepath.Join(outputDirectory, "schema.json"), []byte(stdout), 0o644)
	}
	return m, nil
}

// measureCommand runs cmd, and returns its wall-clock time and peak RSS, and its trimmed stdout.
func measureCommand(cmd *exec.Cmd) (measurement, string, error) {
	// On Linux a child inherits its parent's peak RSS, so reset this process's peak if the kernel allows it.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	start := time.Now()
	stdout, err := runCommand(cmd)
	if err != nil {
		return measurement{}, "", err
	}
	m := measurement{
		seconds: time.Since(start).Seconds(),
		peakRSS: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss,
	}
	if runtime.GOOS != "darwin" {
		m.peakRSS *= 1024 // Only macOS reports bytes; the other systems report KiB.
	}
	return m, stdout, nil
}

// startLambda starts the Lambda binary. run times one invocation that pushes input, and stop ends the process.
func (c config) startLambda(input string) (run runFunc, stop func(), err error) {
	function, err := lambdatest.Start(c.s3hivePath + "-lambda")
	if err != nil {
		return nil, nil, err
	}
	run = func(outputDirectory string) (measurement, error) {
		const eventFormat = `{"args":["push",%q,"--table","bench.t","--location",%q]}`
		start := time.Now()
		_, err := function.Invoke(fmt.Sprintf(eventFormat, input, outputDirectory))
		return measurement{seconds: time.Since(start).Seconds()}, err
	}
	return run, function.Stop, nil
}

// runPeer times one run of p. Except for the DuckDB CLI, it starts a new Python process, which measures the time
// itself in order to exclude interpreter startup and imports. If the output goes to S3, the upload time is added.
func (c config) runPeer(ctx context.Context, p peer, w workload, input, outputDirectory string) (measurement, error) {
	if p == duckDBCLI {
		return c.runDuckDBCLI(ctx, input, outputDirectory)
	}
	python := c.pythonPath
	script := peersScript
	if p == fastexcel {
		python = c.getProgramPath("excel", "python")
		script = excelScript
	}
	options, err := json.Marshal(w.peerOptions)
	if err != nil {
		return measurement{}, err
	}
	args := []string{"-c", script, p.method, inputPlaceholder, outputDirectory, string(options)}
	stdout, err := runCommand(w.buildCommand(ctx, input, python, args...))
	if err != nil {
		return measurement{}, err
	}
	seconds, err := strconv.ParseFloat(stdout, 64)
	if err != nil || w.peerOptions.Output != outputS3 {
		return measurement{seconds: seconds}, err
	}
	start := time.Now()
	uploadErr := c.runS5cmd(ctx, "cp", outputDirectory+"/", outputURL)
	seconds += time.Since(start).Seconds()
	cleanupErr := c.runS5cmd(ctx, "rm", outputURL+"*")
	return measurement{seconds: seconds}, errors.Join(uploadErr, cleanupErr)
}

// runDuckDBCLI times one whole DuckDB process that converts input to a Parquet file in outputDirectory.
func (c config) runDuckDBCLI(ctx context.Context, input, outputDirectory string) (measurement, error) {
	if err := os.Mkdir(outputDirectory, 0o755); err != nil {
		return measurement{}, err
	}
	statement := fmt.Sprintf("COPY (FROM '%s') TO '%s/data.parquet'", input, outputDirectory)
	m, _, err := measureCommand(exec.CommandContext(ctx, c.getProgramPath("duckdb", "duckdb"), "-c", statement))
	return m, err
}

// compareOutputs returns an error unless the output of each runner contains the same rows as that of the first.
// It compares nothing if the workload's baseline reads a different input.
func (c config) compareOutputs(ctx context.Context, w workload, runners []*runner) error {
	if len(w.baselines) > 0 && w.baselines[0].input != nil {
		return nil
	}
	options, err := json.Marshal(w.peerOptions)
	if err != nil {
		return err
	}
	args := []string{string(options)}
	for _, r := range runners {
		args = append(args, r.outputDirectory)
	}
	_, err = c.runPython(ctx, compareScript, args...)
	return err
}

// timeScans returns the median seconds that DuckDB needs to read every value of the Parquet files in each directory.
func (c config) timeScans(ctx context.Context, firstDirectory, secondDirectory string) ([2]float64, error) {
	var seconds [2]float64
	stdout, err := c.runPython(ctx, peersScript, "scan", firstDirectory, secondDirectory)
	if err != nil {
		return seconds, err
	}
	_, err = fmt.Sscan(stdout, &seconds[0], &seconds[1])
	return seconds, err
}

// runPython runs the source code script with the interpreter of -python, and returns its trimmed stdout.
func (c config) runPython(ctx context.Context, script string, args ...string) (string, error) {
	return runCommand(exec.CommandContext(ctx, c.pythonPath, append([]string{"-c", script}, args...)...))
}

// runCommand runs cmd and returns its trimmed stdout, or an error that includes its stderr.
func runCommand(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd.Path, err, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}
