package distributed

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/internal/source"
)

// Column types are inferred from the first typeSampleBytes of at most maxSampledSources sources.
// The layout of every source is detected from its first layoutSampleBytes. Both sizes count decompressed bytes.
const (
	maxSampledSources = 8
	typeSampleBytes   = 1 << 20
	layoutSampleBytes = 64 << 10
)

// supportedCodecExtensions identify the codecs that every engine decompresses.
var supportedCodecExtensions = []string{".gz", ".bz2"}

// sourceFile is a source, with the properties that determine how an engine reads it.
type sourceFile struct {
	*source.Source
	// index is that of the source in the request.
	index int
	// extension is that of Parquet or of the codec, or "" for uncompressed text.
	// Engines detect a codec only from the file name, never from the content.
	extension string
	layout    convert.FileLayout
	// headerLine is the first line without its BOM and line break, or "" if the file has no header line.
	headerLine string
	isEmpty    bool
}

// fileSample is the part of a source file that is read on this machine.
type fileSample struct {
	// source reads text or, for Parquet, the whole file.
	source convert.Source
	// text is the leading whole lines of the file, decompressed. It is nil for Parquet.
	text []byte
	// extension is the value for sourceFile.extension.
	extension string
}

// inspectSources detects the layout of each source of the request, and returns those that are not empty, in order.
// It returns a usage error if their layouts differ, and [convert.ErrEmpty] if all sources are empty.
func (j *job) inspectSources(ctx context.Context) ([]*sourceFile, error) {
	sources := j.request.Input.Sources
	files := make([]*sourceFile, len(sources))
	for i, src := range sources {
		files[i] = &sourceFile{Source: src, index: i}
	}
	err := parallel.ForEach(files, func(file *sourceFile) error { return j.readFileHeader(ctx, file) })
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file *sourceFile) bool { return file.isEmpty })
	if len(files) == 0 {
		return nil, fault.BadData("%w", convert.ErrEmpty).At(sources[0].Name, 0)
	}
	for _, file := range files[1:] {
		if !file.hasSameLayout(files[0]) {
			return nil, newUnsupportedSourceError(file.Name,
				"its format, header, columns or k=v directories differ from those of %s", fault.Printable(files[0].Name))
		}
	}
	return files, nil
}

// hasSameLayout reports whether f and other have the same format, header line, columns and k=v directory keys,
// so that one staging table can read both. Their codecs may differ.
func (f *sourceFile) hasSameLayout(other *sourceFile) bool {
	hasSameName := func(a, b convert.ConstantColumn) bool { return a.Name == b.Name }
	return f.headerLine == other.headerLine &&
		reflect.DeepEqual(f.layout, other.layout) &&
		slices.EqualFunc(f.Constants, other.Constants, hasSameName)
}

// readFileHeader reads the start of file, and sets its extension, layout, headerLine and isEmpty.
// It returns a usage error for a format that a job does not support, and for lines above the header.
func (j *job) readFileHeader(ctx context.Context, file *sourceFile) error {
	input := j.request.Input
	sample, err := readSample(ctx, file.Source.Source, layoutSampleBytes, input.Options.ReadOptions)
	if err != nil {
		return err
	}
	file.extension = sample.extension
	opened, err := convert.Open(ctx, []convert.Source{sample.source}, input.Options.ReadOptions, input.GetResources())
	// A long sample of blank lines may be followed by rows, so it does not show that the file is empty.
	if errors.Is(err, convert.ErrEmpty) && len(sample.text) < layoutSampleBytes/2 {
		file.isEmpty = true
		return nil
	}
	if err != nil {
		return err
	}
	defer opened.Close()
	file.layout = opened.GetFileLayout()
	firstLine := getFirstLine(sample.text)
	hasDelimiterDirective := strings.HasPrefix(strings.ToLower(firstLine), "sep=")
	switch {
	case file.layout.IsKeyed:
		return newUnsupportedSourceError(file.Name, "it is JSON")
	case file.layout.HeaderLine > 1 || hasDelimiterDirective:
		return newUnsupportedSourceError(file.Name, "it has lines above its header")
	case file.layout.HeaderLine == 1:
		file.headerLine = firstLine
	}
	return nil
}

