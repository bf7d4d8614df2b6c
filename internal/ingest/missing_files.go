package ingest

import (
	"context"

	"github.com/s3hive/s3hive/internal/table"
)

// findMissingFiles returns, by record ID, the key of one missing data file for each of records that has any.
func findMissingFiles(ctx context.Context, base table.Snapshot, records []table.SourceRecord) (map[string]string, error) {
	objects, err := base.FindFiles(ctx, table.ListFileKeys(records))
	if err != nil {
		return nil, err
	}
	missingFiles := map[string]string{}
	for _, record := range records {
		for _, rowRange := range record.RowRanges {
			if _, exists := objects[rowRange.FileKey]; !exists {
				missingFiles[record.ID] = rowRange.FileKey
			}
		}
	}
	return missingFiles, nil
}
