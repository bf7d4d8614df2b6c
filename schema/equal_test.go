package schema_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/s3hive/s3hive/schema"
)

func mustMarshal(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// assertEqualAgreesWithJSON checks the Equal method on every pair of values.
func assertEqualAgreesWithJSON[T interface{ Equal(T) bool }](t *testing.T, values ...T) {
	t.Helper()
	for _, a := range values {
		for _, b := range values {
			if expected := mustMarshal(t, a) == mustMarshal(t, b); a.Equal(b) != expected {
				t.Errorf("Equal = %t for %#v and %#v", !expected, a, b)
			}
		}
	}
}

// listFieldVariants returns the zero T, and a T for each string, int, bool and map field with only that field set.
// It uses reflection, so that a new field fails the tests until Equal compares it.
func listFieldVariants[T any]() []T {
	variants := make([]T, 1)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		for _, sample := range []any{"x", "y", 1, true, map[string]string{}, map[string]string{"k": "v"}} {
			if value := reflect.ValueOf(sample); value.Kind() == field.Type.Kind() {
				var variant T
				reflect.ValueOf(&variant).Elem().FieldByIndex(field.Index).Set(value.Convert(field.Type))
				variants = append(variants, variant)
			}
		}
	}
	return variants
}

func TestEqualAgreesWithJSON(t *testing.T) {
	integer := schema.Type{Kind: schema.Int}
	types := []schema.Type{
		{}, integer, schema.DecimalOf(5, 2), schema.DecimalOf(5, 1), schema.DecimalOf(6, 2),
		schema.VarcharOf(1), schema.VarcharOf(2), schema.ArrayOf(integer), schema.ArrayOf(schema.Type{}),
		schema.MapOf(integer, integer), schema.StructOf(schema.Field{Name: "a"}), schema.StructOf(schema.Field{Name: "b"}),
		schema.StructOf(schema.Field{Name: "a", Header: "A"}),
	}
	assertEqualAgreesWithJSON(t, types...)

	columns := listFieldVariants[schema.Column]()
	for _, columnType := range types {
		columns = append(columns, schema.Column{Type: columnType})
	}
	for _, header := range []string{"caf\xe9", "caf\ufffd", "caf\xe9\xe9"} {
		columns = append(columns, schema.Column{Header: header})
	}
	assertEqualAgreesWithJSON(t, columns...)

	storages := listFieldVariants[schema.Storage]()
	assertEqualAgreesWithJSON(t, storages...)

	tables := append(listFieldVariants[schema.Table](),
		schema.Table{Name: schema.TableName{Database: "a"}},
		schema.Table{Name: schema.TableName{Table: "a"}},
		schema.Table{Storage: storages[1]},
		schema.Table{Properties: map[string]string{"k": "w"}},
		schema.Table{Properties: map[string]string{"\xff": "\xfe"}},
		schema.Table{Properties: map[string]string{"\ufffd": "\ufffd"}},
	)
	for _, list := range [][]schema.Column{{}, columns[:1], columns[1:2], columns[:2]} {
		tables = append(tables, schema.Table{Columns: list}, schema.Table{PartitionKeys: list})
	}
	assertEqualAgreesWithJSON(t, tables...)

	allHints := listFieldVariants[schema.ParseHints]()
	assertEqualAgreesWithJSON(t, allHints...)
	for _, hints := range allHints {
		if expected := mustMarshal(t, hints) == "{}"; hints.IsZero() != expected {
			t.Errorf("IsZero = %t for %#v", !expected, hints)
		}
	}
}

// Ledgers store this encoding.
func TestParseHintsJSON(t *testing.T) {
	hints := schema.ParseHints{
		Conventions: schema.Conventions{DateOrder: "dmy", DecimalSeparator: "both"},
		Empty:       true,
		Keys:        map[string]string{".a": "A"},
		Units:       map[string]string{"": "duration[us]"},
	}
	const expected = `{"date_order":"dmy","decimal_separator":"both","empty":true,` +
		`"keys":{".a":"A"},"units":{"":"duration[us]"}}`
	if actual := mustMarshal(t, hints); actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}
