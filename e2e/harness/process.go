//go:build e2e

package harness

import (
	"bytes"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BuildPushArgs returns the arguments of an s3hive command that pushes input to the table.
func (table Table) BuildPushArgs(input string, flags ...string) []string {
	return append([]string{"push", input}, table.prependTableFlags(flags)...)
}

// BuildArgs returns the arguments of the s3hive command called name, for the table and with no input.
func (table Table) BuildArgs(name string, flags ...string) []string {
	return append([]string{name}, table.prependTableFlags(flags)...)
}

// prependTableFlags returns --table and --location for the table, followed by flags.
func (table Table) prependTableFlags(flags []string) []string {
	return append([]string{"--table", table.String(), "--location", table.GetLocation()}, flags...)
}

// Run runs s3hive, which must succeed, and returns its stdout.
func Run(t *testing.T, args ...string) string {
	t.Helper()
	return Start(t, nil, args...).Wait(0).Stdout
}

// RunLibraryProgram runs the program in e2e/library, which is another module, and returns its stdout.
func RunLibraryProgram(t *testing.T, args ...string) string {
	t.Helper()
	requireStackEnv(t, "STACK_POSTGRES_URL")
	return runProgram(t, "go", append([]string{"-C", getRepositoryPath("e2e/library"), "run", "."}, args...)...)
}

// Process is a running s3hive, with a temp directory of its own.
type Process struct {
	t              *testing.T
	cmd            *exec.Cmd
	tempDir        string
	stdout, stderr bytes.Buffer
	done           chan struct{}
}

// ProcessResult contains the output and the memory usage of a process that has exited.
type ProcessResult struct {
	Stdout, Stderr string
	// PeakRSS is in bytes. It is never less than the test's own memory at the start of the process.
	PeakRSS int64
}

// Start starts bin/s3hive with the stack's environment variables, overridden by the NAME=value entries of env.
func Start(t *testing.T, env []string, args ...string) *Process {
	t.Helper()
	requireStackEnv(t, "AWS_ENDPOINT_URL")
	p := &Process{t: t, tempDir: t.TempDir(), done: make(chan struct{})}
	p.cmd = exec.CommandContext(t.Context(), getRepositoryPath("bin/s3hive"), args...)
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "S3HIVE_") })
	p.cmd.Env = slices.Concat(inherited, []string{"TMPDIR=" + p.tempDir}, env)
	p.cmd.Dir = t.TempDir()
	p.cmd.Stdout = &p.stdout
	p.cmd.Stderr = &p.stderr

	// On Linux a child inherits its parent's peak RSS, so reset this process's peak if the kernel allows it.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)

	requireNoError(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // Wait reads the exit code from ProcessState
		close(p.done)
	}()
	t.Cleanup(func() { <-p.done })
	return p
}

// Wait waits until the process exits. It fails the test unless the exit code is exitCode and no temp file remains.
func (p *Process) Wait(exitCode int) ProcessResult {
	p.t.Helper()
	<-p.done
	if state := p.cmd.ProcessState; state.ExitCode() != exitCode {
		p.t.Fatalf("%s: %s, expected exit status %d\n%s", p.cmd, state, exitCode, &p.stderr)
	}
	if tempFiles := p.ListTempFiles(); len(tempFiles) > 0 {
		p.t.Errorf("%s left temp files: %v", p.cmd, tempFiles)
	}
	peakKiB := p.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return ProcessResult{Stdout: p.stdout.String(), Stderr: p.stderr.String(), PeakRSS: peakKiB * 1024}
}

// ListTempFiles lists the process's temp directory.
func (p *Process) ListTempFiles() []os.DirEntry {
	p.t.Helper()
	entries, err := os.ReadDir(p.tempDir)
	requireNoError(p.t, err)
	return entries
}

// SignalWhen polls condition until it returns true, and then sends signal. The test fails if the process exits first.
func (p *Process) SignalWhen(signal os.Signal, condition func() bool) {
	p.t.Helper()
	const pollInterval = 10 * time.Millisecond
	for !condition() {
		select {
		case <-p.done:
			p.t.Fatalf("%s exited before the condition for the signal was true: %s\n%s", p.cmd, p.cmd.ProcessState,
				&p.stderr)
		case <-time.After(pollInterval):
		}
	}
	requireNoError(p.t, p.cmd.Process.Signal(signal))
}

// KillAfter sends SIGKILL after delay, waits for the process, and reports whether a signal terminated it.
// A process that exits by itself must succeed.
func (p *Process) KillAfter(delay time.Duration) bool {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(delay):
		_ = p.cmd.Process.Kill() // The process may have just exited.
		<-p.done
	}
	if p.cmd.ProcessState.Exited() {
		p.Wait(0)
		return false
	}
	return true
}
