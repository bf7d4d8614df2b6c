package schema_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func TestStorageRoundTripsThroughSerDe(t *testing.T) {
	for _, expected := range []schema.Storage{
		{Format: schema.Parquet},
		{Format: schema.JSONLines},
		schema.TextStorage(";"),
		{Format: schema.Text, Delimiter: "\t", HeaderLines: 2},
		{Format: schema.QuotedText, Delimiter: ",", Quote: `"`},
		{Format: schema.QuotedText, Delimiter: "|", Quote: "'", Escape: `\`, HeaderLines: 1},
	} {
		if actual, err := expected.SerDe().Storage(); err != nil || actual != expected {
			t.Errorf("%+v gives %+v and %v", expected, actual, err)
		}
	}
}

func TestLazySerDeDelimiter(t *testing.T) {
	tests := []struct {
		serDeParameters, tableParameters map[string]string
		expected                         string
	}{
		{nil, nil, "\x01"},
		{map[string]string{"serialization.format": "9"}, nil, "\t"},
		{map[string]string{"serialization.format": "9", "field.delim": ","}, nil, ","},
		{map[string]string{"field.delim": ","}, map[string]string{"field.delim": "|"}, "|"},
	}
	for _, test := range tests {
		serDe := schema.TextStorage(";").SerDe()
		serDe.Parameters = test.serDeParameters
		serDe.TableParameters = test.tableParameters
		if actual, err := serDe.Storage(); err != nil || actual.Delimiter != test.expected {
			t.Errorf("%+v: actual %+v and %v", test, actual, err)
		}
	}
}

func newDeclaration(tableParameters map[string]string) schema.Declaration {
	serDe := schema.TextStorage(";").SerDe()
	maps.Copy(serDe.TableParameters, tableParameters)
	return schema.Declaration{
		Name:          schema.TableName{Database: "db", Table: "t"},
		Location:      "s3://bucket/t",
		Columns:       []schema.DeclaredColumn{{Name: "ID", Type: "INTEGER", Comment: "key"}},
		PartitionKeys: []schema.DeclaredColumn{{Name: "dt", Type: "date"}},
		SerDe:         serDe,
	}
}

func TestParseTableKeepsOnlyUserProperties(t *testing.T) {
	actual, err := newDeclaration(map[string]string{
		"owner": "me", "comment": "sales", "EXTERNAL": "TRUE", "classification": "csv", "s3hive.commit": "1",
		"transient_lastDdlTime": "1", "spark.sql.sources.provider": "hive",
	}).ParseTable()
	expected := schema.Table{
		Name:          schema.TableName{Database: "db", Table: "t"},
		Location:      "s3://bucket/t",
		Columns:       []schema.Column{{Name: "id", Type: schema.Type{Kind: schema.Int}, Comment: "key"}},
		PartitionKeys: []schema.Column{{Name: "dt", Type: schema.Type{Kind: schema.Date}}},
		Storage:       schema.TextStorage(";"),
		Comment:       "sales",
		Properties:    map[string]string{"owner": "me"},
	}
	if err != nil || !actual.Equal(expected) {
		t.Errorf("actual %+v and %v, expected %+v", actual, err, expected)
	}
}

func TestParseTableRejectsUnsupportedTables(t *testing.T) {
	setParameter := func(key, value string) func(*schema.Declaration) {
		return func(d *schema.Declaration) { d.SerDe.TableParameters[key] = value }
	}
	for expected, modifyDeclaration := range map[string]func(*schema.Declaration){
		"view":              func(d *schema.Declaration) { d.View = true },
		"bucketed":          func(d *schema.Declaration) { d.Bucketed = true },
		"OrcSerde":          func(d *schema.Declaration) { d.SerDe.Library = "OrcSerde" },
		`column "ID"`:       func(d *schema.Declaration) { d.Columns[0].Type = "uniontype<int>" },
		`column "dt"`:       func(d *schema.Declaration) { d.PartitionKeys[0].Type = "char(2)" },
		"ICEBERG":           setParameter("table_type", "ICEBERG"),
		"delta":             setParameter("spark.sql.sources.provider", "DELTA"),
		"transactional":     setParameter("transactional", "TRUE"),
		"header lines":      setParameter("skip.header.line.count", "-1"),
		"last lines":        setParameter("skip.footer.line.count", "1"),
		"latin1":            setParameter("serialization.encoding", "Latin1"),
		"line break":        setParameter("line.delim", "|"),
		"timestamp formats": setParameter("timestamp.formats", "millis"),
		"ASCII":             setParameter("field.delim", "||"),
	} {
		declaration := newDeclaration(nil)
		modifyDeclaration(&declaration)
		_, err := declaration.ParseTable()
		if !errors.Is(err, fault.ErrConflict) || !strings.Contains(err.Error(), expected) {
			t.Errorf("error %v, expected a conflict that mentions %s", err, expected)
		}
	}
}