// getFirstLine returns the first line of text, without a byte order mark and without the CR or LF that ends it.
func getFirstLine(text []byte) string {
	line := bytes.TrimPrefix(text, []byte("\uFEFF"))
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return string(line)
}

// readSample returns the whole lines among the first maxBytes decompressed bytes of src or, if src is Parquet,
// src itself. It returns a usage error unless src is Parquet, or UTF-8 text that is uncompressed or in a supported codec.
func readSample(ctx context.Context, src convert.Source, maxBytes int, options convert.ReadOptions) (fileSample, error) {
	object, err := src.Open(ctx)
	if err != nil {
		return fileSample{}, err
	}
	defer object.Close()
	buffered := bufio.NewReaderSize(io.NewSectionReader(object, 0, src.Size), maxBytes)
	head, err := buffered.Peek(convert.ContainerHeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return fileSample{}, err
	}
	container, err := convert.DetectContainer(src.Name, head, options)
	if err != nil {
		return fileSample{}, err
	}
	if container.Format == convert.FormatParquet {
		return fileSample{source: src, extension: ".parquet"}, nil
	}
	decompressed, err := newDecompressingReader(src.Name, buffered, content.DetectCodec(head))
	if err != nil {
		return fileSample{}, err
	}
	defer decompressed.Close()
	text, err := readLeadingLines(src.Name, decompressed, maxBytes)
	if err != nil {
		return fileSample{}, err
	}
	textSource := convert.Source{
		Name:      strings.TrimSuffix(src.Name, container.Compression),
		Size:      int64(len(text)),
		Constants: src.Constants,
		Open: func(context.Context) (convert.ReaderAtCloser, error) {
			return content.NopCloser(bytes.NewReader(text)), nil
		},
	}
	return fileSample{source: textSource, text: text, extension: container.Compression}, nil
}

// newDecompressingReader returns a reader that decompresses r with codec, or reads it unchanged if codec is nil.
// It returns a usage error if codec is neither gzip nor bzip2, or if the stream's header is invalid.
func newDecompressingReader(sourceName string, r io.Reader, codec *content.Codec) (io.ReadCloser, error) {
	if codec == nil {
		return io.NopCloser(r), nil
	}
	extension := codec.Extensions[0]
	if !slices.Contains(supportedCodecExtensions, extension) {
		return nil, newUnsupportedSourceError(sourceName, "its compression is %s, not gzip or bzip2", extension)
	}
	decompressed, err := codec.NewReader(r)
	if err != nil {
		return nil, newUnsupportedSourceError(sourceName, "%v", err)
	}
	return decompressed, nil
}

// readLeadingLines returns all of r if that is less than maxBytes, and otherwise the whole lines among its first
// maxBytes. It returns a usage error if there is no whole line, or if the lines are not UTF-8 or contain NUL.
func readLeadingLines(sourceName string, r io.Reader, maxBytes int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, int64(maxBytes)))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", sourceName, err)
	}
	if len(text) == maxBytes {
		lastLineBreak := bytes.LastIndexAny(text, "\r\n")
		if lastLineBreak < 0 {
			return nil, newUnsupportedSourceError(sourceName, "its first line is longer than %d bytes", maxBytes)
		}
		text = text[:lastLineBreak+1]
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, newUnsupportedSourceError(sourceName, "it is neither Parquet nor UTF-8 text, plain or in gzip or bzip2")
	}
	return text, nil
}

// inferColumns returns the output columns and the origin of each, from the options, the target table, and the start of
// an evenly spaced sample of files. The result's row and NULL counts cover only that sample.
func (j *job) inferColumns(ctx context.Context, files []*sourceFile) (*convert.Result, []convert.ColumnOrigin, error) {
	input := j.request.Input
	var samples []convert.Source
	for _, file := range convert.SampleEvenly(files, maxSampledSources) {
		sample, err := readSample(ctx, file.Source.Source, typeSampleBytes, input.Options.ReadOptions)
		if err != nil {
			return nil, nil, err
		}
		samples = append(samples, sample.source)
	}
	opened, err := convert.Open(ctx, samples, input.Options.ReadOptions, input.GetResources())
	if err != nil {
		return nil, nil, err
	}
	defer opened.Close()
	return opened.MapColumns(ctx)
}
