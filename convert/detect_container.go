package convert

import (
	"github.com/s3hive/s3hive/internal/content"
)

// Container is the outermost layer of a file. Exactly one of its fields is set.
type Container struct {
	// Compression is the extension by which query engines recognize the codec: ".gz", ".bz2" or ".zst".
	Compression string
	// Format is the format of an uncompressed file.
	Format InputFormat
}

// ContainerHeadSize is the number of leading bytes that [DetectContainer] and [DetectFormat] examine.
const ContainerHeadSize = 512

// DetectContainer classifies a file by its name and head, its leading bytes, with the rules of [Open].
// It ignores the encoding and the dialect characters in options. An unsupported binary format is a bad-data error.
func DetectContainer(name string, head []byte, options ReadOptions) (Container, error) {
	if codec := content.DetectCodec(head); codec != nil {
		return Container{Compression: codec.Extensions[0]}, nil
	}
	in := Input{options: options}
	file := extractedFile{name: name, decompressedName: name}
	inputFormat, err := in.detectFormat(file, head[:min(len(head), ContainerHeadSize)])
	return Container{Format: inputFormat}, err
}

// DetectFormat returns the format of a decompressed file, as [Open] does with the default options. name is for
// messages, decompressedName lacks the codec's extension, and head is the leading decompressed bytes.
// An unsupported binary format is a bad-data error.
func DetectFormat(name, decompressedName string, head []byte) (InputFormat, error) {
	file := extractedFile{name: name, decompressedName: decompressedName}
	return new(Input).detectFormat(file, head[:min(len(head), ContainerHeadSize)])
}
