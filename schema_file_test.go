package s3hive_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
)

// formatSpecs returns "source/name/type/comment" for each of specs, separated by spaces.
func formatSpecs(specs []convert.ColumnSpec) string {
	var parts []string
	for _, spec := range specs {
		typeName := ""
		if spec.Type != nil {
			typeName = spec.Type.String()
		}
		parts = append(parts, strings.Join([]string{spec.Source, spec.Name, typeName, spec.Comment}, "/"))
	}
	return strings.Join(parts, " ")
}

func TestReadSchemaFile(t *testing.T) {
	for name, text := range map[string]string{
		"plain":                 "source,name,type,comment\nID,id,int,key\n,note,,\n",
		"semicolons and a BOM":  "\ufeffsource;name;type;comment\r\nID;id;int;key\r\n;note;;\r\n",
		"title and empty row":   "My columns\nSource, Name, Type, Comment\nID,id,INT,key\n,,,\n,note,,\n",
		"reordered, short rows": "name,source,type,comment\nid,ID,int,key\nnote\n",
	} {
		const expected = "ID/id/int/key note/note//"
		specs, err := s3hive.ReadSchemaFile("s.csv", strings.NewReader(text))
		if actual := formatSpecs(specs); err != nil || actual != expected {
			t.Errorf("%s: the specs are %q (%v), expected %q", name, actual, err, expected)
		}
	}
}

func TestReadSchemaFileNamesTheInvalidLine(t *testing.T) {
	for text, expected := range map[string]string{
		"a,b\n1,2\n": "s.csv: it is not UTF-8 with the header",
		"title\nsource,name,type\na,a,int\n\nb,b,integr\n": "s.csv: line 5: ",
		"source,name,type\n,,int\n":                        "s.csv: line 2: the row has a type, and names no column",
	} {
		_, err := s3hive.ReadSchemaFile("s.csv", strings.NewReader(text))
		if !errors.Is(err, s3hive.ErrUsage) || !strings.HasPrefix(fmt.Sprint(err), expected) {
			t.Errorf("%q gave %v, expected a usage error that starts with %q", text, err, expected)
		}
	}
}

func TestSchemaFileEscapesFormulasAndRoundTrips(t *testing.T) {
	var file strings.Builder
	err := s3hive.WriteSchemaFile(&file, []schema.Column{
		{Name: "a", Header: "=A1", Comment: "'+1"},
		{Name: "a_2", Header: "=A1", Type: schema.Type{Kind: schema.Date}},
	})
	const expectedFile = "source,name,type,comment\n'=A1,a,string,''+1\na_2,a_2,date,\n"
	if err != nil || file.String() != expectedFile {
		t.Fatalf("the file is %q (%v), expected %q", file.String(), err, expectedFile)
	}
	const expectedSpecs = "=A1/a/string/'+1 a_2/a_2/date/"
	specs, err := s3hive.ReadSchemaFile("s.csv", strings.NewReader(file.String()))
	if actual := formatSpecs(specs); err != nil || actual != expectedSpecs {
		t.Errorf("the specs are %q (%v), expected %q", actual, err, expectedSpecs)
	}
}
