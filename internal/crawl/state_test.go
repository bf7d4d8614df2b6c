package crawl

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

func TestOnlyChangedFilesAreRead(t *testing.T) {
	f := newFixture(t, fileContents{"t/1.csv": sampleCSV, "t/2.csv": "a,b\n1.5,x\n", "j/1.json": `{"a":{"b":[1]}}`})
	first := f.runCrawl(nil)
	f.openCount.Store(0)
	second := f.runCrawl(nil)
	isUnchanged := second.Tables[0].Action == ActionUnchanged &&
		slices.Equal(second.Tables[1].Files, first.Tables[1].Files)
	if f.openCount.Load() != 0 || !isUnchanged || len(second.Warnings) > 0 {
		t.Errorf("the second crawl opened %d files, and returned %+v", f.openCount.Load(), second)
	}
	f.writeFiles(fileContents{"t/2.csv": "a,b\n20,x\n3,y\n", "t/3.csv": "a,b\n3,z\n"})
	f.request.Policy.OnChange = PolicyUpdate
	if third := f.runCrawl(nil); third.ReadCount != 2 || formatColumns(third.Tables[1].Columns) != "a:bigint b:string" {
		t.Errorf("the third crawl returned %+v", third)
	}
}

func TestEachSampleSizeHasItsOwnState(t *testing.T) {
	f := newFixture(t, fileContents{"t/a.csv": "a,b\n1,x\ny,x\n"})
	f.request.Policy.Catalog = nil
	for _, c := range []struct {
		sampleRows int64
		readCount  int
		columns    string
	}{
		{1, 1, "a:bigint b:string"},
		{0, 1, "a:string b:string"},
		{1, 0, "a:bigint b:string"},
	} {
		f.request.SampleRows = c.sampleRows
		result := f.runCrawl(nil)
		if columns := formatColumns(result.Tables[0].Columns); result.ReadCount != c.readCount || columns != c.columns {
			t.Errorf("%+v: the crawl read %d files, and the columns are %s", c, result.ReadCount, columns)
		}
	}
}

func TestCorruptStateIsReplaced(t *testing.T) {
	f := newFixture(t, newJSONFiles("t/a.json"))
	path := filepath.Join(f.request.StateDirectory, newState(f.request.Root, 0).objectKey)
	if err := os.WriteFile(path, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	assertWarning(t, f.runCrawl(nil), "cannot be loaded")
	if result := f.runCrawl(nil); result.ReadCount != 0 || len(result.Warnings) > 0 {
		t.Errorf("the second crawl returned %+v, expected it to use the new state", result)
	}
}

func TestStateIsNeverUnderTheData(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	root := parseLocation(t, home)
	if location, err := resolveStateLocation("", root); location != nil || err != nil {
		t.Errorf("a default location within the root gives %v, %v, expected no state", location, err)
	}
	if _, err := resolveStateLocation(filepath.Join(home, "state"), root); !errors.Is(err, fault.ErrUsage) {
		t.Errorf("an explicit location within the root gives %v, expected a usage error", err)
	}
	location, err := resolveStateLocation("", parseLocation(t, testRoot))
	if err != nil || location == nil || !root.Contains(*location) {
		t.Errorf("the default location is %v, %v, expected one in %s", location, err, home)
	}
}

// If this test fails, the stored format has changed: increment stateVersion.
func TestStoredProfileFormat(t *testing.T) {
	for _, c := range []struct{ name, text, expected string }{
		{
			// 1077 is sawScalar and each "not" flag but notBigInt and notDecimal: the integer is no exact double.
			"a.json", `{"a":[9007199254740993]}`,
			`{"of":"v/1","format":"json","rows":1,"spellings":[{"name":"a","marks":4096,` +
				`"element":{"marks":1077,"whole":16}}]}`,
		},
		{
			// 1087 is sawScalar and onlyString, and 1151 adds sawText.
			"a.csv", "\"a\",b\nNA,\\N\n\n",
			`{"of":"v/1","format":"csv","rows":2,"spellings":[{"name":"a","marks":1087,"stray":"NA"},{"name":"b"}],` +
				`"text":{"delimiter":",","first_line":1,"first":[{"marks":1151},{"marks":1151}],` +
				`"first_quoted":true,"hive_null":true,"blank":1}}`,
		},
	} {
		record := profileRecord{Fingerprint: "v/1", fileProfile: requireProfile(t, c.name, c.text)}
		if actual, err := json.Marshal(record); err != nil || string(actual) != c.expected {
			t.Errorf("%s: record is %s, %v, expected %s", c.name, actual, err, c.expected)
		}
	}
}
