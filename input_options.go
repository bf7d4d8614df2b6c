package s3hive

import (
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/source"
)

// InputOptions say how the inputs are read. The zero value infers everything and uses every CPU.
type InputOptions struct {
	convert.ReadOptions
	// Rejects is a local file to which invalid rows are added, as JSON Lines. With it, MaxRejects is 10,000 unless it is set.
	Rejects string
	// TempDir holds spooled streams, and each data file until it is uploaded. Empty means the
	// system's, or a hidden directory beside a local output.
	TempDir string
	// Workers is the number of ranges of the input that are converted at once. Zero means one for each CPU.
	Workers int
	// Progress, if set, is called as the work advances, from one goroutine at a time. It must not block.
	Progress func(Progress)
}

func (o InputOptions) toSourceOptions(progress *progressReporter) source.Options {
	return source.Options{
		ReadOptions:     o.ReadOptions,
		RejectsPath:     o.Rejects,
		TempDir:         o.TempDir,
		WorkerCount:     o.Workers,
		OnReadProgress:  progress.newStepCallback(Reading),
		OnWriteProgress: progress.newStepCallback(Converting),
	}
}
