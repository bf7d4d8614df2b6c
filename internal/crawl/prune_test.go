package crawl

import (
	"errors"
	"slices"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
)

func TestOnDeletePolicies(t *testing.T) {
	for _, c := range []struct {
		policy                  string
		partitionCount          int
		isDropped, isDeprecated bool
	}{
		{PolicyLog, 2, false, false},
		{PolicyDeprecate, 2, false, true},
		{PolicyDelete, 1, true, false},
	} {
		t.Run(c.policy, func(t *testing.T) {
			f := newFixture(t, fileContents{"t/k=1/a.csv": sampleCSV, "t/k=2/a.csv": sampleCSV, "u/a.csv": sampleCSV})
			f.runCrawl(nil)
			f.removePaths("t/k=2", "u")
			f.request.Policy.OnDelete = c.policy
			f.request.StateDirectory = t.TempDir() // Glue identifies crawled tables without the state.
			result := f.runCrawl(nil)
			if len(result.Warnings) != 2 || !slices.Equal(result.MissingTables, []string{testDatabase + ".u"}) {
				t.Errorf("result is %+v, expected 2 warnings and the missing table u", result)
			}
			if actual := f.countPartitions("t"); actual != c.partitionCount {
				t.Errorf("table t has %d partitions, expected %d", actual, c.partitionCount)
			}
			entry, err := f.getEntry("u")
			if (err != nil) != c.isDropped || (entry.Properties[catalog.DeprecatedKey] != "") != c.isDeprecated {
				t.Errorf("table u is %+v, %v", entry, err)
			}

			f.writeFiles(fileContents{"u/a.csv": sampleCSV})
			f.runCrawl(nil)
			if entry := f.requireEntry("u"); entry.Properties[catalog.DeprecatedKey] != "" {
				t.Errorf("table u is still deprecated after its data was restored: %+v", entry)
			}
		})
	}
}

func TestDeletePolicyDropsOnlyCrawledTablesWithoutData(t *testing.T) {
	f := newFixture(t, newJSONFiles("t/k=1/a.json t/k=2/a.json excluded/a.json"))
	f.runCrawl(nil)
	f.registerForeignTable("foreign", testRoot+"/foreign")
	f.request.Exclude = []string{"excluded", "t/k=2"}
	f.request.Policy.OnDelete = PolicyDelete
	if result := f.runCrawl(nil); len(result.MissingTables) > 0 || f.countPartitions("t") != 2 {
		t.Errorf("result is %+v, expected nothing to be dropped", result)
	}
	f.requireEntry("foreign")
	f.requireEntry("excluded")
}

// unlistableCatalog is like a SQL catalog: it can drop tables, but cannot search for a property or deprecate.
type unlistableCatalog struct {
	catalog.Catalog
	catalog.Pruner
}

func TestStateIdentifiesCrawledTablesInUnlistableCatalog(t *testing.T) {
	for _, hasState := range []bool{true, false} {
		f := newFixture(t, newJSONFiles("t/a.json u/a.json"))
		glue := f.request.Policy.Catalog
		f.request.Policy.Catalog = unlistableCatalog{glue, glue.(catalog.Pruner)}
		f.request.Policy.OnDelete = PolicyDelete
		f.runCrawl(nil)
		f.removePaths("u")
		if !hasState {
			f.request.StateDirectory = t.TempDir()
		}
		f.runCrawl(nil)
		if _, err := f.getEntry("u"); errors.Is(err, catalog.ErrNotFound) != hasState {
			t.Errorf("hasState is %t, and looking up table u returns %v", hasState, err)
		}
	}
}

func TestInvalidPolicyIsUsageError(t *testing.T) {
	for _, policy := range []Policy{
		{OnChange: PolicyDelete, OnDelete: PolicyLog},
		{OnChange: PolicyLog, OnDelete: PolicyUpdate},
		{OnChange: PolicyLog, OnDelete: PolicyDelete},
		{OnChange: PolicyLog, OnDelete: PolicyDeprecate, Catalog: unlistableCatalog{}},
	} {
		if err := policy.Validate(); !errors.Is(err, fault.ErrUsage) {
			t.Errorf("%+v: error is %v, expected a usage error", policy, err)
		}
	}
}
