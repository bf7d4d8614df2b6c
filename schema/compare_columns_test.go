package schema_test

import (
	"testing"

	"github.com/s3hive/s3hive/schema"
)

var (
	bigintID      = schema.Column{Name: "id", Type: schema.Type{Kind: schema.BigInt}}
	stringID      = schema.Column{Name: "id", Type: schema.Type{Kind: schema.String}}
	annotatedID   = schema.Column{Name: "id", Type: bigintID.Type, Header: "ID", Comment: "the key"}
	bigintAmount  = schema.Column{Name: "amount", Type: bigintID.Type}
	shortVarchar  = schema.Column{Name: "note", Type: schema.Type{Kind: schema.Varchar, Length: 10}}
	longerVarchar = schema.Column{Name: "note", Type: schema.Type{Kind: schema.Varchar, Length: 20}}
)

func TestFindDifferingColumn(t *testing.T) {
	type columns = []schema.Column
	const noIndex = -1
	for name, test := range map[string]struct {
		expectedColumns, actualColumns columns
		expectedIndex                  int
	}{
		"no columns":               {nil, nil, noIndex},
		"no expected columns":      {nil, columns{bigintID}, noIndex},
		"equal":                    {columns{bigintID, bigintAmount}, columns{bigintID, bigintAmount}, noIndex},
		"appended column":          {columns{bigintID}, columns{bigintID, bigintAmount}, noIndex},
		"other header and comment": {columns{bigintID}, columns{annotatedID}, noIndex},
		"missing last column":      {columns{bigintID, bigintAmount}, columns{bigintID}, 1},
		"other name":               {columns{bigintID}, columns{bigintAmount}, 0},
		"other type":               {columns{bigintAmount, bigintID}, columns{bigintAmount, stringID}, 1},
		"other length":             {columns{shortVarchar}, columns{longerVarchar}, 0},
		"other order":              {columns{bigintID, bigintAmount}, columns{bigintAmount, bigintID}, 0},
	} {
		var expected *schema.Column
		if test.expectedIndex != noIndex {
			expected = &test.expectedColumns[test.expectedIndex]
		}
		if actual := schema.FindDifferingColumn(test.expectedColumns, test.actualColumns); actual != expected {
			t.Errorf("%s: actual %v, expected %v", name, actual, expected)
		}
	}
}

func TestHaveSameNames(t *testing.T) {
	type columns = []schema.Column
	for name, test := range map[string]struct {
		a, b     columns
		expected bool
	}{
		"nil and empty": {nil, columns{}, true},
		"other type":    {columns{bigintID}, columns{stringID}, true},
		"other header":  {columns{bigintID}, columns{annotatedID}, true},
		"other name":    {columns{bigintID}, columns{bigintAmount}, false},
		"other case":    {columns{bigintID}, columns{{Name: "ID"}}, false},
		"other order":   {columns{bigintID, bigintAmount}, columns{bigintAmount, bigintID}, false},
		"prefix":        {columns{bigintID}, columns{bigintID, bigintAmount}, false},
	} {
		if schema.HaveSameNames(test.a, test.b) != test.expected || schema.HaveSameNames(test.b, test.a) != test.expected {
			t.Errorf("%s: expected %t for both argument orders", name, test.expected)
		}
	}
}
