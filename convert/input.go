package convert

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/format/hivetext"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
)

// ErrEmpty is the cause when no source has a header or a row.
var ErrEmpty = format.ErrEmpty

// minRemoteConcurrency is the minimum number of remote sources that are opened at once, since latency limits that.
const minRemoteConcurrency = 16

// Resources configure the concurrency, the temp directory and the progress reports of a conversion.
// They never change the converted values.
type Resources struct {
	// Workers is the number of ranges converted at once. Zero means one for each CPU that the process may use.
	Workers int
	// TempDir holds spooled streams, and output files until a Sink takes them. Empty means the system default.
	TempDir string
	// RangeSize is the number of input bytes in one row group. Zero means about 16 MB.
	RangeSize int64
	// Progress, if set, receives the number of input bytes processed, from one goroutine at a time.
	// total is 0 while it is unknown. The count restarts if the input needs a second pass.
	Progress func(done, total int64)
}

// Input is one or more opened sources whose rows form one table.
type Input struct {
	options       ReadOptions
	resources     Resources
	rules         infer.Rules
	formatOptions format.Options
	encoding      encoding.Encoding // nil if options.Encoding is empty
	spooler       spooler
	cache         content.Cache

	sources      []Source
	files        []*openedFile // the non-empty files, archive members and sheets of the sources
	headers      headerSet
	hasKeyedFile bool // the rows of some file name their own columns
	warnings     []string
	storedUnits  []storedUnit // of the Parquet leaves that are read as their stored integers

	isWidening           bool // a type mismatch is recorded in the statistics, and is not an error
	ignoresDeclaredTypes bool // types are inferred from the values, even for typed files
}

// openedFile is a file, an archive member or a sheet whose layout has been read.
type openedFile struct {
	format.Reader
	name        string
	sourceIndex int // in Input.sources
	content     content.Content
	keys        []string // the key of each column in the header
	constants   []load.Constant
	err         error // of opening the file; if it is set, Reader is unusable
}

// Open detects the format of each source and reads its header. Columns of several sources are matched by name.
// ctx must remain valid until Close.
func Open(ctx context.Context, sources []Source, options ReadOptions, resources Resources) (*Input, error) {
	in, err := newInput(sources, options, resources)
	if err != nil {
		return nil, err
	}
	if err := in.openSources(ctx); err != nil {
		return nil, errors.Join(in.preferChangedError(err), in.Close())
	}
	return in, nil
}

// Close stops the spooling of streams, and removes the temp files that Open created.
func (in *Input) Close() error { return in.spooler.removeSpools() }

// newInput validates the options, and returns an Input with no opened file. It reads no source.
func newInput(sources []Source, options ReadOptions, resources Resources) (*Input, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if len(sources) == 0 {
		return nil, fault.Usage("no input")
	}
	if resources.Workers <= 0 {
		resources.Workers = runtime.GOMAXPROCS(0)
	}
	in := &Input{
		options:   options,
		resources: resources,
		sources:   sources,
		spooler:   spooler{parentDir: resources.TempDir, semaphore: make(chan struct{}, resources.Workers+1)},
		cache:     content.Cache{Workers: resources.Workers},
	}
	// Validate has checked for the errors of these three calls.
	in.rules, _ = options.buildInferenceRules()
	in.formatOptions, _ = options.buildFormatOptions()
	in.encoding, _ = options.findEncoding()
	return in, nil
}

// openSources opens all sources concurrently, and adds their non-empty files to in.files in source order.
// It returns the error of the first file that failed, or ErrEmpty if all files are empty.
func (in *Input) openSources(ctx context.Context) error {
	concurrency := in.resources.Workers
	if in.sources[0].IsRemote {
		concurrency = max(concurrency, minRemoteConcurrency)
	}
	filesBySource := make([][]*openedFile, len(in.sources))
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i := range in.sources {
		group.Go(func() error {
			filesBySource[i] = in.openSource(ctx, i)
			return nil
		})
	}
	_ = group.Wait() // the errors are in the files, so that the reported one does not depend on timing
	files := slices.Concat(filesBySource...)
	for _, file := range files {
		if errors.Is(file.err, format.ErrEmpty) {
			in.warnings = append(in.warnings, fault.FormatLocation(file.name, 0)+"skipped, because it is empty")
			continue
		}
		if file.err != nil {
			return file.err
		}
		if err := in.addFile(file); err != nil {
			return err
		}
	}
	if len(in.files) == 0 {
		return files[0].err
	}
	return in.setParquetDestinations()
}

