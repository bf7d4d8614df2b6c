package convert

import (
	"bufio"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/transform"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/objkey"
)

const (
	// maxLayerCount limits nested compression and archives, since an archive can contain itself.
	maxLayerCount = 4
	// headSize is enough bytes to distinguish binary data from text, and to reach the first tag of an HTML page.
	headSize = 4096
	// minCodecHeaderSize is the length of the longest magic number of a codec. A shorter file with the extension
	// of a codec is more likely truncated than an uncompressed table.
	minCodecHeaderSize = 10
)

// extractedFile is a source itself, its decompressed content, or a member of an archive.
type extractedFile struct {
	content.Content
	name string
	// decompressedName is the name without the extensions of the codecs that were removed. Extraction keeps it
	// in lower case.
	decompressedName string
	format           InputFormat
	// isTextTableFile says that s3hive wrote the file for a text table, so its first value may resemble any format.
	isTextTableFile bool
}

// extractSource returns the content of source or, if it is compressed or an archive, the files that it contains.
// It starts to spool a stream.
func (in *Input) extractSource(ctx context.Context, source Source) ([]extractedFile, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file := extractedFile{
		Content:          source.toFixedContent(),
		name:             source.Name,
		decompressedName: strings.ToLower(source.Name),
		isTextTableFile:  source.isTextTableFile(),
	}
	if source.spool != nil {
		file.Content = source.spool
	} else if source.OpenStream != nil {
		spool, err := in.spooler.spoolSource(ctx, source)
		if err != nil {
			return nil, err
		}
		file.Content = spool
	}
	if source.IsRemote {
		file.Content = &content.Cached{Fixed: source.toFixedContent(), Cache: &in.cache, Context: ctx}
	}
	// The first value in a table's uncompressed text file could be mistaken for the magic number of any format.
	isPlainTableFile := source.Table != nil && strings.HasSuffix(source.Name, ".csv")
	if source.rows != nil || isPlainTableFile {
		return []extractedFile{file}, nil
	}
	return in.extractFiles(ctx, file, 0)
}

// extractFiles recursively decompresses and unzips file, and returns the resulting files with their formats
// detected and their text transcoded to UTF-8. layerCount is the number of layers that were already removed.
func (in *Input) extractFiles(ctx context.Context, file extractedFile, layerCount int) ([]extractedFile, error) {
	head, err := readHead(ctx, file)
	if err != nil {
		return nil, err
	}
	if layerCount > maxLayerCount {
		return nil, fault.BadData("it has more than %d nested layers of compression or archives", maxLayerCount).
			At(file.name, 0).WithHint("decompress or extract it first")
	}
	extension := path.Ext(file.decompressedName)
	for _, codec := range content.Codecs {
		hasExtension := slices.Contains(codec.Extensions, extension)
		if hasExtension {
			file.decompressedName = strings.TrimSuffix(file.decompressedName, extension)
		}
		isTruncated := hasExtension && len(head) < minCodecHeaderSize
		if !codec.MatchesMagic(head) && !isTruncated {
			continue
		}
		if len(head) == 0 {
			return nil, content.WrapDecompressionError(file.name, io.ErrUnexpectedEOF)
		}
		file.Content, err = in.spoolDecoded(ctx, file, codec.NewReader)
		if err != nil {
			return nil, err
		}
		if file.isTextTableFile {
			return []extractedFile{file}, nil
		}
		return in.extractFiles(ctx, file, layerCount+1)
	}
	if unsupported := findSignature(definiteSignatures, head); unsupported != nil {
		return nil, unsupported.newError(file.name)
	}
	if err := rejectORC(ctx, file, head); err != nil {
		return nil, err
	}
	if hasZipMagic(head) || extension == ".zip" && detectMarkup(head).language == "" {
		return in.extractZip(ctx, file, layerCount)
	}
	file.format, err = in.detectFormat(file, head)
	if err != nil {
		return nil, err
	}
	if decoder := in.newTextDecoder(head); decoder != nil && findFormat(file.format).IsText {
		transcode := func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(transform.NewReader(r, decoder)), nil }
		file.Content, err = in.spoolDecoded(ctx, file, transcode)
		if err != nil {
			return nil, err
		}
	}
	return []extractedFile{file}, nil
}

// readHead returns the first headSize bytes of c, or all of them if c is shorter.
func readHead(ctx context.Context, c content.Content) ([]byte, error) {
	head := make([]byte, headSize)
	n, err := content.ReopeningReader{Context: ctx, Content: c}.ReadAt(head, 0)
	if err == io.EOF { //nolint:errorlint // Only the unwrapped value means a clean end.
		err = nil
	}
	return head[:n], err
}

// spoolDecoded starts to copy file to a temp file through the decompressor or transcoder that newDecoder returns.
// It returns the decoded content, which grows in the background.
func (in *Input) spoolDecoded(
	ctx context.Context, file extractedFile, newDecoder func(io.Reader) (io.ReadCloser, error),
) (content.Content, error) {
	open := func() (io.ReadCloser, error) {
		return newDecoder(bufio.NewReaderSize(content.NewSequentialReader(ctx, file.Content), copyBufferSize))
	}
	return in.spoolDecompressed(ctx, file.name, open)
}

// spoolDecompressed starts to spool the stream that open returns, and reports its errors as corruption of the named file.
func (in *Input) spoolDecompressed(
	ctx context.Context, name string, open func() (io.ReadCloser, error),
) (content.Content, error) {
	return in.spooler.spoolStream(ctx, open, func(err error) error { return content.WrapDecompressionError(name, err) })
}

// extractZip returns the files in a zip archive, without directories and hidden files.
// If the archive is an Excel workbook, it returns the archive itself.
func (in *Input) extractZip(ctx context.Context, file extractedFile, layerCount int) ([]extractedFile, error) {
	size, _, err := file.Size(ctx, content.UntilEOF)
	if err != nil {
		return nil, err
	}
	// For an insecure member name, NewReader returns a usable archive together with an error.
	archive, err := zip.NewReader(content.ReopeningReader{Context: ctx, Content: file.Content}, size)
	isWorkbook := in.options.Format == FormatXLSX ||
		DetectFormatByExtension(file.decompressedName) == FormatXLSX ||
		archive != nil && slices.ContainsFunc(archive.File, isContentTypesPart)
	if isWorkbook {
		file.format = FormatXLSX
		return []extractedFile{file}, nil
	}
	if archive == nil {
		return nil, content.WrapDecompressionError(file.name, err)
	}
	var files []extractedFile
	for _, member := range archive.File {
		if member.FileInfo().IsDir() || objkey.IsHidden(strings.TrimPrefix(member.Name, "./")) {
			continue
		}
		memberFile := extractedFile{name: file.name + "/" + member.Name, decompressedName: strings.ToLower(member.Name)}
		memberFile.Content, err = in.spoolDecompressed(ctx, memberFile.name, member.Open)
		if err != nil {
			return nil, err
		}
		extracted, err := in.extractFiles(ctx, memberFile, layerCount+1)
		if err != nil {
			return nil, err
		}
		files = append(files, extracted...)
	}
	if len(files) == 0 {
		return nil, fault.BadData("the archive holds no files").At(file.name, 0).
			WithHint("check the program that wrote it")
	}
	return files, nil
}

// isContentTypesPart reports whether member is the manifest that every Office Open XML document has.
func isContentTypesPart(member *zip.File) bool { return member.Name == "[Content_Types].xml" }
