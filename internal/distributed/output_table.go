package distributed

import (
	"context"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/upload"
)

// outputQueryColumnCount is the width of the result of [ddl.Job.FormatOutputFilesQuery]: a URL and a row count.
const outputQueryColumnCount = 2

// insertRows has the engine write each of groups to its own partition of the output staging table.
func (j *job) insertRows(ctx context.Context, groups []countedGroup) error {
	sqlGroups := make([]ddl.Group, len(groups))
	for i, group := range groups {
		sqlGroups[i] = group.Group
	}
	for _, statement := range j.sql.GetInserts(sqlGroups) {
		if err := j.runStatement(ctx, "write the rows", statement, nil); err != nil {
			return err
		}
	}
	return nil
}

// stageOutputFiles stages a copy of each file of the output staging table as a data file, and returns those.
// It stages nothing unless the files of each of groups have the row count that the validation query gave.
func (j *job) stageOutputFiles(ctx context.Context, groups []countedGroup) ([]*staging.File, error) {
	var output engine.Result
	if err := j.runStatement(ctx, "count the rows that it wrote", j.sql.FormatOutputFilesQuery(), &output); err != nil {
		return nil, err
	}
	naming := j.request.Naming
	writtenRowCounts := make([]int64, len(groups))
	var dataFiles []*staging.File
	for _, row := range output.Rows {
		file, groupIndex, err := j.parseOutputFile(row, groups)
		if err != nil {
			return nil, err
		}
		directory, err := naming.GetDirectory(file)
		if err != nil {
			return nil, err
		}
		dataFiles = append(dataFiles, j.request.Stager.AddFile(file, directory, naming.Extension))
		writtenRowCounts[groupIndex] += file.Rows
	}
	for i, group := range groups {
		if writtenRowCounts[i] != group.rowCount {
			return nil, fault.Service("the engine wrote %d rows where it had counted %d",
				writtenRowCounts[i], group.rowCount).At(j.getSource(group.Source).Name, 0).WithHint(localConversionHint)
		}
	}
	err := parallel.ForEach(dataFiles, func(file *staging.File) error { return j.stageDataFile(ctx, file) })
	if err != nil {
		return nil, err
	}
	return dataFiles, nil
}

// parseOutputFile returns the file that one row of the output files query describes, and the index of its group in
// groups. The file's Path is its key in the table's store.
func (j *job) parseOutputFile(row []string, groups []countedGroup) (convert.File, int, error) {
	if len(row) != outputQueryColumnCount {
		return convert.File{}, 0, newMalformedResultError("output files query returned %d columns, expected %d",
			len(row), outputQueryColumnCount)
	}
	url := row[0]
	_, relativePath, _ := strings.Cut(url, j.getDirectory())
	groupIndex, ok := ddl.ParseGroupIndex(relativePath)
	if !ok {
		return convert.File{}, 0, newMalformedResultError(
			"output files query returned the file %s, expected one in a partition under %s",
			fault.Printable(url), j.sql.Location)
	}
	if groupIndex >= len(groups) {
		return convert.File{}, 0, newMalformedResultError(
			"output files query returned the group index %d, expected less than %d", groupIndex, len(groups))
	}
	rowCount, err := strconv.ParseInt(row[1], 10, 64)
	if err != nil {
		return convert.File{}, 0, newMalformedResultError(
			"output files query returned the row count %s, expected an integer", fault.Quote(row[1]))
	}
	group := groups[groupIndex]
	file := convert.File{
		Path:      j.getDirectory() + relativePath,
		Rows:      rowCount,
		Partition: group.Values,
		Runs:      []convert.Run{{Source: group.Source, Rows: rowCount}},
	}
	return file, groupIndex, nil
}

// stageDataFile stages a server-side copy of the object at file.Path under file.Key, and sets file.Upload and file.Size.
func (j *job) stageDataFile(ctx context.Context, file *staging.File) error {
	object, err := j.destination.Store.Stat(ctx, file.Path)
	if err != nil {
		return err
	}
	options := upload.StageOptions{Started: j.request.Stager.TrackUpload(ctx, file)}
	staged, err := j.copier.StageCopy(ctx, file.Key, j.destination.Location.Join(file.Path), object, options)
	if err != nil {
		return err
	}
	file.Upload = staged
	file.Size = object.Size
	return nil
}
