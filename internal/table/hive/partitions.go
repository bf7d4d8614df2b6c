package hive

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// GetPartitionPath returns the file's directory, which is "." in a table without partitions.
func (*snapshot) GetPartitionPath(key string) string { return path.Dir(key) }

// GetDataDirectory returns the registered directory of an adopted partition, and otherwise the default one.
func (s *snapshot) GetDataDirectory(keys []schema.Column, values []string) (string, error) {
	defaultPath := schema.FormatPartitionPath(keys, values)
	if s.metadata == nil || !schema.HaveSameNames(keys, s.metadata.PartitionKeys) {
		return defaultPath, nil
	}
	if s.partitionIndexes == nil {
		s.partitionIndexes = s.metadata.indexPartitionsByPath()
	}
	index, exists := s.partitionIndexes[defaultPath]
	if !exists {
		return defaultPath, nil
	}
	directory := s.metadata.getPartitionPath(s.metadata.Partitions[index])
	if isURL(directory) {
		return "", fault.Conflict("the partition %s is registered at %s, outside the table's directory", defaultPath, directory).
			WithHint("s3hive writes only below --location; move the partition there")
	}
	return directory, nil
}

// FindPartitions returns a conflict if a matching partition is outside the table's location, where nothing is deleted.
func (s *snapshot) FindPartitions(values []string) ([]string, error) {
	if s.metadata == nil {
		return nil, nil
	}
	matchesValue := func(expected, actual string) bool { return expected == "" || expected == actual }
	var directories []string
	for _, partition := range s.metadata.Partitions {
		if !slices.EqualFunc(values, partition.Values, matchesValue) {
			continue
		}
		directory := s.metadata.getPartitionPath(partition)
		if isURL(directory) {
			return nil, fault.Conflict("a partition to overwrite is registered at %s, outside the table's directory", directory).
				WithHint("s3hive deletes only below --location; move the partition there")
		}
		directories = append(directories, directory)
	}
	return directories, nil
}

func isURL(partitionPath string) bool { return strings.Contains(partitionPath, "://") }

// getPartitionPath returns the partition's directory relative to the table's location, or its URL if it is outside.
func (m *storedMetadata) getPartitionPath(partition storedPartition) string {
	return cmp.Or(partition.CustomPath, schema.FormatPartitionPath(m.PartitionKeys, partition.Values))
}

// toCatalogPartition returns the partition with a URL as its Location, or with none if it is in the default directory.
func (m *storedMetadata) toCatalogPartition(partition storedPartition) schema.Partition {
	location := partition.CustomPath
	if location != "" && !isURL(location) {
		location = strings.TrimRight(m.Location, "/") + "/" + location
	}
	return schema.Partition{Values: partition.Values, Location: location}
}

// indexPartitionsByPath returns the index of each partition in m.Partitions, by its default path.
func (m *storedMetadata) indexPartitionsByPath() map[string]int {
	indexes := make(map[string]int, len(m.Partitions))
	for i, partition := range m.Partitions {
		indexes[schema.FormatPartitionPath(m.PartitionKeys, partition.Values)] = i
	}
	return indexes
}

// findOrAddPartition returns the partition with values, and appends it if there is none. indexes is the result of
// indexPartitionsByPath, and is kept current. The pointer is valid until the next call.
func (m *storedMetadata) findOrAddPartition(indexes map[string]int, values []string) (partition *storedPartition, isNew bool) {
	defaultPath := schema.FormatPartitionPath(m.PartitionKeys, values)
	if index, exists := indexes[defaultPath]; exists {
		return &m.Partitions[index], false
	}
	indexes[defaultPath] = len(m.Partitions)
	m.Partitions = append(m.Partitions, storedPartition{Values: values})
	return &m.Partitions[len(m.Partitions)-1], true
}

// adoptPartitions adds those of partitions that m lacks, and records the directory of each.
func (m *storedMetadata) adoptPartitions(partitions []schema.Partition, tableLocation upload.Location) {
	m.Partitions = slices.Clone(m.Partitions)
	indexes := m.indexPartitionsByPath()
	for _, partition := range partitions {
		customPath := partition.Location
		location, err := upload.ParseLocation(partition.Location)
		if err == nil && tableLocation.Contains(location) && !tableLocation.Equal(location) {
			customPath, _ = tableLocation.RelativePath(location)
		}
		if customPath == schema.FormatPartitionPath(m.PartitionKeys, partition.Values) {
			customPath = ""
		}
		stored, _ := m.findOrAddPartition(indexes, partition.Values)
		stored.CustomPath = customPath
	}
}

// recordPartitionWrites adds or updates the partition of each file with new rows, as of commitID.
func (m *storedMetadata) recordPartitionWrites(files []table.DataFile, commitID int64) {
	if len(m.PartitionKeys) == 0 {
		return
	}
	m.Partitions = slices.Clone(m.Partitions)
	indexes := m.indexPartitionsByPath()
	for _, file := range files {
		if file.IsRewrite() {
			continue
		}
		partition, isNew := m.findOrAddPartition(indexes, file.PartitionValues)
		if isNew {
			partition.CreationCommit = commitID
		}
		if isNew || partition.LastDeclarationCommit < m.LastSchemaCommit {
			partition.LastDeclarationCommit = commitID
		}
		// Each write updates the catalog, so that a partition that was dropped there is registered again.
		partition.LastWriteCommit = commitID
		m.LastCatalogCommit = commitID
	}
}

// setProjectionProperties sets the properties of Athena's partition projection, if the table uses it. Athena returns
// no rows for a value outside the projected ranges, so each commit recomputes them from the partitions.
func (m *storedMetadata) setProjectionProperties() error {
	if !m.Projection {
		return nil
	}
	partitions := make([]schema.Partition, len(m.Partitions))
	for i, partition := range m.Partitions {
		partitions[i] = m.toCatalogPartition(partition)
		if partition.CustomPath != "" {
			return fault.Conflict("a projection cannot find the partition at %s", partitions[i].Location).
				WithHint("omit --projection")
		}
	}
	projectionProperties, err := m.Table.Projection(partitions)
	if err != nil {
		return err
	}
	properties := map[string]string{}
	maps.Copy(properties, m.Properties)
	maps.DeleteFunc(properties, func(key, _ string) bool { return schema.IsProjectionKey(key) })
	maps.Copy(properties, projectionProperties)
	m.Properties = properties
	return nil
}