// openSource opens each file, archive member or sheet of in.sources[sourceIndex]. It reports a failure in the
// err field of a returned file.
func (in *Input) openSource(ctx context.Context, sourceIndex int) []*openedFile {
	source := in.sources[sourceIndex]
	extracted, err := in.extractSource(ctx, source)
	if err != nil {
		return []*openedFile{{name: source.Name, err: err}}
	}
	tables, err := in.expandSheets(ctx, source, extracted)
	if err != nil {
		return []*openedFile{{name: source.Name, err: err}}
	}
	var files []*openedFile
	for _, table := range tables {
		file := &openedFile{
			name:        table.name,
			sourceIndex: sourceIndex,
			content:     table.Content,
			constants:   in.listConstants(source, table.name),
		}
		switch {
		case source.rows != nil:
			file.Reader = source.rows.Open(table.Content)
		case source.isTextTableFile():
			file.Reader = hivetext.Open(table.name, table.Content, source.Table)
		default:
			file.Reader, file.err = in.openReader(ctx, table)
		}
		if len(source.SkipRanges) > 0 {
			file.Reader = newRowFilter(file.Reader, source.SkipRanges)
		}
		files = append(files, file)
	}
	return files
}

// listConstants returns the constant columns of one file of source: source.Constants and, if the options
// request it, the source column with the value fileName.
func (in *Input) listConstants(source Source, fileName string) []load.Constant {
	var constants []load.Constant
	for _, constant := range source.Constants {
		constants = append(constants, load.Constant{Key: makeConstantKey(constant.Name), Value: constant.Value})
	}
	if columnName := in.options.SourceColumn; columnName != "" {
		value := strings.ToValidUTF8(fileName, "\uFFFD")
		constants = append(constants, load.Constant{Key: makeConstantKey(columnName), Value: &value})
	}
	return constants
}

// addFile matches the columns of file with those of the earlier files, sets file.keys, and appends it to in.files.
func (in *Input) addFile(file *openedFile) error {
	layout := file.GetLayout()
	keys, err := in.headers.matchColumns(file.name, layout)
	if err != nil {
		return err
	}
	file.keys = keys
	for _, constant := range file.constants {
		if !slices.Contains(in.headers.constantKeys, constant.Key) {
			in.headers.constantKeys = append(in.headers.constantKeys, constant.Key)
		}
	}
	in.files = append(in.files, file)
	in.warnings = append(in.warnings, layout.Warnings...)
	in.hasKeyedFile = in.hasKeyedFile || layout.IsKeyed
	in.rules.HasSemicolonDelimiter = in.rules.HasSemicolonDelimiter || layout.Delimiter == ';'
	in.rules.HasCommaDelimiter = in.rules.HasCommaDelimiter || layout.Delimiter == ','
	return nil
}

// preferChangedError returns a NewSourceChangedError if a source was modified since it was opened, because that would
// explain any other error. Otherwise it returns err, which may be nil.
func (in *Input) preferChangedError(err error) error {
	for _, source := range in.sources {
		if source.HasChanged != nil && source.HasChanged() {
			return NewSourceChangedError(source.Name)
		}
	}
	return err
}

// getTotalSize returns the size of all files in bytes. A stream counts with the bytes that have arrived.
func (in *Input) getTotalSize(ctx context.Context) int64 {
	var totalSize int64
	for _, file := range in.files {
		size, _, _ := file.content.Size(ctx, 0)
		totalSize += size
	}
	return totalSize
}
