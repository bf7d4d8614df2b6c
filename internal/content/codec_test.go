package content

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

func TestDetectCodec(t *testing.T) {
	for head, expected := range map[string]string{
		"":                 "",
		"\x1f":             "",
		"\x1f\x8b":         ".gz",
		"BZh,name\n1,2\n":  "",
		"BZh91AY&SY":       ".bz2",
		"BZh1\x17rE8P\x90": ".bz2", // an empty stream
		"\x28\xb5\x2f\xfd": ".zst",
		"\x5e\x2a\x4d\x18": ".zst", // a skippable frame
	} {
		var actual string
		if codec := DetectCodec([]byte(head)); codec != nil {
			actual = codec.Extensions[0]
		}
		if actual != expected {
			t.Errorf("%q: got %q, expected %q", head, actual, expected)
		}
	}
}

func decompressBytes(codec *Codec, compressed []byte) (string, error) {
	reader, err := codec.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return "", err
	}
	defer reader.Close()
	text, err := io.ReadAll(reader)
	return string(text), err
}

func TestCodecsDecompressAndDetectTruncation(t *testing.T) {
	for name, hexBytes := range map[string]string{
		"gzip":  "1f8b08000000000002034bd449e20200c510972404000000",
		"bzip2": "425a683931415926535903433ae000000151000010000430002000219a68334d173c5dc914e142400d0ceb80",
		"zstd":  "28b52ffd2004210000612c620a", // one raw block, as RFC 8878 specifies it
	} {
		compressed, err := hex.DecodeString(hexBytes)
		if err != nil {
			t.Fatal(err)
		}
		codec := DetectCodec(compressed)
		if actual, err := decompressBytes(codec, compressed); err != nil || actual != "a,b\n" {
			t.Errorf("%s: got %q and %v", name, actual, err)
		}
		if _, err := decompressBytes(codec, compressed[:len(compressed)-2]); err == nil {
			t.Errorf("%s: truncated input gave no error", name)
		}
	}
}

func TestWrapDecompressionError(t *testing.T) {
	if err := WrapDecompressionError("a.gz", io.ErrUnexpectedEOF); !errors.Is(err, fault.ErrBadData) {
		t.Errorf("a decoder error gave %v, expected bad data", err)
	}
	err := WrapDecompressionError("a.gz", &ReadError{errSourceFailed})
	if errors.Is(err, fault.ErrBadData) || !errors.Is(err, errSourceFailed) {
		t.Errorf("a read error gave %v, expected it unchanged", err)
	}
}

func TestHasUTF16BOM(t *testing.T) {
	for head, expected := range map[string]bool{"\xff\xfea": true, "\xfe\xff": true, "\xef\xbb\xbf": false, "\xff": false} {
		if actual := HasUTF16BOM([]byte(head)); actual != expected {
			t.Errorf("%q: got %t, expected %t", head, actual, expected)
		}
	}
}
