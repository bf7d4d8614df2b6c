package ingest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/table"
)

// maxUnitSources limits how many earlier sources are read, and hashed, to find the unit of a column.
const maxUnitSources = 8

// convertWithStoredUnits is convertSources for a table that may hold Parquet durations or periods as numbers, without
// a record of their unit. If the conversion needs that unit, it takes it from the table's earlier sources.
func (p *pushPlanner) convertWithStoredUnits(
	ctx context.Context,
	base table.Snapshot,
	fileLayout *layout,
	sources []*pushSource,
) (*Conversion, error) {
	conversion, conversionErr := p.convertSources(ctx, base, fileLayout, sources)
	if !errors.Is(conversionErr, convert.ErrUnknownUnit) {
		return conversion, conversionErr
	}
	units, err := p.findStoredUnits(ctx, base, fileLayout.target)
	if err != nil {
		return nil, err
	}
	if len(units) == 0 {
		return nil, conversionErr
	}
	maps.Copy(units, fileLayout.target.StoredUnits)
	fileLayout.target.StoredUnits = units
	return p.convertSources(ctx, base, fileLayout, sources)
}

// findStoredUnits returns, by column, the units on which the newest sources that still exist unchanged agree.
func (p *pushPlanner) findStoredUnits(
	ctx context.Context,
	base table.Snapshot,
	target *convert.Target,
) (map[string]string, error) {
	records, err := base.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(records, func(record table.SourceRecord) bool {
		// Other reading options may have given the columns other names.
		return record.CountLiveRows() == 0 || record.ReadOptionsHash != p.readOptionsHash
	})
	slices.SortStableFunc(records, func(a, b table.SourceRecord) int { return cmp.Compare(b.CommitID, a.CommitID) })
	units := map[string]string{}
	isAmbiguous := map[string]bool{}
	for _, record := range records[:min(len(records), maxUnitSources)] {
		for name, unit := range p.readRecordUnits(ctx, record, target) {
			if units[name] != "" && units[name] != unit {
				isAmbiguous[name] = true
			}
			units[name] = unit
		}
	}
	maps.DeleteFunc(units, func(name, _ string) bool { return isAmbiguous[name] })
	return units, ctx.Err()
}

// readRecordUnits returns the units that the source of record declares. It returns nil unless that source can be read,
// and has the content that was pushed.
func (p *pushPlanner) readRecordUnits(ctx context.Context, record table.SourceRecord, target *convert.Target) map[string]string {
	if !record.IsLocal && !strings.HasPrefix(record.Name, "s3://") {
		return nil
	}
	input, err := p.input.ResolveName(ctx, record.Name)
	if err != nil {
		return nil
	}
	defer input.Close()
	if len(input.Sources) != 1 || input.Sources[0].OpenStream != nil {
		return nil
	}
	earlier := input.Sources[0]
	earlier.EnableHashing()
	options := input.Options.ReadOptions
	options.Target = target
	units, err := convert.ReadStoredUnits(ctx, earlier.Source, options, input.GetResources())
	if err != nil || len(units) == 0 {
		return nil
	}
	if record.ObjectVersion != "" && record.ObjectVersion == earlier.GetObjectVersion() {
		return units
	}
	if err := earlier.ComputeHash(ctx); err != nil || earlier.ContentHash != record.ContentHash {
		return nil
	}
	return units
}
