package xlsx

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
)

const (
	// maxUncompressedSize limits the total size of a workbook's parts, and the size of a sheet's rowFile.
	maxUncompressedSize = 4 << 30

	// remoteReadSize is the size of each read from a remote source.
	remoteReadSize = 8 << 20
)

// errStopWalk is the error by which a visitor ends walkPart before the end of the part.
var errStopWalk = errors.New("the visitor stopped the walk")

// archive is the zip file that contains the parts of a workbook.
type archive struct {
	name   string // It identifies the file in errors.
	source *bufferedReaderAt
	parts  map[string]*zip.File // Its keys are results of normalizePartName.
}

// normalizePartName returns name in lower case, with forward slashes and without a leading slash.
// Programs differ in these respects when they refer to the same part.
func normalizePartName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// openArchive reads the directory of the zip file in data, which has size bytes. isRemote selects larger reads.
// It fails if the uncompressed parts exceed maxUncompressedSize. ctx applies to all later reads too.
func openArchive(ctx context.Context, name string, data io.ReaderAt, size int64, isRemote bool) (*archive, error) {
	readSize := int64(content.BlockSize)
	if isRemote {
		readSize = remoteReadSize
	}
	a := &archive{
		name:   name,
		source: &bufferedReaderAt{ctx: ctx, data: data, size: size, buffer: make([]byte, 0, min(readSize, size))},
		parts:  map[string]*zip.File{},
	}
	zipReader, err := zip.NewReader(a.source, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, a.classifyError(err, 0)
	}

	// The declared sizes are reliable, because archive/zip fails the read of a part that exceeds its declared size.
	var totalSize uint64
	for _, file := range zipReader.File {
		totalSize += min(file.UncompressedSize64, maxUncompressedSize+1) // min prevents an overflow.
		if totalSize > maxUncompressedSize {
			return nil, newTooLargeError(name)
		}
		a.parts[normalizePartName(file.Name)] = file
	}
	return a, nil
}

// newTooLargeError returns the error for the workbook with the given name that exceeds maxUncompressedSize.
func newTooLargeError(name string) error {
	return fault.BadData("the workbook decompresses to more than the limit of %d GB", maxUncompressedSize>>30).
		At(name, 0).WithHint("save the sheet as CSV, which has no limit")
}

// getPart returns the zip entry of the part with the given name, or nil if there is none.
func (a *archive) getPart(name string) *zip.File { return a.parts[normalizePartName(name)] }

// walkPart calls visit at each child of the root element of an XML part. visit may end the walk with the scanner's
// setError, and walkPart then returns that error. It is an error if the part is missing, or has more than maxSize
// bytes when uncompressed. The caller passes errors to classifyError.
func (a *archive) walkPart(partName string, maxSize uint64, visit func(*xmlScanner)) error {
	part := a.getPart(partName)
	if part == nil {
		return fmt.Errorf("it has no part %s", fault.Quote(partName))
	}
	if part.UncompressedSize64 > maxSize {
		return fmt.Errorf("its part %s is larger than %d MB", fault.Quote(partName), maxSize>>20)
	}
	input, err := part.Open()
	if err != nil {
		return err
	}
	defer input.Close()

	s := newXMLScanner(input)
	if !s.nextChild(0) {
		s.setError(fmt.Errorf("its part %s is not XML", fault.Quote(partName)))
	}
	for s.nextChild(1) {
		visit(s)
	}
	if s.err != nil {
		return s.err
	}
	_, err = io.Copy(io.Discard, s.input) // archive/zip verifies the checksum at the end of the part.
	return err
}

// classifyError converts err, which occurred at the given line (or 0) of the workbook, to a bad-data error with a hint.
// It does not convert a failure of the source or of the temporary directory, or an error that is a *fault.Error.
func (a *archive) classifyError(err error, line int64) error {
	_, isClassified := errors.AsType[*fault.Error](err)
	_, isFileSystemError := errors.AsType[*fs.PathError](err)
	switch {
	case a.source.err != nil:
		return a.source.err
	case isClassified || isFileSystemError:
		return err
	case errors.Is(err, errTooLong):
		return fault.BadData("a row is longer than the limit of %d MB", load.MaxRowSize>>20).At(a.name, line).
			WithHint("shorten the row, which Athena cannot read either")
	}
	return fault.BadData("the workbook is corrupt, or is not an .xlsx file: %w", err).At(a.name, line).
		WithHint("open it in a spreadsheet and save it as .xlsx, with no password; " +
			"if it is another format, give --input-format")
}

// bufferedReaderAt serves the small reads of archive/zip from large reads of data. It keeps the first error of data
// or ctx, so that classifyError can distinguish it from a corrupt file. It is not safe for concurrent use.
type bufferedReaderAt struct {
	ctx          context.Context
	data         io.ReaderAt
	size         int64
	buffer       []byte // Its capacity is the size of each read, and must not exceed size.
	bufferOffset int64
	err          error
}

// ReadAt implements io.ReaderAt.
func (r *bufferedReaderAt) ReadAt(p []byte, offset int64) (n int, err error) {
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	for r.err == nil && n < len(p) {
		position := offset + int64(n)
		if position < 0 || position >= r.size {
			return n, io.EOF
		}
		if position < r.bufferOffset || position >= r.bufferOffset+int64(len(r.buffer)) {
			r.buffer = r.buffer[:cap(r.buffer)]
			r.bufferOffset = min(position, r.size-int64(len(r.buffer)))
			if readCount, err := r.data.ReadAt(r.buffer, r.bufferOffset); readCount < len(r.buffer) {
				r.err = err
				break
			}
		}
		n += copy(p[n:], r.buffer[position-r.bufferOffset:])
	}
	return n, r.err
}
