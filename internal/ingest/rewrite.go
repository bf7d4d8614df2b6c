package ingest

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// rewriter stages new versions of a table's data files, without some rows or with other types.
type rewriter struct {
	destination Destination
	stager      *staging.Stager
	resources   convert.Resources
	// cache holds the staged files for a repeated plan, by a hash of all that determines their content.
	cache map[string]*staging.File
}

func newRewriter(destination Destination, stager *staging.Stager, resources convert.Resources) *rewriter {
	return &rewriter{destination: destination, stager: stager, resources: resources, cache: map[string]*staging.File{}}
}

func (r *rewriter) clearCache() { clear(r.cache) }

// rewriteSpec says how files are rewritten: they are read as before describes them, and written as after does.
type rewriteSpec struct {
	before, after *table.Metadata
	// isRetyped says that column types change, so that every file is rewritten.
	isRetyped bool
}

// openDataFiles returns, by key, a source for each of keys that exists. definition is the table for which they were written.
func (r *rewriter) openDataFiles(
	ctx context.Context,
	base table.Snapshot,
	definition *schema.Table,
	keys []string,
) (map[string]convert.Source, error) {
	objects, err := base.FindFiles(ctx, keys)
	if err != nil {
		return nil, err
	}
	files := map[string]convert.Source{}
	for _, key := range keys {
		if object, exists := objects[key]; exists {
			file := source.FromObject(r.destination.Store, r.destination.Location, object)
			file.Table = definition
			files[key] = file
		}
	}
	return files, nil
}

// rewriteAffectedFiles removes from inv each file that has no rows left, and replaces each that has lost only some or
// whose types change. It moves the row ranges of the remaining records to the new files.
func (r *rewriter) rewriteAffectedFiles(ctx context.Context, base table.Snapshot, inv *inventory, spec rewriteSpec) error {
	remainingRanges := inv.groupRangesByFile()
	for key := range inv.deletedRanges {
		if remainingRanges[key] == nil {
			inv.removedFiles = append(inv.removedFiles, key)
		}
	}
	var keys []string
	for key := range remainingRanges {
		if spec.isRetyped || inv.deletedRanges[key] != nil {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	slices.Sort(keys)
	files, err := r.openDataFiles(ctx, base, &spec.before.Table, keys)
	if err != nil {
		return err
	}
	for _, key := range keys {
		file, exists := files[key]
		if !exists {
			continue // It was deleted outside s3hive, which the next push of its sources reports.
		}
		file.SkipRanges = inv.deletedRanges[key]
		rewritten, err := r.rewriteFile(ctx, key, file, spec.after)
		if err != nil {
			return err
		}
		recordedRowCount := inv.moveRanges(remainingRanges[key], rewritten.Key)
		if recordedRowCount != rewritten.Rows {
			return fault.Conflict("data file %s has %d remaining rows, but the ledger records %d; it was modified outside s3hive",
				file.Name, rewritten.Rows, recordedRowCount).
				WithHint("restore that file, or push all the table's sources again with --mode overwrite")
		}
		inv.rewrittenFiles = append(
			inv.rewrittenFiles,
			table.DataFile{Staged: rewritten.Upload, RowCount: rewritten.Rows, ReplacedKey: key},
		)
		inv.removedFiles = append(inv.removedFiles, key)
	}
	return nil
}

// moveRanges makes the ranges of one file consecutive ranges of the file newKey, in the same order.
// It returns their total row count.
func (inv *inventory) moveRanges(ranges []ownedRange, newKey string) int64 {
	slices.SortFunc(ranges, func(a, b ownedRange) int { return cmp.Compare(a.FirstRow, b.FirstRow) })
	var rowCount int64
	for _, rowRange := range ranges {
		rowRange.FileKey = newKey
		rowRange.FirstRow = rowCount
		rowCount += rowRange.RowCount
		inv.isModified[rowRange.recordID] = true
	}
	return rowCount
}

// rewriteFile stages, in the directory of key, one file with the rows of file and the columns of metadata.
func (r *rewriter) rewriteFile(
	ctx context.Context,
	key string,
	file convert.Source,
	metadata *table.Metadata,
) (*staging.File, error) {
	target := &convert.Target{Evolve: evolveAlways}
	for _, column := range metadata.Columns {
		// A data file has the columns' names, not the headers of the original sources.
		target.Columns = append(target.Columns, schema.Column{Name: column.Name, Type: column.Type})
	}
	options := convert.WriteOptions{Encoding: convert.Parquet, Compression: metadata.Compression, Timestamps: metadata.Timestamps}
	if metadata.Storage.Format == schema.Text {
		options.Encoding = convert.HiveText
		options.Storage = &metadata.Storage
	}
	cacheKey := key + hashJSON(file.SkipRanges) + hashJSON(target) + hashJSON(options)
	if cached := r.cache[cacheKey]; cached != nil {
		return cached, nil
	}

	directory := strings.TrimPrefix(path.Dir("/"+key), "/")
	naming := staging.Naming{
		GetDirectory: func(convert.File) (string, error) { return directory, nil },
		Extension:    options.Extension(),
	}
	staged, err := r.stager.StageConversion(ctx, naming, func(ctx context.Context, sink convert.Sink) error {
		opened, err := convert.Open(ctx, []convert.Source{file}, convert.ReadOptions{Target: target}, r.resources)
		if err != nil {
			return err
		}
		_, writeErr := opened.Write(ctx, options, sink)
		return errors.Join(writeErr, opened.Close())
	})
	if err != nil {
		return nil, err
	}
	r.cache[cacheKey] = staged[0] // Without a MaxFileSize or partition keys, there is exactly one file.
	return staged[0], nil
}
