// Command s3hive turns CSV, JSON, Excel and Parquet files into Hive tables in S3 or in a local directory.
// Run it with --help for the commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
	_ "time/tzdata" // for --timezone, on machines without a time zone database

	_ "github.com/s3hive/s3hive/internal/boot" // tunes the garbage collector
	"github.com/s3hive/s3hive/internal/cli"
)

// version is set by the linker: -ldflags "-X main.version=1.2.3".
var version string

// signalGracePeriod is the time after the first signal during which further signals are ignored. timeout(1) and
// process managers signal both the process and its group, which counts as one request.
const signalGracePeriod = time.Second

func main() {
	// A closed pipe must cause a write error, and not terminate the process during cleanup.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(cli.Run(newSignalContext(), version, os.Args[1:], os.Stdout, os.Stderr))
}

// newSignalContext returns a context that the first SIGINT, SIGTERM or SIGHUP cancels.
// After signalGracePeriod, another signal terminates the process without waiting for the cleanup.
func newSignalContext() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup(1) ignores SIGHUP.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, restoreSignals := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(signalGracePeriod, restoreSignals) })
	return ctx
}
