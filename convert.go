package s3hive

import (
	"context"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/export"
)

// ConvertOptions are the options of Convert.
type ConvertOptions struct {
	Input InputOptions
	// Write says how the file is laid out. The output's name gives the Encoding, and there is no MaxFileSize.
	Write convert.WriteOptions
}

// ConvertResult is the file that Convert wrote.
type ConvertResult struct {
	*convert.Result
	File File
}

// File is a data file that was written.
type File struct {
	// Path is a URL after Push, and the output as it was named after Convert.
	Path string `json:"path"`
	Size int64  `json:"bytes"`
	Rows int64  `json:"rows"`
}

// Convert writes the rows of the inputs to one local file, whose name ends in .parquet, .csv, .tsv,
// .csv.gz or .tsv.gz. The file appears, or replaces an older one, only when it is complete.
func Convert(ctx context.Context, open StoreOpener, from Input, output string, opts ConvertOptions) (*ConvertResult, error) {
	writeOptions, err := export.ResolveWriteOptions(output, opts.Write)
	if err != nil {
		return nil, err
	}
	input, err := from.resolveSources(ctx, open, opts.Input.toSourceOptions(newProgressReporter(opts.Input)))
	if err != nil {
		return nil, err
	}
	defer input.Close()
	result, file, err := export.WriteFile(ctx, input, output, writeOptions)
	if err != nil {
		return nil, err
	}
	return &ConvertResult{Result: result, File: File{Path: file.Path, Size: file.Size, Rows: file.Rows}}, nil
}
