// Command pack replaces tar, zip, gzip and sha256sum, which not every machine with Go has.
// The extension of the output path selects the format.
//
//	pack OUTPUT.tar.gz DIRECTORY
//	pack OUTPUT.zip DIRECTORY
//	pack OUTPUT.gz FILE
//	pack OUTPUT.txt DIRECTORY    (the SHA-256 of each file)
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

func main() {
	if err := runCommand(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

// runCommand writes the output file args[0] from the input args[1]. The output is built in memory, so it may be
// inside the input directory, and an error in reading the input leaves no file.
func runCommand(args []string) error {
	if len(args) != 2 {
		return fmt.Errorf("expected the arguments OUTPUT INPUT, received %q", args)
	}
	outputPath := args[0]
	inputPath := args[1]
	var write func(w io.Writer, inputPath string) error
	switch {
	case strings.HasSuffix(outputPath, ".tar.gz"):
		write = writeTarGzip
	case strings.HasSuffix(outputPath, ".zip"):
		write = writeZip
	case strings.HasSuffix(outputPath, ".gz"):
		write = writeGzip
	case strings.HasSuffix(outputPath, ".txt"):
		write = writeChecksums
	default:
		return fmt.Errorf("%s has an unknown extension, expected .tar.gz, .zip, .gz or .txt", outputPath)
	}
	var output bytes.Buffer
	if err := write(&output, inputPath); err != nil {
		return err
	}
	return os.WriteFile(outputPath, output.Bytes(), 0o644)
}

// forEachFile calls visit for each file under directory, recursively and in lexical order, until an error occurs.
// The name is slash-separated and relative to directory, and data is the file's content.
func forEachFile(directory string, visit func(name string, info fs.FileInfo, data []byte) error) error {
	files := os.DirFS(directory)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return visit(name, info, data)
	})
}

// getArchiveMode returns 0755 for a file that its owner can execute, and 0644 for any other, so that an archive
// does not depend on the builder's umask. Lambda runs bootstrap as a user other than its owner.
func getArchiveMode(info fs.FileInfo) fs.FileMode {
	const ownerExecuteBit = 0o100
	if info.Mode()&ownerExecuteBit != 0 {
		return 0o755
	}
	return 0o644
}

// writeChecksums writes the SHA-256 of each file under directory, in the format of sha256sum.
func writeChecksums(w io.Writer, directory string) error {
	return forEachFile(directory, func(name string, _ fs.FileInfo, data []byte) error {
		_, err := fmt.Fprintf(w, "%x  %s\n", sha256.Sum256(data), name)
		return err
	})
}

// writeTarGzip writes the files under directory as a gzip-compressed tar archive.
func writeTarGzip(w io.Writer, directory string) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	err := forEachFile(directory, func(name string, info fs.FileInfo, data []byte) error {
		header := &tar.Header{
			Name:    name,
			Mode:    int64(getArchiveMode(info)),
			Size:    int64(len(data)),
			ModTime: info.ModTime().Truncate(time.Second),
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err := archive.Write(data)
		return err
	})
	return errors.Join(err, archive.Close(), compressor.Close())
}

// writeZip writes the files under directory as a zip archive.
func writeZip(w io.Writer, directory string) error {
	archive := zip.NewWriter(w)
	err := forEachFile(directory, func(name string, info fs.FileInfo, data []byte) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()}
		header.SetMode(getArchiveMode(info))
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = member.Write(data)
		return err
	})
	return errors.Join(err, archive.Close())
}

// writeGzip writes the gzip-compressed content of the file at path.
func writeGzip(w io.Writer, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	compressor := gzip.NewWriter(w)
	_, err = compressor.Write(data)
	return errors.Join(err, compressor.Close())
}
