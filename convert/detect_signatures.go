package convert

import (
	"bytes"
	"context"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
)

// signature identifies a file format that s3hive does not read.
type signature struct {
	offset      int
	magic       string
	displayName string
	hint        string
}

const (
	exportHint     = "export its rows as CSV, JSON, .xlsx or Parquet"
	workbookHint   = "save it as .xlsx without a password, or as CSV"
	decompressHint = "decompress it first; gzip, zstd, bzip2 and zip are read directly"
	extractHint    = "extract its files, and give those as the input"
	notTableHint   = "name only files that hold tables, with a glob such as 'data/*.csv'"
)

// definiteSignatures never occur at their offset in delimited text, so a match alone identifies the format.
var definiteSignatures = []signature{
	{0, "\xd0\xcf\x11\xe0", "an old or encrypted Excel workbook", workbookHint},
	{30, "mimetypeapplication/vnd.oasis.opendocument", "an OpenDocument file", workbookHint},
	{0, "\xfd7zXZ\x00", "compressed with xz", decompressHint},
	{0, "\x04\x22\x4d\x18", "compressed with LZ4", decompressHint},
	{0, "\x89LZO\x00", "compressed with LZO", decompressHint},
	{0, "\xff\x06\x00\x00sNaPpY", "compressed with Snappy", decompressHint},
	{0, "\x82SNAPPY\x00", "compressed with Snappy", decompressHint},
	{0, "\x1f\x9d", "compressed with compress (.Z)", decompressHint},
	{0, "7z\xbc\xaf", "a 7-Zip archive", extractHint},
	{0, "Rar!\x1a\x07", "a RAR archive", extractHint},
	{0, "!<arch>\n", "an ar archive", extractHint},
	{257, "ustar\x00", "a tar archive", extractHint},
	{257, "ustar  \x00", "a tar archive", extractHint},
	{5, "\x16avro.schema", "Avro", exportHint},
	{5, "\x14avro.codec", "Avro", exportHint},
	{0, "ARROW1\x00", "Arrow (Feather)", exportHint},
	{0, "SQLite format 3\x00", "an SQLite database", exportHint},
	{4, "Standard Jet DB\x00", "an Access database", exportHint},
	{4, "Standard ACE DB\x00", "an Access database", exportHint},
	{0, "\x89HDF\r\n\x1a\n", "HDF5", exportHint},
	{0, "\x93NUMPY", "a NumPy array", exportHint},
	{0, "\x80\x04\x95", "a Python pickle", exportHint},
	{0, "\x80\x05\x95", "a Python pickle", exportHint},
	{0, "X\n\x00\x00\x00", "an R data file", exportHint},
	{0, "<stata_dta>", "a Stata data file", exportHint},
	{12, "\xc2\xea\x81\x60\xb3\x14\x11\xcf", "a SAS data file", exportHint},
	{0, "HEADER RECORD*******LIB", "a SAS transport file", exportHint},
	{0, "%PDF-", "a PDF", exportHint},
	{0, "\x89PNG\r\n", "a PNG image", notTableHint},
	{0, "\xff\xd8\xff", "a JPEG image", notTableHint},
	{0, "\x7fELF", "an executable", notTableHint},
	{0, "\xff\xfe\x00\x00", "UTF-32 text", "convert it to UTF-8"},
	{0, "\x00\x00\xfe\xff", "UTF-32 text", "convert it to UTF-8"},
}

var orcSignature = signature{0, "ORC", "ORC", exportHint}

// ambiguousSignatures are short or printable, so a header such as "ORC,ELF" starts with one.
// They identify the format only if the file is not text.
var ambiguousSignatures = []signature{
	orcSignature,
	{0, "Obj\x01", "Avro", exportHint},
	{0, "FEA1", "Arrow (Feather)", exportHint},
	{0, "\xff\xff\xff\xff", "an Arrow stream", exportHint},
	{0, "PARE", "Parquet with an encrypted footer", "write it again without encryption"},
	{0, "SEQ", "a Hadoop SequenceFile", exportHint},
	{0, "RCF", "a Hive RCFile", exportHint},
	{8, "DUCK", "a DuckDB database", exportHint},
	{0, "PGDMP", "a PostgreSQL dump", exportHint},
	{0, "PGCOPY\n", "PostgreSQL's binary COPY format", exportHint},
	{0, "$FL", "an SPSS data file", exportHint},
	{0, "RDX", "an R data file", exportHint},
	{0, "CDF", "NetCDF", exportHint},
	{0, "MATLAB", "a MATLAB data file", exportHint},
	{0, "GIF8", "a GIF image", notTableHint},
}

// findSignature returns the first of signatures that matches head, the leading bytes of a file, or nil.
func findSignature(signatures []signature, head []byte) *signature {
	for i, candidate := range signatures {
		if bytes.HasPrefix(head[min(candidate.offset, len(head)):], []byte(candidate.magic)) {
			return &signatures[i]
		}
	}
	return nil
}

// newError returns the bad-data error for the named file, which has this unsupported format.
func (s *signature) newError(name string) error {
	return fault.BadData("it is %s, which s3hive does not read", s.displayName).At(name, 0).WithHint("%s", s.hint)
}

// rejectORC returns a bad-data error if file, whose leading bytes are head, is ORC. It checks the postscript at the end
// of the file, since uncompressed ORC may start with a long run of text.
func rejectORC(ctx context.Context, file extractedFile, head []byte) error {
	const postscriptEnd = "\x82\xf4\x03\x03ORC" // one byte follows, with the length of the postscript
	if !bytes.HasPrefix(head, []byte(orcSignature.magic)) || len(head) <= len(postscriptEnd) {
		return nil
	}
	size, _, err := file.Size(ctx, content.UntilEOF)
	if err != nil {
		return err
	}
	tail := make([]byte, len(postscriptEnd))
	reader := content.ReopeningReader{Context: ctx, Content: file.Content}
	if _, err := reader.ReadAt(tail, size-int64(len(tail))-1); err != nil {
		return err
	}
	if string(tail) == postscriptEnd {
		return orcSignature.newError(file.name)
	}
	return nil
}
