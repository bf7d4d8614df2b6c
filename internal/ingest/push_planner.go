package ingest

import (
	"context"
	"errors"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
)

// pushPlanner is the table.Planner of Push. Only its caches change from one plan to the next.
type pushPlanner struct {
	destination Destination
	options     PushOptions
	input       *source.Input
	sources     []*pushSource
	// fixedPartition and readOptionsHash are what identifies a pushed source besides its name and content.
	fixedPartition  string
	readOptionsHash string
	// isRerun says that an earlier run of the same command did not end.
	isRerun bool

	stager   *staging.Stager
	rewriter *rewriter
	// lastConversion is nil until the first conversion.
	lastConversion *cachedConversion
}

// pushPlan is what one plan of a push decided, besides its table.Change.
type pushPlan struct {
	layout          *layout
	selection       *sourceSelection
	conversion      *convert.Result
	statements      []string
	deletedRowCount int64
	// isConverted says that conversion is of the selected sources. Otherwise the plan writes no rows.
	isConverted bool
}

// newPushPlanner prepares the sources of input for repeated plans: they are hashed as they are read, and streams are spooled.
func newPushPlanner(
	ctx context.Context,
	destination Destination,
	input *source.Input,
	options PushOptions,
	stager *staging.Stager,
) (*pushPlanner, error) {
	fixedKeys, err := parseFixedKeys(options.Layout.Partition)
	if err != nil {
		return nil, err
	}
	if options.Converter == nil {
		options.Converter = localConverter{}
	}
	p := &pushPlanner{
		destination:     destination,
		options:         options,
		input:           input,
		fixedPartition:  formatFixedPartition(fixedKeys),
		readOptionsHash: hashReadOptions(input.Options.ReadOptions),
		stager:          stager,
		rewriter:        newRewriter(destination, stager, input.GetResources()),
	}
	tracksSources := destination.Table.TracksSources()
	for _, src := range input.Sources {
		if tracksSources {
			src.EnableHashing()
		}
		p.sources = append(p.sources, &pushSource{
			Source:          src,
			explicitName:    options.SourceName,
			readOptionsHash: p.readOptionsHash,
			sheetSelector:   input.Options.Sheet,
		})
	}
	if err := input.SpoolStreams(ctx); err != nil {
		return nil, err
	}
	if !tracksSources {
		return p, nil
	}
	return p, p.splitWorkbooks(ctx)
}

func (p *pushPlanner) DiscardStagedFiles() {
	p.lastConversion = nil
	p.rewriter.clearCache()
}

// PlanChange selects the sources that base does not have yet, converts them, and builds the change.
func (p *pushPlanner) PlanChange(ctx context.Context, base table.Snapshot) (table.Change, *pushPlan, error) {
	if !p.options.DryRun {
		if err := base.CheckWritable(ctx); err != nil {
			return table.Change{}, nil, err
		}
	}
	fileLayout, err := p.loadLayout(ctx, base)
	if err != nil {
		return table.Change{}, nil, err
	}
	selection, conversion, err := p.selectAndConvert(ctx, base, fileLayout)
	if err != nil {
		return table.Change{}, nil, err
	}
	plan := &pushPlan{layout: fileLayout, selection: selection}
	var change table.Change
	if conversion == nil {
		change, err = p.buildChangeWithoutRows(ctx, base, plan)
	} else {
		change, err = p.buildChangeWithRows(ctx, base, plan, conversion)
	}
	return change, plan, err
}

// replacesTable reports whether the push overwrites all partitions, and so may change the schema and the partition keys.
func (p *pushPlanner) replacesTable() bool {
	return p.options.Mode == Overwrite && p.fixedPartition == ""
}

// keepsSchemaInOverwrite reports whether the push replaces all rows, but converts for the table's present columns.
func (p *pushPlanner) keepsSchemaInOverwrite() bool {
	return p.replacesTable() && p.options.Evolve == evolveNever
}

// loadLayout returns the layout that the options and the table's metadata give.
func (p *pushPlanner) loadLayout(ctx context.Context, base table.Snapshot) (*layout, error) {
	// A push that discards or rejects all existing files does not need their schema.
	origin := table.FromDataFiles
	if p.options.Mode == Create || p.replacesTable() && !p.keepsSchemaInOverwrite() {
		origin = table.FromCatalog
	}
	metadata, err := base.LoadMetadata(ctx, origin)
	if p.keepsSchemaInOverwrite() && errors.Is(err, table.ErrUnknownSchema) {
		return nil, fault.Conflict("%w", err).
			WithHint("--evolve never needs the table's columns: give --register, or replace the files with --evolve always --force")
	}
	if err != nil {
		return nil, err
	}
	fileLayout, err := newLayout(newLayoutRequest(p.options.Layout, p.input), metadata, p.replacesTable())
	if err != nil {
		return nil, err
	}
	if p.keepsSchemaInOverwrite() && metadata != nil {
		fileLayout.keepSchema()
	}
	if p.options.Mode == OverwritePartitions && len(fileLayout.keys) == 0 {
		return nil, fault.Usage("--mode overwrite-partitions is for a table with partitions").
			WithHint("%s", fileLayout.getPartitioningHint("--mode"))
	}
	return fileLayout, nil
}

// selectAndConvert returns the sources to write and their conversion, which is nil if they have no header or there are
// none. A conversion yields the hashes and row counts by which duplicates are found, so it selects again after each,
// until the selection is stable.
func (p *pushPlanner) selectAndConvert(
	ctx context.Context,
	base table.Snapshot,
	fileLayout *layout,
) (*sourceSelection, *Conversion, error) {
	var convertedSources []*pushSource
	var conversion *Conversion
	for {
		selection, err := p.selectSources(ctx, base, fileLayout)
		switch {
		case err != nil:
			return nil, nil, err
		case len(selection.toWrite) == 0:
			return selection, nil, nil
		case slices.Equal(selection.toWrite, convertedSources):
			return selection, conversion, nil
		}
		convertedSources = selection.toWrite
		conversion, err = p.convertWithStoredUnits(ctx, base, fileLayout, convertedSources)
		if err != nil {
			return selection, nil, p.handleConversionError(ctx, fileLayout, selection, err)
		}
	}
}

// handleConversionError returns nil if conversionErr only means that the selected sources are empty, and the push can
// go on without rows. It then updates selection. Otherwise it returns the error of the push.
func (p *pushPlanner) handleConversionError(
	ctx context.Context,
	fileLayout *layout,
	selection *sourceSelection,
	conversionErr error,
) error {
	if errors.Is(conversionErr, convert.ErrEmpty) {
		hasEarlierSources := len(selection.toWrite) < len(p.sources) || len(selection.replacedRecords) > 0
		switch {
		case !p.options.Mode.isOverwrite() && hasEarlierSources:
			selection.skipNewEmptySources()
			return nil
		case p.options.Mode == Overwrite && fileLayout.existing != nil:
			return source.ComputeHashes(ctx, unwrapSources(selection.toWrite)) // The table keeps its columns.
		}
	}
	if p.keepsSchemaInOverwrite() {
		addEvolveHint(conversionErr)
	}
	return conversionErr
}
