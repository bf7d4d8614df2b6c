package ddl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// maxGroupsPerInsert is Athena's limit on the number of partitions that one statement writes.
const maxGroupsPerInsert = 100

// maxKeyValueBytes bounds the SQL literals of one partition's values. An S3 key has at most 1,024 bytes,
// and a literal doubles each quote.
const maxKeyValueBytes = 2 * 1024

// CheckQueryLength returns a usage error if the dialect is Athena
// and a statement of the job would exceed [MaxAthenaQueryBytes].
func (j Job) CheckQueryLength() error {
	if j.Dialect != Athena {
		return nil
	}
	longestGroup := Group{Source: slices.Max(j.Sources), Values: make([]string, len(j.Keys))}
	if len(j.Keys) > 0 {
		longestGroup.Values[0] = strings.Repeat("x", maxKeyValueBytes)
	}
	generator := newGenerator(j.Dialect)
	maxLength := max(
		len(j.FormatValidationQuery()),
		len(j.formatInsert([]Group{longestGroup}, 0)),
		len(generator.formatCreateTable(j.buildInputTable(), false)),
		len(generator.formatCreateTable(j.buildOutputTable(), false)),
	)
	if maxLength > MaxAthenaQueryBytes {
		return fault.Usage("%d column(s) in %d object(s) need a statement of %d bytes, and Athena's limit is %d",
			len(j.Columns), len(j.Sources), maxLength, MaxAthenaQueryBytes)
	}
	return nil
}

// GetInserts returns the INSERT statements that write groups to the output table. Each writes at most 100 groups,
// and on Athena only as many as fit in [MaxAthenaQueryBytes].
func (j Job) GetInserts(groups []Group) []string {
	var statements []string
	for start := 0; start < len(groups); {
		count := min(maxGroupsPerInsert, len(groups)-start)
		statement := j.formatInsert(groups[start:start+count], start)
		for j.Dialect == Athena && len(statement) > MaxAthenaQueryBytes && count > 1 {
			count /= 2
			statement = j.formatInsert(groups[start:start+count], start)
		}
		statements = append(statements, statement)
		start += count
	}
	return statements
}

// formatInsert returns the INSERT statement that writes one batch of groups. firstIndex is the index of groups[0]
// among all groups of the job, and is also the number of the batch.
func (j Job) formatInsert(groups []Group, firstIndex int) string {
	q := newQueryBuilder(j.Dialect)
	keyValues := j.formatKeyValues(q)
	var sources []int
	groupCases := "CASE"
	for i, group := range groups {
		sources = append(sources, group.Source)
		groupCases += fmt.Sprintf("\n  WHEN %s = %d", sourceKey, group.Source)
		for keyIndex, keyValue := range keyValues {
			groupCases += " AND " + keyValue + " = " + q.quoteLiteral(group.Values[keyIndex])
		}
		groupCases += fmt.Sprintf(" THEN %d", firstIndex+i)
	}
	var dataColumns []string
	for i := range j.Columns {
		if !j.isPartitionColumn(i) {
			dataColumns = append(dataColumns, getValueAlias(i))
		}
	}
	insertClause := "INSERT INTO " + quoteTableName(q, j.buildOutputTable().Name)
	keyColumns := []string{strconv.Itoa(firstIndex), groupKey}
	if !q.isTrino {
		insertClause += fmt.Sprintf(" PARTITION (%s = %d, %s)", batchKey, firstIndex, groupKey)
		keyColumns = []string{groupKey}
	}
	values := j.formatValuesSubquery(q, " WHERE "+formatSourceFilter(slices.Compact(sources)))
	return fmt.Sprintf("%s\nSELECT %s FROM (SELECT %s, %s END AS %s"+
		"\nFROM %s WHERE is_header = 0) grouped WHERE %[5]s IS NOT NULL",
		insertClause, joinWithCommas(dataColumns, keyColumns), joinWithCommas(dataColumns), groupCases, groupKey, values)
}
