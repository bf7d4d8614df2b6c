package ddl

import (
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// maxPartitionsPerStatement is Redshift's limit.
const maxPartitionsPerStatement = 100

// Partitions returns the statements that declare the added partitions of an external table, and give the table's
// columns to the stale partitions, which were declared when it had fewer. No statement deletes data.
func Partitions(table schema.Table, added, stale []schema.Partition, options Options) ([]string, error) {
	if len(table.PartitionKeys) == 0 || len(added)+len(stale) == 0 {
		return nil, nil
	}
	if err := Check(table, options); err != nil {
		return nil, err
	}
	for _, partition := range slices.Concat(added, stale) {
		if len(partition.Values) != len(table.PartitionKeys) || slices.Contains(partition.Values, "") {
			return nil, fault.Usage("the partition %q does not have a value for each key of table %s",
				partition.Values, table.Name)
		}
	}
	if len(stale) > 0 {
		if err := checkPurgeDisabled(table); err != nil {
			return nil, err
		}
	}
	return newGenerator(options.Dialect).formatDeclarePartitions(table, added, stale), nil
}

// formatPartitionSpec returns the clause PARTITION (key = 'value', ...) for a partition of table.
func formatPartitionSpec(s syntax, table schema.Table, partition schema.Partition) string {
	pairs := make([]string, len(table.PartitionKeys))
	for i, key := range table.PartitionKeys {
		pairs[i] = s.quoteIdentifier(key.Name) + " = " + s.quoteLiteral(partition.Values[i])
	}
	return "PARTITION (" + joinWithCommas(pairs) + ")"
}

// batchPartitionClauses returns statements that each consist of prefix and some of clauses, joined by separator and a
// line break. A statement has at most maxPartitionsPerStatement clauses, and is shorter than [MaxAthenaQueryBytes]
// unless it has only one.
func batchPartitionClauses(prefix, separator string, clauses []string) []string {
	const indent = "\n  "
	separator += indent
	var statements []string
	for len(clauses) > 0 {
		count := 1
		size := len(prefix) + len(separator) + len(clauses[0])
		for count < min(len(clauses), maxPartitionsPerStatement) {
			size += len(separator) + len(clauses[count])
			if size >= MaxAthenaQueryBytes {
				break
			}
			count++
		}
		statements = append(statements, prefix+indent+strings.Join(clauses[:count], separator))
		clauses = clauses[count:]
	}
	return statements
}

// orderRedeclaration returns the statements adds, drops, and adds again; or only adds if drops is empty. The adds skip
// partitions that exist, so their first run proves that the server accepts them before any partition is dropped.
func orderRedeclaration(adds, drops []string) []string {
	if len(drops) == 0 {
		return adds
	}
	return slices.Concat(adds, drops, adds)
}
