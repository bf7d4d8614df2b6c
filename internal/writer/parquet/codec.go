package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/gzip"
	"github.com/parquet-go/parquet-go/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
)

// codec compresses pages. A compressed page is the output of appendStart, followed by that of any number of
// appendContinuation calls. The continuations may be compressed before the start.
type codec struct {
	id format.CompressionCodec
	// appendStart appends the compressed levels and values to dst.
	// pageSize is the uncompressed size of the whole page, including its continuations.
	appendStart func(dst []byte, pageSize int, levels, values []byte) ([]byte, error)
	// appendContinuation appends more compressed values to dst. It is nil if the codec needs the whole page at once.
	appendContinuation func(dst, values []byte) []byte
}

// newCodec returns the codec for a value of Options.Compression. The default is Snappy.
func newCodec(compression string) codec {
	switch compression {
	case "zstd":
		return newWholePageCodec(&zstd.Codec{Level: zstd.SpeedDefault})
	case "gzip":
		return newWholePageCodec(&gzip.Codec{Level: gzip.DefaultCompression})
	case "none":
		return codec{
			id: format.Uncompressed,
			appendStart: func(dst []byte, _ int, levels, values []byte) ([]byte, error) {
				return append(append(dst, levels...), values...), nil
			},
			appendContinuation: func(dst, values []byte) []byte { return append(dst, values...) },
		}
	default:
		// A Snappy stream is a length followed by elements that refer only backwards,
		// so the elements of separately compressed blocks can be concatenated into one stream.
		return codec{
			id: format.Snappy,
			appendStart: func(dst []byte, pageSize int, levels, values []byte) ([]byte, error) {
				dst = binary.AppendUvarint(dst, uint64(pageSize))
				dst = appendSnappyElements(dst, levels)
				return appendSnappyElements(dst, values), nil
			},
			appendContinuation: appendSnappyElements,
		}
	}
}

// newWholePageCodec returns a codec without continuations, which passes each page to compressor in one call.
// It reuses its buffers, so it is not safe for concurrent use.
func newWholePageCodec(compressor compress.Codec) codec {
	var uncompressed, compressed []byte
	return codec{
		id: compressor.CompressionCodec(),
		appendStart: func(dst []byte, _ int, levels, values []byte) (_ []byte, err error) {
			uncompressed = append(append(uncompressed[:0], levels...), values...)
			compressed, err = compressor.Encode(compressed[:0], uncompressed)
			return append(dst, compressed...), err
		},
	}
}

// snappyBlockSize is the input size for which both the encoder's hash table and its window stay in the CPU cache.
const snappyBlockSize = 64 << 10

// snappyPrefixSize is the minimum length of the dst argument of appendSnappyElements.
const snappyPrefixSize = binary.MaxVarintLen32

// appendSnappyElements compresses src, and appends the Snappy elements to dst without the leading length.
// To avoid a copy, it lets the encoder write each block's length over the last bytes of dst, and then restores
// those bytes. dst must therefore hold at least snappyPrefixSize bytes.
func appendSnappyElements(dst, src []byte) []byte {
	for block := range slices.Chunk(src, snappyBlockSize) {
		var saved [snappyPrefixSize]byte
		lengthSize := binary.PutUvarint(saved[:], uint64(len(block)))
		start := len(dst) - lengthSize
		dst = slices.Grow(dst, s2.MaxEncodedLen(len(block)))
		savedSize := copy(saved[:], dst[start:])
		encoded := s2.EncodeSnappy(dst[start:cap(dst)], block)
		dst = dst[:start+len(encoded)]
		copy(dst[start:], saved[:savedSize])
	}
	return dst
}
