package ingest

import (
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
)

const (
	defaultMaxShrinkPercent = 90
	// minGuardedRowCount is the size below which a table, a partition or a source may shrink by any percentage.
	minGuardedRowCount = 100
)

// rowCounts are the sizes of a table, a partition or a source before and after a push.
type rowCounts struct{ before, after int64 }

func (c rowCounts) addCounts(other rowCounts) rowCounts {
	return rowCounts{before: c.before + other.before, after: c.after + other.after}
}

// shrinkCheck compares the row counts of a table with those that a push would leave.
type shrinkCheck struct {
	planner   *pushPlanner
	base      table.Snapshot
	selection *sourceSelection
	// change has the files with the new rows, and the scope of an overwrite.
	change table.Change
	// recordsBefore are the table's records, and recordsAfter is what the push leaves of them.
	recordsBefore, recordsAfter []table.SourceRecord
}

// checkAll returns a conflict if the push would empty one of its sources, or would cut by more than PushOptions.MaxShrink
// such a source, the table, or a partition that it writes to. Other partitions may vanish, as in a rolling window.
func (c shrinkCheck) checkAll() error {
	p := c.planner
	if p.options.AllowEmpty {
		return nil
	}
	if err := c.checkSources(); err != nil {
		return err
	}
	var tableCounts, scopeCounts rowCounts
	countsByPartition := c.countRowsByPartition()
	for partitionPath, counts := range countsByPartition {
		tableCounts = tableCounts.addCounts(counts)
		if c.change.Scope[partitionPath] {
			scopeCounts = scopeCounts.addCounts(counts)
		}
	}
	if p.options.Mode == Overwrite {
		if err := c.checkCounts("partition "+fault.Printable(p.fixedPartition), scopeCounts); err != nil {
			return err
		}
	}
	if err := c.checkCounts("table "+p.destination.Name.String(), tableCounts); err != nil {
		return err
	}
	for _, file := range c.change.AddFiles {
		partitionPath := c.base.GetPartitionPath(file.Key)
		if err := c.checkCounts("partition "+fault.Printable(partitionPath), countsByPartition[partitionPath]); err != nil {
			return err
		}
	}
	return nil
}

// countRowsByPartition returns the counts of the tracked rows, by partition path.
func (c shrinkCheck) countRowsByPartition() map[string]rowCounts {
	countsByPartition := map[string]rowCounts{}
	addFileRows := func(fileKey string, counts rowCounts) {
		partitionPath := c.base.GetPartitionPath(fileKey)
		countsByPartition[partitionPath] = countsByPartition[partitionPath].addCounts(counts)
	}
	for _, record := range c.recordsBefore {
		for _, rowRange := range record.RowRanges {
			addFileRows(rowRange.FileKey, rowCounts{before: rowRange.RowCount})
		}
	}
	for _, record := range c.recordsAfter {
		for _, rowRange := range record.RowRanges {
			addFileRows(rowRange.FileKey, rowCounts{after: rowRange.RowCount})
		}
	}
	for _, file := range c.change.AddFiles {
		addFileRows(file.Key, rowCounts{after: file.RowCount})
	}
	return countsByPartition
}

// checkSources compares the rows of each written or replacing source with those of its earlier pushes.
func (c shrinkCheck) checkSources() error {
	remainingRowCounts := make(map[string]int64, len(c.recordsAfter))
	for _, record := range c.recordsAfter {
		remainingRowCounts[record.ID] = record.CountLiveRows()
	}
	isWritten := make(map[*pushSource]bool, len(c.selection.toWrite))
	for _, src := range c.selection.toWrite {
		isWritten[src] = true
	}
	for _, src := range c.planner.sources {
		var counts rowCounts
		if isWritten[src] {
			counts.after = src.rowCount
		} else if c.selection.replacedRecords[src] == nil {
			continue
		}
		for _, record := range c.selection.earlierRecords[src] {
			counts.before += record.CountLiveRows()
			counts.after += remainingRowCounts[record.ID]
		}
		if counts.before > 0 && counts.after == 0 {
			return fault.Conflict("it has no rows, so the push would delete the %d that the table has from it", counts.before).
				At(src.getDisplayName(), 0).WithHint("check the input; --allow-empty deletes them")
		}
		if err := c.checkCounts("source "+fault.Printable(src.getDisplayName()), counts); err != nil {
			return err
		}
	}
	return nil
}

// checkCounts returns a conflict that names subject if it would shrink by more than the limit.
func (c shrinkCheck) checkCounts(subject string, counts rowCounts) error {
	options := c.planner.options
	maxPercent := float64(defaultMaxShrinkPercent)
	if options.MaxShrink != nil {
		maxPercent = *options.MaxShrink
	}
	if counts.before < minGuardedRowCount {
		return nil
	}
	percent := float64(100*(counts.before-counts.after)) / float64(counts.before)
	if percent <= maxPercent {
		return nil
	}
	var appendFlags []string
	if options.Mode.isOverwrite() {
		appendFlags = append(appendFlags, "--mode append")
	}
	if len(c.selection.earlierRecords) > 0 {
		appendFlags = append(appendFlags, "--on-conflict keep")
	}
	return fault.Conflict("the push would shrink %s from %d rows to %d, by more than %g%%", subject, counts.before, counts.after, maxPercent).
		WithHint("check the input; %s adds its rows and deletes none, and --max-shrink 100 disables this check", strings.Join(appendFlags, " "))
}
