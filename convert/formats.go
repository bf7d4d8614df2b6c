package convert

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/format"
	csvformat "github.com/s3hive/s3hive/internal/format/csv"
	jsonformat "github.com/s3hive/s3hive/internal/format/json"
	parquetformat "github.com/s3hive/s3hive/internal/format/parquet"
	"github.com/s3hive/s3hive/internal/format/xlsx"
	"github.com/s3hive/s3hive/internal/lazy"
)

// InputFormat is the format of a source after decompression.
type InputFormat string

// The input formats, as the values of --input-format.
const (
	FormatCSV     InputFormat = "csv"
	FormatJSON    InputFormat = "json"
	FormatXLSX    InputFormat = "xlsx"
	FormatParquet InputFormat = "parquet"
)

// formats is the registry of input formats, in the order in which messages list them. To add a format, implement
// format.Reader in a directory below internal/format, add an entry here, and delete its rows, if any, from the
// tables of unsupported formats in detect_signatures.go.
var formats = []format.Format{
	{
		Name:        string(FormatCSV),
		DisplayName: "CSV",
		Extensions:  []string{".csv", ".tsv", ".psv", ".tab"},
		IsText:      true,
		Open:        openCSV,
	},
	{
		Name:        string(FormatJSON),
		DisplayName: "JSON",
		Extensions:  []string{".json", ".jsonl", ".ndjson"},
		Detect:      startsWithJSONObject,
		IsText:      true,
		Open:        openJSON,
	},
	{
		Name:        string(FormatXLSX),
		DisplayName: "an Excel workbook",
		Extensions:  []string{".xlsx", ".xlsm"},
		Detect:      hasZipMagic,
		Open:        openXLSX,
	},
	{
		Name:           string(FormatParquet),
		DisplayName:    "Parquet",
		Extensions:     []string{".parquet", ".parq", ".pq"},
		Detect:         hasParquetMagic,
		HasUniqueMagic: true,
		Open:           openParquet,
	},
}

// findFormat returns the registry entry with the given name, or nil if there is none.
func findFormat(name InputFormat) *format.Format {
	for i := range formats {
		if formats[i].Name == string(name) {
			return &formats[i]
		}
	}
	return nil
}

func listFormatNames() []string {
	names := make([]string, len(formats))
	for i := range formats {
		names[i] = formats[i].Name
	}
	return names
}

// DetectFormatByExtension returns the format that the extension of name implies, in any letter case,
// or "" if there is none.
func DetectFormatByExtension(name string) InputFormat {
	extension := path.Ext(strings.ToLower(name))
	for i := range formats {
		if slices.Contains(formats[i].Extensions, extension) {
			return InputFormat(formats[i].Name)
		}
	}
	return ""
}

// openReader opens table with the reader of its detected format.
func (in *Input) openReader(ctx context.Context, table tableFile) (format.Reader, error) {
	// A file named *.csv that has Source.Table skips detection, and so has no format.
	entry := findFormat(cmp.Or(table.format, FormatCSV))
	options := in.formatOptions
	options.Sheet = table.sheetSelector
	file := format.File{Name: table.name, Content: table.Content, GetTempDir: in.spooler.getDir}
	return entry.Open(ctx, file, options)
}

func openCSV(ctx context.Context, file format.File, options format.Options) (format.Reader, error) {
	csvOptions := csvformat.Options{
		Delimiter: options.Delimiter,
		Quote:     options.Quote,
		Escape:    options.Escape,
		Comment:   options.CommentPrefix,
		SkipRows:  options.SkipRows,
		NoHeader:  options.NoHeader,
	}
	if options.DisableQuotes {
		csvOptions.Quote = csvformat.NoQuote
	}
	if options.SkipFooter != nil {
		csvOptions.SkipFooter = *options.SkipFooter
	}
	return csvformat.Open(ctx, file.Name, file.Content, csvOptions)
}

var jsonStartPattern = lazy.Regexp(`^\x{feff}?\s*(\[\s*)?\{\s*("([^"\\]|\\.)*"\s*:|\})`)

// startsWithJSONObject reports whether head starts with a JSON object, or with an array of objects.
func startsWithJSONObject(head []byte) bool { return jsonStartPattern().Match(head) }

func openJSON(ctx context.Context, file format.File, _ format.Options) (format.Reader, error) {
	return jsonformat.Open(ctx, file.Name, file.Content)
}

func hasZipMagic(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

func openXLSX(ctx context.Context, file format.File, options format.Options) (format.Reader, error) {
	tempDir, err := file.GetTempDir()
	if err != nil {
		return nil, err
	}
	xlsxOptions := xlsx.Options{
		Sheet:    options.Sheet,
		Hidden:   options.Hidden,
		SkipRows: options.SkipRows,
		NoHeader: options.NoHeader,
	}
	if options.SkipFooter != nil {
		const acceptTotalRow = -1 // the reader's value for an explicit --skip-footer 0
		xlsxOptions.SkipFooter = cmp.Or(*options.SkipFooter, acceptTotalRow)
	}
	return xlsx.Open(ctx, file.Name, file.Content, tempDir, xlsxOptions)
}

// hasParquetMagic reports whether head starts with "PAR1" and the first byte of the Thrift struct that follows it.
// The letters alone may also start a CSV header.
func hasParquetMagic(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1\x15")) }

func openParquet(ctx context.Context, file format.File, _ format.Options) (format.Reader, error) {
	// The column chunks of a large file are read in parallel, which would thrash the block cache.
	const maxCachedSize = 1 << 20
	if cached, ok := file.Content.(*content.Cached); ok && cached.Length > maxCachedSize {
		file.Content = cached.Fixed
	}
	return parquetformat.Open(ctx, file.Name, file.Content)
}
