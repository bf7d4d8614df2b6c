package catalog

import "github.com/s3hive/s3hive/internal/lazy"

var serverPropertyPattern = lazy.Regexp(`(?i)^(option\..*|presto_.*|trino_.*|last_modified_.*|` +
	`stats_generated_via_stats_task|column_stats_accurate|auto\.purge|transactional|external|` +
	`num(files|rows|partitions|fileserasurecoded)|totalsize|rawdatasize|transient_lastddltime|` +
	`(separator|quote|escape)char)$`)

// IsServerProperty reports whether key names a table parameter that servers maintain themselves, such as numFiles.
// They reject or recompute such a parameter in the definition of a new table.
func IsServerProperty(key string) bool { return serverPropertyPattern().MatchString(key) }
