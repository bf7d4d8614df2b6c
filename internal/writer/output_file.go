package writer

import (
	"bufio"
	"context"
	"os"
	"slices"

	parquetwriter "github.com/s3hive/s3hive/internal/writer/parquet"
)

// writeBufferSize is small enough for the CPU cache, and writes of this size fill whole large folios of the kernel's
// page cache.
const writeBufferSize = 128 << 10

// appendToFile writes part to the current file, and releases its buffer. If the part would make that file exceed
// Options.MaxFileSize, it finishes the file first and starts another. partitionValues is nil without partition keys.
func (o *Output) appendToFile(ctx context.Context, part Part, partitionValues []string) error {
	defer o.releaseBuffer(part.data)
	partSize := part.getEncodedSize()
	if o.exceedsMaxFileSize(partSize) {
		if err := o.finishFile(ctx); err != nil {
			return err
		}
	}
	if err := o.ensureFileOpen(); err != nil {
		return err
	}
	o.file.Rows += int64(part.rowCount)
	if o.file.Partition == nil {
		o.file.Partition = slices.Clone(partitionValues)
	}
	for _, run := range part.runs {
		o.file.Runs = appendRun(o.file.Runs, run)
	}

	preallocateBlocks(o.tempFile, o.file.Size, partSize)
	if o.textEncoder != nil {
		return o.writeBytes(part.data)
	}
	o.footer.AddRowGroup(part.rowGroup.Metadata)
	n, err := part.rowGroup.WriteTo(o.fileWriter)
	o.file.Size += n
	return WrapTempFileError(err)
}

// exceedsMaxFileSize reports whether the current file, with partSize more bytes and its estimated footer, would be
// larger than Options.MaxFileSize. It returns false if no file is open or there is no limit.
func (o *Output) exceedsMaxFileSize(partSize int64) bool {
	if o.tempFile == nil || o.options.MaxFileSize <= 0 {
		return false
	}
	size := o.file.Size + partSize
	if o.textEncoder == nil {
		size += o.footer.EstimateNextSize()
	}
	return size > o.options.MaxFileSize
}

// ensureFileOpen creates a temporary file and writes its header, unless a file is already open.
func (o *Output) ensureFileOpen() error {
	if o.tempFile != nil {
		return nil
	}
	tempFile, err := os.CreateTemp(o.tempDir, "s3hive-*.tmp")
	if err != nil {
		return WrapTempFileError(err)
	}
	o.tempFile = tempFile
	o.file = File{Path: tempFile.Name()}
	if o.fileWriter == nil {
		o.fileWriter = bufio.NewWriterSize(nil, writeBufferSize)
	}
	o.fileWriter.Reset(tempFile)

	if o.textEncoder == nil {
		o.footer = parquetwriter.NewFooter(o.columns, o.getParquetOptions())
		return o.writeBytes([]byte(parquetwriter.Magic))
	}
	header := o.textEncoder.EncodeHeader(o.columns)
	if o.options.Compression == "gzip" {
		header, err = new(Encoder).compressGzip(nil, header)
		if err != nil {
			return err
		}
	}
	return o.writeBytes(header)
}

// writeBytes appends data to the current file, and updates o.file.Size.
func (o *Output) writeBytes(data []byte) error {
	n, err := o.fileWriter.Write(data)
	o.file.Size += int64(n)
	return WrapTempFileError(err)
}

// finishFile closes the current file and passes it to the sink. For Parquet, it first writes and verifies the footer.
func (o *Output) finishFile(ctx context.Context) error {
	isParquet := o.textEncoder == nil
	if isParquet {
		footer, err := o.footer.Encode()
		if err != nil {
			return err
		}
		if err := o.writeBytes(footer); err != nil {
			return err
		}
	}
	if err := o.fileWriter.Flush(); err != nil {
		return WrapTempFileError(err)
	}
	if isParquet {
		if err := o.footer.Verify(o.tempFile); err != nil {
			return err
		}
	}
	if err := o.tempFile.Close(); err != nil {
		return WrapTempFileError(err)
	}
	o.tempFile = nil
	o.finishedFileCount++
	return o.sink.Take(ctx, o.file)
}
