package infer_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// newWideObject returns an object whose keys are the numbers from first to end, exclusive, with integer values.
func newWideObject(first, end int) *infer.Node {
	var keysAndCells []string
	for i := first; i < end; i++ {
		keysAndCells = append(keysAndCells, strconv.Itoa(i), "1")
	}
	return newObject(keysAndCells...)
}

func TestInferSpecOfNestedValues(t *testing.T) {
	newArray := func(cells string) *infer.Node {
		n := &infer.Node{TypeStatistics: infer.TypeStatistics{Traits: infer.IsArray}}
		addCells(&defaultRules, n.GetElement(), cells)
		return n
	}
	tests := []struct {
		name     string
		node     *infer.Node
		expected string
	}{
		{"array", newArray("1|2.5"), "array<double>"},
		{"empty array", newArray(""), "array<string>"},
		{"struct", newObject("User ID", "1", "user_id", "true"), "struct<user_id:bigint,user_id_2:boolean>"},
		{"object without keys", newObject(), "string"},
		{"object and scalar", addCells(&defaultRules, newObject("a", "1"), "1"), "string"},
		{"257 keys", newWideObject(0, 257), "map<string,bigint>"},
	}
	for _, test := range tests {
		root := new(infer.Node)
		later := new(infer.Node)
		later.MarkPresent(test.node)
		root.Merge(later, 0)
		if actual := defaultRules.InferSpec(root.Fields[0], "").Type.String(); actual != test.expected {
			t.Errorf("%s: type %s, expected %s", test.name, actual, test.expected)
		}
	}
}

func TestMergeConvertsStructToMapAbove256Keys(t *testing.T) {
	for keyCount, expected := range map[int]schema.Kind{256: schema.Struct, 257: schema.Map} {
		root := new(infer.Node)
		for _, object := range []*infer.Node{newWideObject(0, 200), newWideObject(100, keyCount)} {
			later := new(infer.Node)
			later.MarkPresent(object)
			root.Merge(later, 0)
		}
		spec := defaultRules.InferSpec(root.Fields[0], "")
		var cellCount int64
		spec.WalkLeaves(root.Fields[0], "", func(_ *infer.ParseSpec, n *infer.Node, _ string) { cellCount += n.CellCount })
		if spec.Type.Kind != expected || cellCount != int64(keyCount+100) {
			t.Errorf("%d keys give a %s with %d cells, expected a %s with %d",
				keyCount, spec.Type.Kind, cellCount, expected, keyCount+100)
		}
	}
}

func TestInferSpecOfDeclaredTypes(t *testing.T) {
	tests := []struct {
		name          string
		declaredTypes []string
		isUntyped     bool
		cells         string
		expected      string
		isForced      bool
	}{
		{"one source", []string{"smallint"}, false, "", "smallint", true},
		{"agreeing sources", []string{"float", "float"}, false, "", "float", true},
		{"disagreeing sources", []string{"int", "float"}, false, "literal:1|literal:0.5", "double", false},
		{"disagreeing sources without values", []string{"int", "float"}, false, "", "float", false},
		{"decimal and integer", []string{"decimal(5,2)", "int"}, false, "literal:1.50|literal:2", "decimal(38,2)", false},
		{"untyped source", []string{"int"}, true, "literal:1|x", "string", false},
		{"map key", []string{"map<int,array<date>>"}, false, "", "map<int,array<date>>", false},
		{"union of structs", []string{"struct<a:int>", "struct<b:date>"}, false, "", "struct<a:int,b:date>", false},
	}
	for _, test := range tests {
		n := newColumn(&defaultRules, test.cells)
		for _, text := range test.declaredTypes {
			n.DeclareType(mustParseType(t, text))
		}
		if test.isUntyped {
			n.MarkUntyped()
		}
		spec := defaultRules.InferSpec(n, "")
		if spec.Type.String() != test.expected || spec.Forced != test.isForced {
			t.Errorf("%s: actual %+v, expected %s with Forced = %t", test.name, spec, test.expected, test.isForced)
		}
	}
}

func TestDecimalWithoutPrecisionTakesScaleFromValues(t *testing.T) {
	for cells, expected := range map[string]string{"": "decimal(38,0)", "literal:1.5|literal:0.125": "decimal(38,3)"} {
		n := newColumn(&defaultRules, cells)
		n.DeclareType(schema.Type{Kind: schema.Decimal})
		if actual := defaultRules.InferSpec(n, "").Type.String(); actual != expected {
			t.Errorf("%q gives %s, expected %s", cells, actual, expected)
		}
	}
}

func TestForceTypeMatchesStructFields(t *testing.T) {
	n := newObject("extra", "true", "User ID", "1", "a-b", "2")
	spec := defaultRules.ForceType(n, mustParseType(t, "struct<user_id:int,missing:date,a-b:float>"), "")

	const expectedType = "struct<user_id:int,missing:date,a_b:float,extra:boolean>"
	if spec.Type.String() != expectedType {
		t.Errorf("type %s, expected %s", spec.Type, expectedType)
	}
	var forcedNames, namesWithCells []string
	spec.WalkLeaves(n, "s", func(leaf *infer.ParseSpec, n *infer.Node, name string) {
		if leaf.Forced {
			forcedNames = append(forcedNames, name)
		}
		if n.CellCount > 0 {
			namesWithCells = append(namesWithCells, name+"="+n.Key)
		}
	})
	if expected := []string{"s.user_id", "s.missing", "s.a_b"}; !slices.Equal(forcedNames, expected) {
		t.Errorf("forced leaves %q, expected %q", forcedNames, expected)
	}
	if expected := []string{"s.user_id=User ID", "s.a_b=a-b", "s.extra=extra"}; !slices.Equal(namesWithCells, expected) {
		t.Errorf("leaves with cells %q, expected %q", namesWithCells, expected)
	}
}

func TestForceTypeMergesFieldsIntoMapValues(t *testing.T) {
	n := newObject("a", "1,234", "b", "0,5")
	spec := defaultRules.ForceType(n, mustParseType(t, "map<string,double>"), "")
	if values := spec.Children[1]; !values.DecimalComma || values.Cause != infer.CauseNone || len(n.Fields) > 0 {
		t.Errorf("the values have the spec %+v, and %d fields remain", values, len(n.Fields))
	}
}

func TestReservedFieldIsAbsentUntilMarked(t *testing.T) {
	root := new(infer.Node)
	reserved := root.ReserveField("b")
	root.GetOrAddField("a")
	if count := root.CountNodes(); count != 2 {
		t.Errorf("%d nodes, expected the root and a", count)
	}
	root.MarkPresent(reserved)
	root.MarkPresent(reserved)
	if len(root.Fields) != 2 || root.Fields[1] != reserved || root.GetOrAddField("b") != reserved {
		t.Errorf("fields %v, expected a and then the reserved node", root.Fields)
	}
}
