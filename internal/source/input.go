package source

import (
	"cmp"
	"context"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/upload"
)

// StoreOpener opens the store at location, for the caller to close.
type StoreOpener func(ctx context.Context, location upload.Location) (upload.Store, error)

// Spec says what to read: either Names, or the one source that OpenSource returns.
type Spec struct {
	// Names are files, directories, globs, pipes and s3:// URLs. "-" is standard input.
	Names []string
	// OpenSource returns a stream or typed rows, and the function that releases it, which may be nil.
	OpenSource func() (_ convert.Source, release func() error, err error)
}

// Options say how sources are read.
type Options struct {
	convert.ReadOptions
	// RejectsPath is the local file to which rejected rows are appended, or "".
	RejectsPath string
	TempDir     string
	WorkerCount int
	// FixedPartition holds "key=value" pairs. A k=v directory with one of these keys gives no column.
	FixedPartition []string
	// DryRun keeps the rejects file from being written.
	DryRun bool
	// OnReadProgress is called during a pass that writes no file, and OnWriteProgress during one that does.
	// Either may be nil.
	OnReadProgress  func(doneBytes, totalBytes int64)
	OnWriteProgress func(doneBytes, totalBytes int64)
}

// Input is the sources of a command, and the validated options for reading them.
type Input struct {
	Sources []*Source
	Options Options

	openStore StoreOpener
	// directories are those that are read whole, so that a rerun would also read a new file in them.
	directories []upload.Location
	// pathKeys are the names of the columns that k=v directories give.
	pathKeys []string
	closers  []func() error
}

// Resolve validates options and finds the sources of spec. It reads none of them. The caller closes the result.
func Resolve(ctx context.Context, openStore StoreOpener, spec Spec, options Options) (*Input, error) {
	if options.WorkerCount < 0 {
		return nil, fault.Usage("--workers is negative")
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if err := staging.ValidateTempDir(options.TempDir); err != nil {
		return nil, err
	}
	if options.RejectsPath != "" {
		options.MaxRejects = cmp.Or(options.MaxRejects, defaultMaxRejects)
	}
	input := &Input{Options: options, openStore: openStore}
	err := input.addSpec(ctx, spec)
	if err == nil {
		err = input.validateRejectsPath()
	}
	if err != nil {
		input.Close()
		return nil, err
	}
	input.addPathColumns()
	return input, nil
}

// ResolveName returns another input with the options of this one, for the path or URL name. The caller closes it.
func (in *Input) ResolveName(ctx context.Context, name string) (*Input, error) {
	other := &Input{Options: in.Options, openStore: in.openStore}
	if err := other.addName(ctx, name); err != nil {
		other.Close()
		return nil, err
	}
	return other, nil
}

// Select returns a view of the input that reads only sources, for the table that target describes. target may be nil.
// The view needs no Close.
func (in *Input) Select(sources []*Source, target *convert.Target) *Input {
	view := &Input{Sources: sources, Options: in.Options}
	view.Options.Target = target
	return view
}

// SpoolStreams starts to copy each stream to Options.TempDir, so that it can be read more than once.
func (in *Input) SpoolStreams(ctx context.Context) error {
	for _, source := range in.Sources {
		if source.OpenStream == nil {
			continue
		}
		spooled, release, err := source.Spool(ctx, in.Options.TempDir)
		in.closers = append(in.closers, release)
		if err != nil {
			return err
		}
		source.Source = spooled
	}
	return nil
}

// Close releases the stores, spools and iterators of the sources. It may be called more than once.
func (in *Input) Close() {
	for _, closeResource := range in.closers {
		_ = closeResource() // Nothing was written through them.
	}
	in.closers = nil
}

// ValidateOutput returns a usage error if this run reads from output, or if a rerun would.
// subject names the output in the message.
func (in *Input) ValidateOutput(subject string, output upload.Location) error {
	const hint = "choose another output path"
	for _, directory := range in.directories {
		if relativePath, isInside := directory.RelativePath(output); isInside && !objkey.IsHidden(relativePath+"/") {
			return fault.Usage("%s %s is inside the input %s, so a rerun would read it", subject, output, directory).
				WithHint(hint)
		}
	}
	isInOutput := func(source *Source) bool { return source.Location != nil && output.Contains(*source.Location) }
	if index := slices.IndexFunc(in.Sources, isInOutput); index >= 0 {
		return fault.Usage("%s %s is or contains the input %s", subject, output, in.Sources[index].Name).WithHint(hint)
	}
	return nil
}
