package glue_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/catalog/glue/gluetest"
)

func TestPoliciesAllowEveryCallOfAPush(t *testing.T) {
	fake := gluetest.New()
	name := catalogtest.NewTableName()
	calls := slices.Concat(
		registerTable(t, fake, catalogtest.NewRegistration(name, 1, 1, "a")),
		registerTable(t, fake, catalogtest.NewRegistration(name, 2, 1, "a", "b")),
		registerTable(t, fake, catalogtest.NewRegistration(name, 3, 2, "a", "b")),
		registerTable(t, fake, catalogtest.NewRegistration(name, 4, 2)))
	slices.Sort(calls)
	calls = slices.Compact(calls)
	for _, path := range []string{"../../deploy/template.yaml", "../../docs/aws.md"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		allowed := regexp.MustCompile(`glue:\w+`).FindAllString(string(text), -1)
		for _, call := range calls {
			// Glue may check a batch against the action for one partition.
			for _, action := range []string{"glue:" + call, "glue:" + strings.TrimPrefix(call, "Batch")} {
				if !slices.Contains(allowed, action) {
					t.Errorf("%s does not allow %s", path, action)
				}
			}
		}
	}
}
