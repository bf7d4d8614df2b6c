package ingest

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// cachedConversion is the outcome of a conversion, kept for a plan that is repeated after another run's commit.
type cachedConversion struct {
	conversion *Conversion
	err        error
	// cacheKeys identify the layouts and sources for which the outcome is valid.
	cacheKeys []string
}

// convertSources stages sources for fileLayout, unless an earlier plan has, and then hashes them.
func (p *pushPlanner) convertSources(
	ctx context.Context,
	base table.Snapshot,
	fileLayout *layout,
	sources []*pushSource,
) (*Conversion, error) {
	if err := p.prepareTarget(ctx, base, fileLayout, sources); err != nil {
		return nil, err
	}
	cacheKey := computeCacheKey(fileLayout, sources)
	if p.lastConversion == nil || !slices.Contains(p.lastConversion.cacheKeys, cacheKey) {
		if err := p.destination.CheckEngineSupport(ctx, fileLayout.describeStorage(p.destination)); err != nil {
			return nil, err
		}
		conversion, err := p.runConverter(ctx, base, fileLayout, sources)
		p.lastConversion = &cachedConversion{conversion: conversion, err: err, cacheKeys: []string{cacheKey}}
		if err == nil && fileLayout.existing == nil {
			p.cacheForResultingTable(fileLayout, sources)
		}
	}
	if p.lastConversion.err != nil || !p.destination.Table.TracksSources() {
		return p.lastConversion.conversion, p.lastConversion.err
	}
	return p.lastConversion.conversion, source.ComputeHashes(ctx, unwrapSources(sources))
}

// prepareTarget applies the options for schema evolution to fileLayout.target, if there is one, after checking that
// the catalog still has its columns.
func (p *pushPlanner) prepareTarget(ctx context.Context, base table.Snapshot, fileLayout *layout, sources []*pushSource) error {
	if fileLayout.target == nil {
		return nil
	}
	fileLayout.target.Evolve = p.options.Evolve
	fileLayout.mayWiden = p.options.Widen
	if err := base.CheckCatalogSchema(); err != nil || !p.options.Widen {
		return err
	}
	return p.widenTarget(ctx, base, fileLayout, sources)
}

// runConverter calls the Converter, and sets the row count of each source.
func (p *pushPlanner) runConverter(
	ctx context.Context,
	base table.Snapshot,
	fileLayout *layout,
	sources []*pushSource,
) (*Conversion, error) {
	keys := fileLayout.listKeyColumns()
	request := ConversionRequest{
		Input:        p.input.Select(unwrapSources(sources), fileLayout.target),
		WriteOptions: fileLayout.writeOptions,
		IsNewSchema:  fileLayout.isNewSchema,
		Stager:       p.stager,
		Naming: staging.Naming{
			GetDirectory: func(file convert.File) (string, error) {
				return base.GetDataDirectory(keys, fileLayout.getPartitionValues(file))
			},
			Extension: fileLayout.writeOptions.Extension(),
		},
		ValidateColumns: func(result *convert.Result) error {
			_, _, err := fileLayout.buildMetadata(p.destination, result)
			return err
		},
	}
	request.WriteOptions.Tally = p.options.ComputeChecksums
	conversion, err := p.options.Converter.ConvertSources(ctx, request)
	if err != nil {
		return nil, err
	}

	for _, src := range sources {
		src.rowCount = 0
	}
	for _, file := range conversion.Files {
		for _, run := range file.Runs {
			sources[run.Source].rowCount += run.Rows
		}
	}
	// A file without rows serves only to show the columns of a new schema to readers that have no catalog.
	if !fileLayout.isNewSchema {
		conversion.Files = slices.DeleteFunc(conversion.Files, func(file *staging.File) bool { return file.Rows == 0 })
	}
	return conversion, nil
}

// cacheForResultingTable also caches the conversion of a new table under the layout of an append to that table,
// so that a retry reuses the files if a concurrent push creates the same schema first.
func (p *pushPlanner) cacheForResultingTable(fileLayout *layout, sources []*pushSource) {
	metadata, result, err := fileLayout.buildMetadata(p.destination, p.lastConversion.conversion.Result)
	if err != nil {
		return // The plan reports it.
	}
	p.lastConversion.conversion.Result = result // An append must get the key types of the table, not the inferred ones.
	appendLayout, err := newLayout(fileLayout.request, metadata, false)
	if err != nil {
		return
	}
	appendLayout.target.Evolve = p.options.Evolve
	p.lastConversion.cacheKeys = append(p.lastConversion.cacheKeys, computeCacheKey(appendLayout, sources))
}

// computeCacheKey returns a string that is the same for layouts that make the same files of sources. It is never stored.
func computeCacheKey(fileLayout *layout, sources []*pushSource) string {
	parts := []string{hashJSON(fileLayout.writeOptions), hashJSON(fileLayout.target)}
	for _, key := range fileLayout.keys {
		parts = append(parts, key.Name, key.fixedValue)
	}
	for _, src := range sources {
		parts = append(parts, src.Name, src.Sheet)
	}
	return hashJSON(parts)
}

// describeStorage returns the table as far as it is known before a conversion: its location, storage and key names.
func (l *layout) describeStorage(destination Destination) schema.Table {
	return schema.Table{Location: destination.Location.String(), Storage: l.storage, PartitionKeys: l.listKeyColumns()}
}
