package ingest

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// Checksums say what the data files with the rows of a push must hold. It is convertible to verify.Expectation.
type Checksums struct {
	RowCount int64
	// FileRowCounts has the row count of each file, by its URL.
	FileRowCounts map[string]int64
	// Columns has the checksum of each column and partition key, by name. A column without one holds only NULL.
	Columns map[string]convert.Tally
	// UncheckedSourceCount is the number of the push's sources whose rows are not in those files.
	UncheckedSourceCount int
}

// computeChecksums returns the checksums of the rows that the push wrote or, if it wrote none, of the sources that it
// found in the table.
func (p *pushPlanner) computeChecksums(ctx context.Context, plan *pushPlan, result *PushResult) (*Checksums, error) {
	checksums := &Checksums{FileRowCounts: map[string]int64{}}
	if plan.isConverted {
		checksums.RowCount = result.Conversion.Rows
		checksums.Columns = result.Conversion.Tallies
		checksums.UncheckedSourceCount = len(result.Skipped)
		for _, file := range result.Change.AddFiles {
			if !file.IsRewrite() {
				checksums.FileRowCounts[p.destination.Location.Join(file.Key).String()] = file.RowCount
			}
		}
	} else if err := p.addExistingSources(ctx, checksums, plan); err != nil {
		return nil, err
	}
	p.addPartitionChecksums(checksums, result.Metadata)
	return checksums, nil
}

// addExistingSources reads again the sources that the table had already, and sets checksums to theirs.
func (p *pushPlanner) addExistingSources(ctx context.Context, checksums *Checksums, plan *pushPlan) error {
	// The commit may have moved their rows to other files.
	latest, err := p.destination.Table.LoadSnapshot(ctx)
	if err != nil {
		return err
	}
	records, err := latest.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil {
		return err
	}
	existingSources := plan.selection.existingSources
	var sources []*pushSource
	for _, record := range findSeparableRecords(records, existingSources) {
		sources = append(sources, existingSources[record.ID])
		for _, rowRange := range record.RowRanges {
			checksums.FileRowCounts[p.destination.Location.Join(rowRange.FileKey).String()] += rowRange.RowCount
		}
	}
	// The sources of toWrite are empty ones, which have nothing to check.
	checksums.UncheckedSourceCount = len(p.sources) - len(sources) - len(plan.selection.toWrite)
	if len(existingSources) == 0 {
		return nil
	}
	if len(sources) == 0 {
		return fault.Service("cannot verify the input: its rows share files with other sources, or some were replaced").
			WithHint("name all the inputs that were pushed together")
	}
	result, err := p.input.Select(unwrapSources(sources), plan.layout.target).ComputeChecksums(ctx, plan.layout.writeOptions)
	if err != nil {
		return err
	}
	checksums.RowCount = result.Rows
	checksums.Columns = result.Tallies
	return nil
}

// findSeparableRecords returns the complete records that are in sourcesByID and share no file with any other record,
// directly or through one another. A query can select files, but not rows within one.
func findSeparableRecords(records []table.SourceRecord, sourcesByID map[string]*pushSource) []table.SourceRecord {
	separable := slices.Clone(records)
	hasOtherRows := map[string]bool{}
	for previousCount := -1; previousCount != len(separable); {
		previousCount = len(separable)
		separable = slices.DeleteFunc(separable, func(record table.SourceRecord) bool {
			sharesFile := slices.ContainsFunc(
				record.RowRanges,
				func(rowRange table.RowRange) bool { return hasOtherRows[rowRange.FileKey] },
			)
			if sourcesByID[record.ID] != nil && record.IsComplete() && !sharesFile {
				return false
			}
			for _, rowRange := range record.RowRanges {
				if rowRange.RowCount > 0 {
					hasOtherRows[rowRange.FileKey] = true
				}
			}
			return true
		})
	}
	return separable
}

// addPartitionChecksums adds the checksums of the fixed and derived keys, which are no columns of the input, from the
// partition of each file. It does not parse the file's path, since that of an adopted partition need not hold its values.
func (p *pushPlanner) addPartitionChecksums(checksums *Checksums, metadata *table.Metadata) {
	rowCountsByDirectory := map[string]int64{}
	for url, rowCount := range checksums.FileRowCounts {
		directory, _, _ := strings.CutLast(url, "/")
		rowCountsByDirectory[directory] += rowCount
	}
	columns := map[string]convert.Tally{}
	for i, key := range metadata.PartitionKeys {
		checksum := convert.Tally{Sums: make([]convert.Sum, 1)}
		for _, partition := range metadata.Partitions {
			rowCount := rowCountsByDirectory[p.destination.Location.Join(partition.Path).String()]
			if value := partition.Values[i]; value == schema.NullPartition {
				checksum.Nulls += rowCount
			} else {
				checksum.Sums[0].Exact += uint64(rowCount) * convert.ComputeChecksum([]byte(value))
			}
		}
		columns[key.Name] = checksum
	}
	maps.Copy(columns, checksums.Columns)
	checksums.Columns = columns
}
