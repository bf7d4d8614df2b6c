package schema

import (
	"slices"
	"strings"
	"testing"
)

func TestCleanNames(t *testing.T) {
	for headers, expected := range map[string]string{
		"Order ID|Prix unitaire (€)||order-id|shipDate|Catégorie|ORDER ID": "" +
			"order_id|prix_unitaire|col_3|order_id_2|shipdate|categorie|order_id_3",
		"a|a|a_2|_id|a":                   "a|a_3|a_2|_id|a_4",
		"|col_1|%":                        "col_1_2|col_1|col_3",
		"Cate\u0301gorie|Łódź|Größe|İl":   "categorie|lodz|große|il",
		"Цена й|名前|नाम|ガス":                "цена_й|名前|नाम|ガス",
		"${env:X}|a`b|x\ny|__v__| pad _ ": "env_x|a_b|x_y|__v__|pad__",
	} {
		if actual := CleanNames(strings.Split(headers, "|")); !slices.Equal(actual, strings.Split(expected, "|")) {
			t.Errorf("%q gives %q, expected %s", headers, actual, expected)
		}
	}
	long := strings.Repeat("я", 200)
	if actual := CleanNames([]string{long, long}); len(actual[1]) > 255 || actual[0] == actual[1] {
		t.Errorf("long names give %q", actual)
	}
}

func TestHeaderComment(t *testing.T) {
	if actual := GetHeaderComment("ID ", "id") + "|" + GetHeaderComment("Order ID", "order_id"); actual != "|Order ID" {
		t.Errorf("actual %q", actual)
	}
}

func TestParseType(t *testing.T) {
	for text, expected := range map[string]string{
		"BIGINT": "bigint", "integer": "int", " Decimal( 9, 2 ) ": "decimal(9,2)",
		"decimal(5)": "decimal(5,0)", "varchar(3)": "varchar(3)",
		"struct<`a`: int, b:array<map<string,decimal(38,0)>>>": "struct<a:int,b:array<map<string,decimal(38,0)>>>",
	} {
		if actual, err := ParseType(text); err != nil || actual.String() != expected {
			t.Errorf("%q gives %s, %v; expected %s", text, actual, err, expected)
		}
	}
	for _, text := range []string{
		"", "number", "decimal", "decimal(39,0)", "decimal(2,3)", "varchar", "varchar(0)", "int(3)",
		"array<int", "map<int>", "struct<>",
		strings.Repeat("array<", 65) + "int" + strings.Repeat(">", 65),
	} {
		if actual, err := ParseType(text); err == nil {
			t.Errorf("%q gives %s", text, actual)
		}
	}
}

func FuzzParseType(f *testing.F) {
	f.Add("struct<a:int,b:array<map<string,decimal(38,0)>>>")
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := ParseType(text); err == nil {
			if second, err := ParseType(first.String()); err != nil || !second.Equal(first) {
				t.Fatalf("%q gives %s, which gives %s, %v", text, first, second, err)
			}
		}
	})
}

func TestParseTableName(t *testing.T) {
	for text, expected := range map[string]string{
		"Ext.Test_Table": "ext.test_table", "t": "default.t", "a.b.c": "", "../x": "", "a.": "", "a b": "",
	} {
		actual, err := ParseTableName(text)
		if (err != nil) != (expected == "") || err == nil && actual.String() != expected {
			t.Errorf("%q gives %s, %v; expected %q", text, actual, err, expected)
		}
	}
}
