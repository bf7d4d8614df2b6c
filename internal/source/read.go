package source

import (
	"cmp"
	"context"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
)

// GetResources returns what a conversion of the input may use, without a progress callback.
func (in *Input) GetResources() convert.Resources {
	return convert.Resources{Workers: in.Options.WorkerCount, TempDir: in.Options.TempDir}
}

// InferSchema reads every row for the column types, and writes only the rejects file.
func (in *Input) InferSchema(ctx context.Context) (*convert.Result, error) {
	opened, err := in.openSources(ctx, in.Options.OnReadProgress)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	result, err := opened.InferTypes(ctx)
	if err != nil {
		return nil, err
	}
	return result, in.reportRejects(result)
}

// WriteFiles converts every row into files in Options.TempDir, and passes them to sink. It sets the SheetName of
// workbooks, and writes the rejects file before it returns, so before any accepted row is visible.
func (in *Input) WriteFiles(ctx context.Context, options convert.WriteOptions, sink convert.Sink) (*convert.Result, error) {
	opened, err := in.openSources(ctx, in.Options.OnWriteProgress)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	for i, sheetName := range opened.GetSheetNames() {
		in.Sources[i].SheetName = cmp.Or(sheetName, in.Sources[i].SheetName)
	}
	result, err := opened.Write(ctx, options, sink)
	if err != nil {
		return nil, err
	}
	return result, in.reportRejects(result)
}

// ComputeChecksums reads every row as WriteFiles would, for the result's row count and checksums. It writes nothing.
func (in *Input) ComputeChecksums(ctx context.Context, options convert.WriteOptions) (*convert.Result, error) {
	opened, err := in.openSources(ctx, in.Options.OnReadProgress)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.ComputeChecksums(ctx, options)
}

// WidenColumns returns the columns of Options.Target with types that hold every row of the input and of tableFiles,
// and each change of type. It writes nothing.
func (in *Input) WidenColumns(ctx context.Context, tableFiles []convert.Source) ([]schema.Column, []convert.Widening, error) {
	opened, err := in.openSources(ctx, in.Options.OnReadProgress)
	if err != nil {
		return nil, nil, err
	}
	defer opened.Close()
	return opened.WidenColumns(ctx, tableFiles)
}

func (in *Input) openSources(ctx context.Context, onProgress func(doneBytes, totalBytes int64)) (*convert.Input, error) {
	sources := make([]convert.Source, len(in.Sources))
	for i, source := range in.Sources {
		sources[i] = source.Source
	}
	resources := in.GetResources()
	resources.Progress = onProgress
	return convert.Open(ctx, sources, in.Options.ReadOptions, resources)
}
