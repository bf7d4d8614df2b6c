package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/s3hive/s3hive/bench/shape"
)

//go:embed inputs.py
var inputsScript string

// inputSpec describes an input file, or a directory of files. With -seed and -size, it determines the content.
type inputSpec struct {
	shape string
	// sizeFactor is the size of the shape's CSV file divided by -size. Zero means 1.
	sizeFactor float64
	// format is empty if the input is that CSV file. Otherwise it is "xlsx", or the NAME of the function write_NAME
	// in inputs.py that converts the CSV file.
	format    string
	extension string // of the converted file
}

// prepareInput returns the path of the input, which it generates unless it is in the cache directory.
// In both cases the input is in the page cache afterwards, so that no timed run reads it from disk.
func (c config) prepareInput(ctx context.Context, spec inputSpec) (string, error) {
	// The file name includes the checksum of a sample, so that a change to the generator invalidates the cache.
	const sampleSize = 100_000
	sampleHash := crc32.NewIEEE()
	if _, err := shape.Write(sampleHash, spec.shape, c.seed, sampleSize); err != nil {
		return "", err
	}
	size := int64(c.sizeMB * megabyte * cmp.Or(spec.sizeFactor, 1))
	stem := filepath.Join(c.cacheDirectory, fmt.Sprintf("%d-%d-%08x-%s", c.seed, size, sampleHash.Sum32(), spec.shape))
	csvPath := stem + ".csv"
	err := ensureCached(csvPath, func(path string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		_, err = shape.Write(file, spec.shape, c.seed, size)
		return errors.Join(err, file.Close())
	})
	if err != nil || spec.format == "" {
		return csvPath, err
	}
	convertedPath := stem + "-" + spec.format + spec.extension
	err = ensureCached(convertedPath, func(path string) error {
		if spec.format == "xlsx" {
			return writeWorkbook(csvPath, path)
		}
		_, err := c.runPython(ctx, inputsScript, spec.format, csvPath, path)
		return err
	})
	return convertedPath, err
}

// ensureCached creates the file or directory at path unless it exists, and loads it into the page cache.
// create writes to a temporary path, which is renamed on success.
func ensureCached(path string, create func(path string) error) error {
	if _, err := os.Stat(path); err == nil {
		return warmPageCache(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partialPath := filepath.Join(filepath.Dir(path), "partial-"+filepath.Base(path))
	if err := os.RemoveAll(partialPath); err != nil {
		return err
	}
	if err := create(partialPath); err != nil {
		return err
	}
	if err := os.Rename(partialPath, path); err != nil {
		return err
	}
	return warmPageCache(path)
}

// warmPageCache reads every file at or under root. It also syncs each, so that no write-back slows a timed run.
func warmPageCache(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, file)
		return errors.Join(err, file.Sync(), file.Close())
	})
}
