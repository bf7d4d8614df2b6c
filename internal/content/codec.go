package content

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/s3hive/s3hive/internal/fault"
)

// Codec is a compression format that applies to a whole file.
type Codec struct {
	// Extensions include the dot. Query engines recognize the codec by the first one only.
	Extensions []string
	// NewReader returns a reader of the decompressed bytes. Closing it does not close compressed.
	NewReader func(compressed io.Reader) (io.ReadCloser, error)

	// magics are the byte sequences of which one starts a compressed file. A '?' matches any byte.
	magics []string
}

// Codecs are the supported compression formats. Callers must not modify the slice.
var Codecs = []Codec{
	{
		Extensions: []string{".gz", ".gzip"},
		NewReader:  func(compressed io.Reader) (io.ReadCloser, error) { return gzip.NewReader(compressed) },
		magics:     []string{"\x1f\x8b"},
	},
	{
		Extensions: []string{".bz2"},
		NewReader:  func(compressed io.Reader) (io.ReadCloser, error) { return bzip2.NewReader(compressed, nil) },
		magics:     []string{"BZh?1AY&SY", "BZh?\x17rE8P"}, // a first block, or the end of an empty stream
	},
	{
		Extensions: []string{".zst", ".zstd"},
		NewReader:  newZstdReader,
		magics:     []string{"\x28\xb5\x2f\xfd", "?\x2a\x4d\x18"}, // a frame, or a skippable frame
	},
}

func newZstdReader(compressed io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(compressed)
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// MatchesMagic reports whether head, the leading bytes of a file, starts with the magic bytes of the codec.
func (c *Codec) MatchesMagic(head []byte) bool {
	matchesByte := func(expected, actual byte) bool { return expected == actual || expected == '?' }
	return slices.ContainsFunc(c.magics, func(magic string) bool {
		return len(head) >= len(magic) && slices.EqualFunc([]byte(magic), head[:len(magic)], matchesByte)
	})
}

// DetectCodec returns the codec whose magic bytes start head, or nil if there is none.
func DetectCodec(head []byte) *Codec {
	for i := range Codecs {
		if Codecs[i].MatchesMagic(head) {
			return &Codecs[i]
		}
	}
	return nil
}

// WrapDecompressionError reports err, which occurred while the named file was decompressed, as bad data.
// It returns a *ReadError unchanged, because that is a failure to read the compressed bytes.
func WrapDecompressionError(name string, err error) error {
	if _, isReadError := errors.AsType[*ReadError](err); isReadError {
		return err
	}
	return fault.BadData("the compressed file is truncated or corrupt: %w", err).At(name, 0).
		WithHint("fetch or write it again")
}

// HasUTF16BOM reports whether head starts with a UTF-16 byte order mark of either byte order.
func HasUTF16BOM(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}
