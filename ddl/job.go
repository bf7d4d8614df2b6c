package ddl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/schema"
)

// Job generates the statements with which an engine converts source files to Parquet, from an input staging table to
// an output staging table. The input table has one partition per source. The output table has one per [Group], so
// that no file mixes sources, and the engine's escaping of partition values in directory names does not matter.
type Job struct {
	Dialect Dialect
	// Name is the prefix of the names of both staging tables.
	Name schema.TableName
	// Location is the parent directory of both staging tables.
	Location string
	// Sources are the numbers of the source files.
	Sources []int
	// Text is nil if the sources are Parquet.
	Text    *JobText
	Columns []JobColumn
	Keys    []JobKey
	// EmptyKeyIsNull puts a row with an empty key in the NULL partition. Otherwise such a row is invalid.
	EmptyKeyIsNull bool
}

// JobText is the layout of delimited source files.
type JobText struct {
	Delimiter byte
	// FieldCount is the number of fields in each line.
	FieldCount int
	// Header is the first line of each file, or "" if that line is a data row.
	Header string
	// Nulls, unless nil, replaces the default list of texts that mean NULL.
	Nulls []string
}

// JobColumn is an output column. If it is not in the source files and has no Constants, all its values are NULL.
type JobColumn struct {
	schema.Column
	// SourceIndex is the index of the column in the source files, or -1 if they do not have it.
	SourceIndex int
	// SourceColumn is the name and type of the column in Parquet source files.
	SourceColumn schema.Column
	// Constants maps each value of a column that is constant per source to the numbers of the sources that have it.
	Constants map[string][]int
}

// JobKey is a partition key whose value is computed from each row.
type JobKey struct {
	// ColumnIndex is an index in [Job.Columns].
	ColumnIndex int
	// Unit is "year", "month", "day" or "hour", or "" if the column itself is the key.
	Unit string
}

// Group identifies the rows of one source that belong to one partition.
type Group struct {
	Source int
	Values []string
}

// The partition keys of the staging tables. batchKey exists because Hive's strict mode requires one static key.
const (
	sourceKey = "s3hive_source"
	batchKey  = "s3hive_batch"
	groupKey  = "s3hive_group"
)

// jobInputDirectory is the directory of the input staging table, relative to [Job.Location].
const jobInputDirectory = "in"

// JobOutputDirectory is the directory of the output staging table, relative to [Job.Location].
const JobOutputDirectory = "out"

// GetSourceDirectory returns the directory, relative to [Job.Location], for the source file with the given number.
func GetSourceDirectory(source int) string {
	return fmt.Sprintf("%s/%s=%d", jobInputDirectory, sourceKey, source)
}

// ParseGroupIndex returns the index of the [Group] whose output file has the given path.
// It returns false if path is not in the directory of a group.
func ParseGroupIndex(path string) (int, bool) {
	_, afterKey, _ := strings.Cut(path, "/"+groupKey+"=")
	digits, _, _ := strings.Cut(afterKey, "/")
	index, err := strconv.Atoi(digits)
	return index, err == nil && index >= 0
}

// Create returns the statements that create the database, both staging tables, and the input table's partitions.
func (j Job) Create() ([]string, error) {
	inputTable := j.buildInputTable()
	createInput, err := Create(inputTable, Options{Dialect: j.Dialect, CreateDatabase: true})
	if err != nil {
		return nil, err
	}
	createOutput, err := Create(j.buildOutputTable(), Options{Dialect: j.Dialect})
	if err != nil {
		return nil, err
	}
	partitions := make([]schema.Partition, len(j.Sources))
	for i, source := range j.Sources {
		partitions[i].Values = []string{strconv.Itoa(source)}
	}
	addPartitions := newGenerator(j.Dialect).formatDeclarePartitions(inputTable, partitions, nil)
	return slices.Concat(createInput, addPartitions, createOutput), nil
}

