package sqlcatalog_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/catalog/sqlcatalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/schema"
)

// alterableHive is a fake engine with one external Parquet table. REPLACE COLUMNS changes its column c0 to double.
type alterableHive struct {
	engine.Engine
	columnType string
	writes     []string
	// stallPrefix makes the next statement with this prefix fail with an idle timeout.
	stallPrefix string
}

func (*alterableHive) Dialect() ddl.Dialect { return ddl.Hive }

func (h *alterableHive) Query(_ context.Context, statement string, receiver engine.Receiver) (engine.Stats, error) {
	if h.stallPrefix != "" && strings.HasPrefix(statement, h.stallPrefix) {
		h.stallPrefix = ""
		return engine.Stats{}, &idle.TimeoutError{Duration: idle.DefaultTimeout}
	}
	result, isRead := receiver.(*engine.Result)
	if !isRead {
		h.writes = append(h.writes, statement)
		if strings.Contains(statement, "REPLACE COLUMNS") {
			h.columnType = "double"
		}
		return engine.Stats{}, nil
	}
	serde := schema.Storage{Format: schema.Parquet}.SerDe()
	result.Header = make([]engine.Column, 3)
	result.Rows = [][]string{
		{"c0", h.columnType, "theirs"}, {"# Detailed Table Information", "", ""}, {"Location:", "s3://lake/db/t", ""},
		{"Table Type:", "EXTERNAL_TABLE", ""}, {"Table Parameters:", "", ""}, {"", "EXTERNAL", "TRUE"},
		{"SerDe Library:", serde.Library, ""}, {"InputFormat:", serde.InputFormat, ""},
	}
	return engine.Stats{}, nil
}

func newRetypedRegistration() catalog.Registration {
	r := catalogtest.NewRegistration(schema.TableName{Database: "db", Table: "t"}, 1, 1)
	r.Stamp = catalog.Stamp{}
	r.Table.Storage = schema.Storage{Format: schema.Parquet}
	r.Table.Columns[0].Type.Kind = schema.Double
	return r
}

func TestHiveRetypesWithoutADrop(t *testing.T) {
	for _, stallPrefix := range []string{"", "DESCRIBE", "ALTER"} {
		server := &alterableHive{columnType: "bigint", stallPrefix: stallPrefix}
		c := sqlcatalog.New(server)
		r := newRetypedRegistration()
		if _, err := c.Table(t.Context(), r.Table.Name); err != nil {
			t.Fatal(err)
		}
		err := c.Register(t.Context(), r)
		expected := []string{"ALTER TABLE `db`.`t` REPLACE COLUMNS (\n  `c0` DOUBLE COMMENT 'theirs'\n)"}
		if err != nil || !slices.Equal(server.writes, expected) {
			t.Errorf("with a stall at %q: Register returned %v after %q", stallPrefix, err, server.writes)
		}
	}
}
