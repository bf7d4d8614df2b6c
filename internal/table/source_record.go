package table

// SourceRecord says that a source was pushed, and which rows of which data files it has.
type SourceRecord struct {
	// ID and CommitID are assigned by the commit that adds the record.
	ID       string
	CommitID int64

	// Name is the source's path or URL, or the name that the user gave it.
	Name string
	// IsLocal reports whether Name is a path on the machine that pushed it.
	IsLocal bool
	// ContentHash identifies the source's bytes or typed rows.
	ContentHash string
	// ObjectVersion is the ETag and size of an S3 object, or "".
	ObjectVersion string
	// ModifiedUnixNano is the modification time of a local file, or 0 if it is unknown.
	ModifiedUnixNano int64

	// FixedPartition is the path of the partition values that were given with the source.
	FixedPartition string
	// PathValues is the path of the values that the source's k=v directories gave its rows, and PathValuesHash is their
	// hash. A record of the first release has only the hash.
	PathValues     string
	PathValuesHash string

	// Sheet is the name of the workbook's sheet that was read, and SheetSelector is the option that selected it.
	Sheet         string
	SheetSelector string
	// SourceColumnValue is the file name that the source column holds, if the push added one.
	SourceColumnValue string

	ReadOptionsHash  string
	WriteOptionsHash string
	// InferredSchema reports whether the push inferred the table's column types from its sources.
	InferredSchema bool

	// RowCount is the number of rows that the source had. RowRanges hold fewer after some of its partitions were
	// overwritten.
	RowCount  int64
	RowRanges []RowRange
}

// RowRange is the consecutive rows that one source has in one data file.
type RowRange struct {
	FileKey  string
	FirstRow int64
	RowCount int64
}

// CountLiveRows returns the number of the source's rows that are still in the table.
func (r SourceRecord) CountLiveRows() int64 {
	var rowCount int64
	for _, rowRange := range r.RowRanges {
		rowCount += rowRange.RowCount
	}
	return rowCount
}

// IsComplete reports whether all of the source's rows are still in the table.
func (r SourceRecord) IsComplete() bool { return r.CountLiveRows() == r.RowCount }

// ListFileKeys returns the key of each row range of records. A file that several sources share occurs once for each.
func ListFileKeys(records []SourceRecord) []string {
	var keys []string
	for _, record := range records {
		for _, rowRange := range record.RowRanges {
			keys = append(keys, rowRange.FileKey)
		}
	}
	return keys
}

// SourceQuery selects source records. At most one of its fields is set, and the zero value selects none.
type SourceQuery struct {
	Names []string
	// ContentHashes selects records that may be returned without their RowRanges.
	ContentHashes []string
	// All selects every record, the oldest first.
	All bool
}
