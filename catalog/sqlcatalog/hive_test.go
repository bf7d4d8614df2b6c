package sqlcatalog_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/catalog/sqlcatalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/schema"
)

// hiveResponses are results in the layout of Hive 2.3.10, with | between the cells.
// The end-to-end tests run only against Spark and Trino.
var hiveResponses = map[string]string{
	"DESCRIBE FORMATTED": `# col_name            |data_type           |comment
| |
c0|bigint|
| |
# Partition Information| |
# col_name            |data_type           |comment
| |
p|string|
| |
# Detailed Table Information| |
Location:           |s3://lake/db/t|
Table Type:         |EXTERNAL_TABLE      |
Table Parameters:| |
|EXTERNAL            |TRUE
|comment             |a\n\nü
|numFiles            |3
|team                |\"a\"\t\uD83D\uDE00
| |
# Storage Information| |
SerDe Library:      |org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe|
InputFormat:        |org.apache.hadoop.mapred.TextInputFormat|
Num Buckets:        |-1                  |
Storage Desc Params:| |
|escape.delim        |\\
|field.delim         |;
|serialization.format|;`,
	"SHOW TBLPROPERTIES": "EXTERNAL|TRUE\ncomment|a\n| \nü| \nteam|\"a\"",
}

// fakeHive returns hiveResponses, rejects the statements that Hive rejects, and records all others.
type fakeHive struct{ executed []string }

func (*fakeHive) Dialect() ddl.Dialect { return ddl.Hive }

func (*fakeHive) Close() error { return nil }

func (f *fakeHive) Query(_ context.Context, statement string, receiver engine.Receiver) (engine.Stats, error) {
	addsNullPartition := strings.Contains(statement, " ADD ") && strings.Contains(statement, schema.NullPartition)
	if statement == ddl.SparkProbe || addsNullPartition {
		return engine.Stats{}, &engine.Error{Message: "SemanticException"}
	}
	response, known := hiveResponses[strings.Join(strings.Fields(statement)[:2], " ")]
	if !known {
		f.executed = append(f.executed, statement)
		return engine.Stats{}, nil
	}
	result := receiver.(*engine.Result)
	for line := range strings.SplitSeq(response, "\n") {
		result.Rows = append(result.Rows, strings.Split(line, "|"))
	}
	result.Header = make([]engine.Column, len(result.Rows[0]))
	return engine.Stats{}, nil
}

func TestHiveReadsMultilineProperties(t *testing.T) {
	actual, err := sqlcatalog.New(&fakeHive{}).Table(t.Context(), schema.TableName{Database: "db", Table: "t"})
	if err != nil || actual.Comment != "a\n\nü" ||
		!maps.Equal(actual.Properties, map[string]string{"team": "\"a\"\t😀"}) {
		t.Errorf("actual: %q, %q and %v", actual.Comment, actual.Properties, err)
	}
}

func TestHiveDiscoversNullPartitionWithMSCK(t *testing.T) {
	server := &fakeHive{}
	requested := catalogtest.NewRegistration(schema.TableName{Database: "db", Table: "t"}, 1, 1, "a", schema.NullPartition)
	requested.Stamp = catalog.Stamp{}
	err := sqlcatalog.New(server).Register(t.Context(), requested)
	if err != nil || !slices.Contains(server.executed, "MSCK REPAIR TABLE `db`.`t`") ||
		!strings.Contains(ddl.Script(server.executed), "PARTITION (`p` = 'a')") {
		t.Errorf("executed %q, and returned %v", server.executed, err)
	}
}
