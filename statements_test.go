package s3hive_test

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestRecreateStatementsKeepCatalogAnnotations(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id 1")
	entry, err := env.Glue.Catalog().Table(t.Context(), pushtest.TableName)
	if err != nil {
		t.Fatal(err)
	}
	entry.Comment = "their comment"
	entry.Properties = map[string]string{"team": "foreign", "numRows": "1", "transactional": "false"}
	if err := env.Glue.Catalog().Register(t.Context(), catalog.Registration{Table: entry.Table}); err != nil {
		t.Fatal(err)
	}
	script := strings.Join(env.PushRows("b.csv", "id 1.5", pushtest.EnableWiden).Statements, "\n")
	if !strings.Contains(script, "their comment") || !strings.Contains(script, "'team' = 'foreign'") {
		t.Errorf("the statements lack the catalog's comment or property:\n%s", script)
	}
	if strings.Contains(script, "numRows") {
		t.Errorf("the statements copy the statistic numRows:\n%s", script)
	}
}
