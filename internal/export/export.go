// Package export converts an input to one local file. Start at [ResolveWriteOptions], and then call [WriteFile].
package export

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/upload"
)

// ResolveWriteOptions completes options with the encoding and compression that the extension of outputPath gives.
func ResolveWriteOptions(outputPath string, options convert.WriteOptions) (convert.WriteOptions, error) {
	if strings.Contains(outputPath, "://") {
		return options, fault.Usage("convert writes a local file, and %s is a URL", fault.Quote(outputPath)).
			WithHint("use push to upload data to S3")
	}
	if options.Encoding != "" || options.MaxFileSize != 0 {
		return options, fault.Usage("convert writes one file, in the encoding that its name gives")
	}
	name, isGzip := strings.CutSuffix(strings.ToLower(outputPath), ".gz")
	switch extension := filepath.Ext(name); {
	case extension == ".parquet" && !isGzip:
		if options.Delimiter != "" {
			return options, fault.Usage("--output-delimiter is for text, and the output is Parquet").
				WithHint("name a .csv file, or omit the flag")
		}
		options.Encoding = convert.Parquet
		return options.Resolve()
	case extension != ".csv" && extension != ".tsv":
		return options, fault.Usage("cannot determine the format of the output %s", fault.Quote(outputPath)).
			WithHint("end its name in .parquet, .csv, .tsv or .csv.gz")
	case extension == ".tsv" && options.Delimiter == "":
		options.Delimiter = "tab"
	}
	compression := "none"
	if isGzip {
		compression = "gzip"
	}
	if options.Compression != "" && options.Compression != compression {
		return options, fault.Usage("--compression %s conflicts with the file name %s", options.Compression, fault.Quote(outputPath)).
			WithHint("omit the flag: text is gzipped when its name ends in .gz")
	}
	options.Encoding = convert.CSV
	options.Compression = compression
	return options.Resolve()
}

// WriteFile converts input into a temp file beside outputPath, and renames that once it is complete.
// The Path of the returned file is outputPath.
func WriteFile(
	ctx context.Context,
	input *source.Input,
	outputPath string,
	options convert.WriteOptions,
) (*convert.Result, convert.File, error) {
	targetPath, err := resolveTargetPath(input, outputPath)
	if err != nil {
		return nil, convert.File{}, err
	}
	tempDir, err := staging.CreateTempDir(filepath.Dir(targetPath))
	if err != nil {
		return nil, convert.File{}, fmt.Errorf("write %s: %w", outputPath, err)
	}
	defer os.RemoveAll(tempDir)
	input.Options.TempDir = tempDir

	var sink singleFileSink
	result, err := input.WriteFiles(ctx, options, &sink)
	if err != nil {
		return nil, convert.File{}, err
	}
	if err := ctx.Err(); err != nil {
		return nil, convert.File{}, err
	}
	if err := replaceFile(sink.file.Path, targetPath); err != nil {
		return nil, convert.File{}, fmt.Errorf("write %s: %w", outputPath, err)
	}
	sink.file.Path = outputPath
	return result, sink.file, nil
}

// resolveTargetPath returns the file to create or replace, which is the target of outputPath if that is a symbolic link.
// An output that is an input, or is not a regular file, is a usage error.
func resolveTargetPath(input *source.Input, outputPath string) (string, error) {
	location, err := upload.NewLocalLocation(outputPath)
	if err != nil {
		return "", err
	}
	if err := input.ValidateOutput("the output", location); err != nil {
		return "", err
	}
	existing, err := os.Stat(outputPath)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(outputPath)); errors.Is(err, fs.ErrNotExist) {
			return "", fault.Usage("the directory of the output %s does not exist", fault.Quote(outputPath)).
				WithHint("create it first")
		}
		return outputPath, nil
	}
	if err != nil {
		return "", fmt.Errorf("check the output: %w", err)
	}
	if !existing.Mode().IsRegular() {
		return "", fault.Usage("the output %s is not a regular file", fault.Quote(outputPath)).WithHint("choose another name")
	}
	for _, src := range input.Sources {
		if info, err := os.Stat(src.Name); err == nil && os.SameFile(existing, info) {
			return "", fault.Usage("the output %s is also an input", fault.Quote(outputPath)).WithHint("choose another name")
		}
	}
	return filepath.EvalSymlinks(outputPath)
}

// replaceFile renames tempPath to targetPath, with the permissions of the file that it replaces, or else those that
// the umask gives a new file.
func replaceFile(tempPath, targetPath string) error {
	info, err := os.Stat(targetPath)
	if errors.Is(err, fs.ErrNotExist) {
		probePath := tempPath + ".mode"
		if err := os.WriteFile(probePath, nil, 0o666); err != nil {
			return err
		}
		info, err = os.Stat(probePath)
	}
	if err != nil {
		return err
	}
	if err := os.Chmod(tempPath, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Rename(tempPath, targetPath)
}

// singleFileSink is the convert.Sink of a conversion that writes one file.
type singleFileSink struct{ file convert.File }

func (s *singleFileSink) Take(_ context.Context, file convert.File) error {
	s.file = file
	return nil
}

func (s *singleFileSink) Discard(context.Context) error {
	if s.file.Path == "" {
		return nil
	}
	path := s.file.Path
	s.file = convert.File{}
	return os.Remove(path)
}