// Drop returns the statements that drop both staging tables. They do not delete the tables' files.
func (j Job) Drop() []string {
	return []string{j.Dialect.DropTable(j.buildInputTable().Name), j.Dialect.DropTable(j.buildOutputTable().Name)}
}

// FormatOutputFilesQuery returns the query for the URL and the row count of each file that the INSERT statements wrote.
func (j Job) FormatOutputFilesQuery() string {
	q := newQueryBuilder(j.Dialect)
	filePath := "input_file_name()"
	if q.isTrino {
		filePath = `"$path"`
	}
	return fmt.Sprintf("SELECT f, count(*) FROM (SELECT %s AS f FROM %s) files GROUP BY f",
		filePath, quoteTableName(q, j.buildOutputTable().Name))
}

// FormatTimeZoneQuery returns a query whose result is 0 if the session's time zone is UTC. It returns "" if the time zone does
// not affect the job: on Trino and Athena, or without a timestamp column.
func (j Job) FormatTimeZoneQuery() string {
	isTimestamp := func(column JobColumn) bool { return column.Type.Kind == schema.Timestamp }
	if j.Dialect.usesTrinoQueries() || !slices.ContainsFunc(j.Columns, isTimestamp) {
		return ""
	}
	return "SELECT abs(unix_timestamp('1970-01-01 00:00:00')) + abs(unix_timestamp('2025-07-01 00:00:00') - 1751328000)"
}

// buildStagingTable returns a Parquet table without columns in directory, partitioned by the int keys keyNames.
func (j Job) buildStagingTable(directory string, keyNames ...string) schema.Table {
	table := schema.Table{
		Name:     schema.TableName{Database: j.Name.Database, Table: j.Name.Table + "_" + directory},
		Location: strings.TrimRight(j.Location, "/") + "/" + directory + "/",
		Storage:  schema.Storage{Format: schema.Parquet},
	}
	for _, name := range keyNames {
		key := schema.Column{Name: name, Type: schema.Type{Kind: schema.Int}}
		table.PartitionKeys = append(table.PartitionKeys, key)
	}
	return table
}

// buildInputTable returns the staging table over the source files. For text, each of its rows is an unsplit line.
func (j Job) buildInputTable() schema.Table {
	table := j.buildStagingTable(jobInputDirectory, sourceKey)
	if j.Text != nil {
		// The query splits the lines, because every SerDe hides rows with too few or too many fields.
		// The column "rest" is not NULL only for a line that contains cellSeparator.
		table.Columns = []schema.Column{{Name: "line"}, {Name: "rest"}}
		table.Storage = schema.Storage{Format: schema.Text, Delimiter: cellSeparator, Null: j.Name.Table}
		return table
	}
	for _, column := range j.Columns {
		if column.SourceIndex >= 0 && !containsColumn(table.Columns, column.SourceColumn.Name) {
			table.Columns = append(table.Columns, column.SourceColumn)
		}
	}
	return table
}

// buildOutputTable returns the staging table that receives the converted rows, without the partition key columns.
func (j Job) buildOutputTable() schema.Table {
	table := j.buildStagingTable(JobOutputDirectory, batchKey, groupKey)
	for i, column := range j.Columns {
		if !j.isPartitionColumn(i) {
			table.Columns = append(table.Columns, schema.Column{Name: column.Name, Type: widenVarchar(column.Type)})
		}
	}
	return table
}

// isPartitionColumn reports whether the column at columnIndex is itself a partition key, which data files omit.
func (j Job) isPartitionColumn(columnIndex int) bool {
	return slices.Contains(j.Keys, JobKey{ColumnIndex: columnIndex})
}

// widenVarchar returns string for a varchar, and any other dataType unchanged.
// Parquet stores both alike, and a cast to string never truncates.
func widenVarchar(dataType schema.Type) schema.Type {
	if dataType.Kind == schema.Varchar {
		return schema.Type{Kind: schema.String}
	}
	return dataType
}
