package crawl

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
)

func TestOnChangePolicies(t *testing.T) {
	for _, c := range []struct {
		policy, columns string
		// typeChangeErr is the error of the crawl after a bigint column gets a fraction.
		typeChangeErr error
	}{
		{PolicyUpdate, "a:double b:string c:bigint", nil},
		{PolicyAddColumns, "a:bigint b:string c:bigint", fault.ErrConflict},
		{PolicyLog, "a:bigint b:string", nil},
	} {
		f := newFixture(t, fileContents{"t/1.csv": sampleCSV})
		f.runCrawl(nil)
		entry := f.requireEntry("t")
		entry.Comment = "kept"
		entry.Properties["owner"] = "kept"
		f.registerTable(catalog.Registration{Table: entry.Table})

		f.request.Policy.OnChange = c.policy
		f.writeFiles(fileContents{"t/2.csv": "a,b,c\n2,x,3\n"})
		f.runCrawl(nil)
		f.writeFiles(fileContents{"t/3.csv": "a,b,c\n1.5,x,3\n"})
		warnings := f.runCrawl(c.typeChangeErr).Warnings

		entry = f.requireEntry("t")
		if formatColumns(entry.Columns) != c.columns || entry.Comment != "kept" || entry.Properties["owner"] != "kept" {
			t.Errorf("%s: entry is %+v, expected the columns %s", c.policy, entry, c.columns)
		}
		if (len(warnings) > 0) != (c.policy == PolicyLog) {
			t.Errorf("%s: warnings are %q", c.policy, warnings)
		}
	}
}

func TestEveryPolicyAddsPartitions(t *testing.T) {
	for _, policy := range []string{PolicyUpdate, PolicyAddColumns, PolicyLog} {
		f := newFixture(t, newJSONFiles("t/k=1/a.json"))
		f.request.Policy.OnChange = policy
		if action := f.runCrawl(nil).Tables[0].Action; action != ActionCreated {
			t.Errorf("%s: the first action is %s", policy, action)
		}
		f.writeFiles(newJSONFiles("t/k=2/a.json"))
		table := f.runCrawl(nil).Tables[0]
		expected := "ALTER TABLE `testing-database`.`t` ADD IF NOT EXISTS\n" +
			"  PARTITION (`k` = '2') LOCATION 's3://raw/t/k=2'"
		script := strings.Join(table.Statements, ";")
		if table.Action != ActionUpdated || script != expected || f.countPartitions("t") != 2 {
			t.Errorf("%s: table is %+v", policy, table)
		}
	}
}

func TestWithoutCatalogEveryCrawlDescribesTheWholeTable(t *testing.T) {
	f := newFixture(t, newJSONFiles("t/a.json"))
	f.request.Policy.Catalog = nil
	for range 2 {
		table := f.runCrawl(nil).Tables[0]
		if table.Action != ActionDescribed || !strings.HasPrefix(table.Statements[0], "CREATE EXTERNAL TABLE") {
			t.Errorf("table is %+v", table)
		}
	}
}

func TestPushedTableIsNeverChanged(t *testing.T) {
	f := newFixture(t, newJSONFiles("t/a.json"))
	f.runCrawl(nil)
	f.registerTable(catalog.Registration{Table: f.requireEntry("t").Table, Stamp: catalog.Stamp{Ledger: "id", Commit: 1}})
	f.writeFiles(fileContents{"t/b.json": `{"c":1,"d":2}`})
	f.request.Policy.OnChange = PolicyUpdate
	assertWarning(t, f.runCrawl(nil), "a crawl never changes a table that push registered")
	if actual := formatColumns(f.requireEntry("t").Columns); actual != "c:bigint" {
		t.Errorf("columns are %s, expected c:bigint", actual)
	}
}

func TestTableLocationIsNeverChanged(t *testing.T) {
	f := newFixture(t, fileContents{"t/a.csv": "a,b\n1,2\n"})
	f.registerForeignTable("t", "s3://other/t")
	f.request.Policy.OnChange = PolicyUpdate
	f.request.Policy.OnDelete = PolicyDelete
	f.runCrawl(fault.ErrConflict)
	if location := f.requireEntry("t").Location; location != "s3://other/t/" {
		t.Errorf("location is %s, expected s3://other/t/", location)
	}
	// Bad data takes precedence over a conflict.
	f.writeFiles(fileContents{"u/a.json": "[1]"})
	f.runCrawl(fault.ErrBadData)
}

func TestOnChangeHintsResolveTheConflict(t *testing.T) {
	for _, c := range []struct{ changedFile, policy, columns string }{
		{"a,b\n1.5,x\n", PolicyUpdate, "a:double b:string"},
		{"a,b\n1.5,x\n", PolicyLog, "a:bigint b:string"},
		{"b,a\n1,x\n", PolicyUpdate, "b:bigint a:string"},
	} {
		f := newFixture(t, fileContents{"t/a.csv": sampleCSV})
		f.runCrawl(nil)
		f.writeFiles(fileContents{"t/a.csv": c.changedFile})
		if fix := f.runCrawl(fault.ErrConflict).Rejections[0].Fix; !strings.Contains(fix, "--on-change "+c.policy) {
			t.Errorf("the fix is %q, expected the policy %s", fix, c.policy)
		}
		f.request.Policy.OnChange = c.policy
		f.runCrawl(nil)
		if actual := formatColumns(f.requireEntry("t").Columns); actual != c.columns {
			t.Errorf("%s: columns are %s, expected %s", c.policy, actual, c.columns)
		}
	}
}

func TestNameHintsResolveTheConflict(t *testing.T) {
	for flag, applyHint := range map[string]func(*Request){
		"--table-prefix": func(request *Request) { request.TablePrefix = "raw_" },
		"--database":     func(request *Request) { request.Database = "other" },
	} {
		f := newFixture(t, fileContents{"t/a.csv": "a,b\n1,2\n", "u/a.json": sampleJSON})
		f.registerForeignTable("t", "s3://other/t")
		if fix := f.runCrawl(fault.ErrConflict).Rejections[0].Fix; !strings.Contains(fix, flag) {
			t.Errorf("the fix is %q, expected %s", fix, flag)
		}
		applyHint(&f.request)
		if result := f.runCrawl(nil); len(result.Tables) != 2 {
			t.Errorf("%s: result is %+v, expected 2 tables", flag, result)
		}
	}
}

func TestCanReadType(t *testing.T) {
	for _, c := range []struct {
		declared, actual      string
		isDelimited, expected bool
	}{
		{"string", "date", true, true},
		{"string", "date", false, false},
		{"double", "bigint", true, true},
		{"double", "bigint", false, false},
		{"bigint", "int", false, true},
		{"int", "bigint", true, false},
		{"array<bigint>", "array<int>", false, true},
		{"struct<a:int>", "struct<a:int,b:string>", false, true},
		{"struct<a:int>", "struct<a:string>", false, false},
	} {
		if canReadType(parseType(t, c.declared), parseType(t, c.actual), c.isDelimited) != c.expected {
			t.Errorf("%+v: result is %t", c, !c.expected)
		}
	}
}
