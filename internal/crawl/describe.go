package crawl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// tableDescription is the table and the partitions that read a data set correctly.
type tableDescription struct {
	table      schema.Table
	partitions []schema.Partition
	warnings   []string
	// isFirstRowData is set for delimited text without a header.
	isFirstRowData bool
}

// countRows returns the number of data rows that were read from file.
func (d *tableDescription) countRows(file *dataFile) int64 {
	if d.isFirstRowData {
		return file.RowCount + 1
	}
	return file.RowCount
}

// addWarning appends a warning that starts with the table's name.
func (d *tableDescription) addWarning(format string, args ...any) {
	d.warnings = append(d.warnings, d.table.Name.String()+": "+fmt.Sprintf(format, args...))
}

// describeTable derives the table with the given name from the profiles and directories of the data set's files.
// It does no I/O: any error is the reason why no table can read the files correctly.
func (s *dataSet) describeTable(name schema.TableName, header convert.Header) (*tableDescription, error) {
	if err := s.validateFiles(); err != nil {
		return nil, err
	}
	d := &tableDescription{table: schema.Table{Name: name, Location: s.getURL()}}
	if err := d.describePartitions(s); err != nil {
		return nil, err
	}
	var err error
	switch s.files[0].Format {
	case convert.FormatParquet:
		err = d.describeParquet(s.files)
	case convert.FormatJSON:
		err = d.describeJSON(s.files)
	default:
		err = d.describeText(s.files, header)
	}
	if err != nil {
		return nil, err
	}
	d.dropKeyColumns()
	if count := len(d.table.Columns); count == 0 || count > schema.MaxColumns {
		return nil, fmt.Errorf("the files have %d columns, and a table has 1 to %d", count, schema.MaxColumns)
	}
	return d, nil
}

// dropKeyColumns removes each column that has the name of a partition key, and adds a warning for it.
func (d *tableDescription) dropKeyColumns() {
	var columns []schema.Column
	for _, column := range d.table.Columns {
		if findColumnIndex(d.table.PartitionKeys, column.Name) < 0 {
			columns = append(columns, column)
			continue
		}
		d.addWarning("%s is both in the files and in the names of directories; queries see the directory's value",
			fault.Quote(column.Name))
	}
	d.table.Columns = columns
}

// findColumnIndex returns the index of the column with the given name, or -1.
func findColumnIndex(columns []schema.Column, name string) int {
	return slices.IndexFunc(columns, func(column schema.Column) bool { return column.Name == name })
}

// describePartitions sets the partition keys and the partitions from the directories of the files of set.
// It returns an error if those directories have different keys, or if two have the same values.
func (d *tableDescription) describePartitions(set *dataSet) error {
	dataDirectories := map[string]bool{}
	directoriesByID := map[string]string{}
	for i, file := range set.files {
		directory := getParentDirectory(file.Key)
		if dataDirectories[directory] {
			continue
		}
		dataDirectories[directory] = true
		keys, values, err := parsePartitionPath(directory[len(set.directory):])
		if err != nil {
			return fmt.Errorf("%s: %w", directory, err)
		}
		if i == 0 {
			d.table.PartitionKeys = keys
		}
		if !schema.SameColumns(keys, d.table.PartitionKeys) {
			return fmt.Errorf("%s and %s are not in directories of the same depth and keys", set.files[0].Key, file.Key)
		}
		if len(keys) == 0 {
			continue
		}
		id := catalog.FormatPartitionID(values)
		if otherDirectory, isDuplicate := directoriesByID[id]; isDuplicate {
			return fmt.Errorf("%s and %s are the same partition", otherDirectory, directory)
		}
		directoriesByID[id] = directory
		location := set.listing.getLocation(directory).String()
		d.partitions = append(d.partitions, schema.Partition{Values: values, Location: location})
	}
	d.warnOfExcludedFile(set.listing.excludedKeys, dataDirectories)
	return nil
}

// warnOfExcludedFile adds a warning for the first of excludedKeys that is below one of dataDirectories, if any.
func (d *tableDescription) warnOfExcludedFile(excludedKeys []string, dataDirectories map[string]bool) {
	for _, key := range excludedKeys {
		for directory := range dataDirectories {
			if strings.HasPrefix(key, directory) {
				d.addWarning("%s is excluded from the crawl, but Athena still reads it, "+
					"like every file in the table's directories; move it, or start its name with _", key)
				return
			}
		}
	}
}

// parsePartitionPath returns a string key and a value for each directory of relativePath, such as "k=1/2025/".
// As in Glue's crawler, a directory that is not key=value gets the key partition_N, where N is its index.
func parsePartitionPath(relativePath string) (keys []schema.Column, values []string, err error) {
	for relativePath != "" {
		var name string
		name, relativePath, _ = strings.Cut(relativePath, "/")
		key, value, isKeyValue := schema.ParsePartitionDirectory(name)
		key = schema.CleanName(key)
		if !isKeyValue || key == "" {
			key = "partition_" + strconv.Itoa(len(keys))
			value = name
		}
		if value == "" || findColumnIndex(keys, key) >= 0 {
			return nil, nil, fmt.Errorf("the key %s has an empty value or occurs twice", fault.Quote(key))
		}
		keys = append(keys, schema.Column{Name: key})
		values = append(values, value)
	}
	return keys, values, nil
}
