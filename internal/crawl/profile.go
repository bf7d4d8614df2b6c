package crawl

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

const (
	// headSize is the size of the first read, which is small because Parquet or a sample may need no more.
	headSize = 256 << 10
	// readBufferSize is the size of each later read.
	readBufferSize = 4 << 20
	// maxHeadExpansion limits the decompressed head to this multiple of the file's size, so small files allocate little.
	maxHeadExpansion = 64

	zipMagic = "PK\x03\x04"
)

// fileProfile has the properties of one file that determine how engines can read it in place.
// It is stored in the crawl state; see stateVersion.
type fileProfile struct {
	// Format is "" for a file without content.
	Format convert.InputFormat `json:"format,omitempty"`
	// RowCount excludes the first row of delimited text, which may be a header.
	RowCount int64 `json:"rows,omitempty"`
	// ParquetColumns have the file's names, in lower case.
	ParquetColumns []schema.Column `json:"columns,omitempty"`
	// ColumnProfiles has one element for each column of delimited text, or each top-level key of JSON.
	ColumnProfiles []*columnProfile `json:"spellings,omitempty"`
	Text           textLayout       `json:"text,omitzero"`
}

// getSortedColumnNames returns the names of the file's columns in sorted order. Headers of delimited text are cleaned.
func (p *fileProfile) getSortedColumnNames() []string {
	var names []string
	for _, column := range p.ParquetColumns {
		names = append(names, column.Name)
	}
	for _, column := range p.ColumnProfiles {
		if p.Format == convert.FormatCSV {
			names = append(names, schema.CleanName(column.Name))
		} else {
			names = append(names, column.Name)
		}
	}
	slices.Sort(names)
	return names
}

func hasParquetExtension(name string) bool {
	return convert.DetectFormatByExtension(name) == convert.FormatParquet
}

// profileSource detects the format of source and profiles it. It reads only the footer of Parquet, and of text every
// row, or the first sampleRows if that is positive. It returns bad data if no table can read the file in place.
func profileSource(ctx context.Context, source convert.Source, sampleRows int64) (fileProfile, error) {
	if hasParquetExtension(source.Name) {
		return profileParquet(ctx, source)
	}
	open := func(ctx context.Context) (content.ReaderAtCloser, error) { return source.Open(ctx) }
	raw := content.NewSequentialReader(ctx, content.Fixed{Length: source.Size, Opener: open})
	rawHead, err := readAtMost(raw, min(source.Size, headSize))
	if err != nil {
		return fileProfile{}, err
	}
	container, err := convert.DetectContainer(source.Name, rawHead, convert.ReadOptions{})
	if err == nil && container.Format == convert.FormatParquet {
		return profileParquet(ctx, source)
	}
	rawTail := bufio.NewReaderSize(raw, int(min(source.Size-int64(len(rawHead)), readBufferSize)))
	decompressed, decompressedName, err := decompressByExtension(source.Name, rawHead, rawTail)
	if err != nil {
		return fileProfile{}, err
	}
	defer decompressed.Close()
	head, err := readAtMost(decompressed, min(source.Size*maxHeadExpansion, headSize))
	if err != nil {
		return fileProfile{}, content.WrapDecompressionError(source.Name, err)
	}
	inputFormat, err := convert.DetectFormat(source.Name, decompressedName, head)
	switch {
	case err != nil:
		return fileProfile{}, err
	case bytes.HasPrefix(head, []byte(zipMagic)), inputFormat == convert.FormatXLSX, inputFormat == convert.FormatParquet:
		return fileProfile{}, fault.BadData(
			"engines do not read workbooks, zip archives or Parquet inside a compressed file")
	case content.HasUTF16BOM(head):
		return fileProfile{}, fault.BadData("it is UTF-16, and engines read UTF-8")
	}
	text := io.MultiReader(bytes.NewReader(head[load.GetBOMLength(head):]), decompressed)
	lines := newLineScanner(source.Name, text, min(len(head)+1, content.BlockSize))
	if inputFormat == convert.FormatJSON {
		return profileJSON(lines, sampleRows)
	}
	return profileText(ctx, lines, head, sampleRows)
}

// readAtMost reads size bytes from r, or fewer if r ends first.
func readAtMost(r io.Reader, size int64) ([]byte, error) {
	data := make([]byte, size)
	n, err := content.ReadFull(r, data)
	if err != nil && err != io.EOF { //nolint:errorlint // Only an unwrapped io.EOF is a clean end of input.
		return nil, err
	}
	return data[:n], nil
}

// decompressByExtension returns a reader of the decompressed file, whose raw bytes are head followed by tail, and name
// without the codec's extension. Engines choose the codec by the extension alone, so it returns bad data if the
// extension and the magic bytes disagree.
func decompressByExtension(name string, head []byte, tail io.Reader) (io.ReadCloser, string, error) {
	raw := io.MultiReader(bytes.NewReader(head), tail)
	for _, codec := range content.Codecs {
		extension := codec.Extensions[0]
		decompressedName, hasExtension := strings.CutSuffix(name, extension)
		hasMagic := codec.MatchesMagic(head)
		switch {
		case hasMagic && hasExtension:
			decompressed, err := codec.NewReader(raw)
			if err != nil {
				return nil, "", content.WrapDecompressionError(name, err)
			}
			return decompressed, decompressedName, nil
		case hasMagic:
			return nil, "", fault.BadData("it is compressed, and engines decompress it only if its name ends in %s",
				extension)
		case hasExtension:
			return nil, "", fault.BadData("its name ends in %s, but it is not compressed with that codec", extension)
		}
	}
	return io.NopCloser(raw), name, nil
}
