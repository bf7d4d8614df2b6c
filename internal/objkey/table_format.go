package objkey

import "strings"

// TableFormat is a table format, such as Delta Lake, whose metadata determines which files in a directory hold the table's
// rows. Such a directory cannot be read as a plain Hive table.
type TableFormat struct {
	Name string
	// Marker is the name of the marker file or directory that identifies the format.
	Marker string

	// keySuffix, if not empty, limits the detection to keys that end with it.
	keySuffix string
}

var tableFormats = [...]TableFormat{
	{Name: "Delta Lake", Marker: "_delta_log"},
	{Name: "Hudi", Marker: ".hoodie"},
	{Name: "Spark streaming", Marker: "_spark_metadata"},
	{Name: "Hive ACID", Marker: "_orc_acid_version"},
	{Name: "Iceberg", Marker: "metadata", keySuffix: ".metadata.json"},
}

// DetectTableFormat returns the table format whose marker is a segment of key, and the directory that contains the marker,
// as "a/b/" or "" for the root. found is false if key has no marker.
func DetectTableFormat(key string) (format TableFormat, directory string, found bool) {
	for _, format := range tableFormats {
		index := strings.Index("/"+key+"/", "/"+format.Marker+"/")
		if index >= 0 && strings.HasSuffix(key, format.keySuffix) {
			return format, key[:index], true
		}
	}
	return TableFormat{}, "", false
}
