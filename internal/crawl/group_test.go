package crawl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

// formatGrouping returns each table of result as "name(key names)/partition count", and then each rejection as
// "!path", separated by spaces.
func formatGrouping(result *Result) string {
	var texts []string
	for _, table := range result.Tables {
		keyNames := strings.ReplaceAll(formatColumns(table.PartitionKeys), ":string", "")
		texts = append(texts, fmt.Sprintf("%s(%s)/%d", table.Name.Table, keyNames, table.PartitionCount))
	}
	for _, rejection := range result.Rejections {
		texts = append(texts, "!"+strings.TrimPrefix(rejection.Location, testRoot+"/"))
	}
	return strings.Join(texts, " ")
}

// newJSONFiles returns a file with the same contents for each of the space-separated keys.
func newJSONFiles(keys string) fileContents {
	files := fileContents{}
	for key := range strings.FieldsSeq(keys) {
		files[key] = sampleJSON
	}
	return files
}

func TestDirectoriesBecomeTablesOrPartitions(t *testing.T) {
	for _, c := range []struct {
		keys, table string
		tableLevel  int
		expected    string
	}{
		{keys: "orders/a.json users/a.json", expected: "orders()/0 users()/0"},
		{keys: "a.json b.json", expected: "raw()/0"},
		{keys: "orders/dt=1/a.json orders/dt=2/a.json", expected: "orders(dt)/2"},
		{keys: "dt=1/a.json dt=2/a.json", expected: "raw(dt)/2"},
		{keys: "orders/2025/01/a.json", expected: "orders(partition_0 partition_1)/1"},
		{keys: "orders/eu/a.json orders/us/a.json", expected: "orders(partition_0)/2"},
		{keys: "orders/eu/a.json", expected: "eu()/0"},
		{keys: "t/a.json t/_SUCCESS t/.crc _tmp/a.json", expected: "t()/0"},
		{keys: "t/a.json b.json", expected: "t()/0 !b.json"},
		{keys: "eu/a.json us/a.json", table: "sales", expected: "sales(partition_0)/2"},
		{keys: "orders/eu/a.json orders/us/a.json", tableLevel: 3, expected: "eu()/0 us()/0"},
		{keys: "orders/eu/a.json users/a.json", tableLevel: 2, expected: "orders(partition_0)/1 users()/0"},
		{keys: "orders/eu/a.json users/a.json", tableLevel: 3, expected: "eu()/0 !users"},
	} {
		f := newFixture(t, newJSONFiles(c.keys))
		f.request.Table = c.table
		f.request.TableLevel = c.tableLevel
		var expectedErr error
		if strings.Contains(c.expected, "!") {
			expectedErr = fault.ErrBadData
		}
		if actual := formatGrouping(f.runCrawl(expectedErr)); actual != c.expected {
			t.Errorf("%+v: grouping is %q", c, actual)
		}
	}
}

func TestDirectoriesWithDifferentColumnsAreSeparateTables(t *testing.T) {
	result := newFixture(t, fileContents{"shop/orders/a.json": `{"a":1}`, "shop/users/a.json": `{"b":1}`}).runCrawl(nil)
	if actual := formatGrouping(result); actual != "orders()/0 users()/0" {
		t.Errorf("grouping is %q, expected two tables", actual)
	}
}

func TestDuplicateTableNameGetsHashSuffix(t *testing.T) {
	f := newFixture(t, newJSONFiles("a/Orders/a.json b/orders/a.json"))
	f.request.TablePrefix = "raw_"
	expected := regexp.MustCompile(`^raw_orders\(\)/0 raw_orders_[0-9a-f]{8}\(\)/0$`)
	if actual := formatGrouping(f.runCrawl(nil)); !expected.MatchString(actual) {
		t.Errorf("grouping is %q, expected %s", actual, expected)
	}
}

func TestCrawledTableKeepsItsDirectory(t *testing.T) {
	f := newFixture(t, newJSONFiles("orders/eu/a.json"))
	f.runCrawl(nil)
	// A first crawl of both directories would make them partitions of "orders".
	f.writeFiles(newJSONFiles("orders/us/a.json"))
	if actual := formatGrouping(f.runCrawl(nil)); actual != "eu()/0 us()/0" {
		t.Errorf("grouping is %q, expected the tables eu and us", actual)
	}
}

func TestUnderscoreKeyIsPartition(t *testing.T) {
	table := newFixture(t, fileContents{
		"t/_k=1/a.csv": sampleCSV, "t/_k=2/a.csv": sampleCSV, "t/_k=2/_SUCCESS": "x",
		"t/_temporary/_k=3/a.csv": sampleCSV,
	}).runCrawl(nil).Tables[0]
	expectedFiles := []File{
		{URL: "s3://raw/t/_k=1/a.csv", Size: int64(len(sampleCSV)), RowCount: 1},
		{URL: "s3://raw/t/_k=2/a.csv", Size: int64(len(sampleCSV)), RowCount: 1},
	}
	keys := formatColumns(table.PartitionKeys)
	if keys != "_k:string" || table.PartitionCount != 2 || !slices.Equal(table.Files, expectedFiles) {
		t.Errorf("table is %+v", table)
	}
}

func TestExcludeGlobs(t *testing.T) {
	const keys = "orders/eu/a.json orders/us/a.json users/a.json users/b.tmp"
	const allTables = "orders(partition_0)/2 users()/0"
	for _, c := range []struct {
		glob      string
		fileCount int
		grouping  string
		warning   string
	}{
		{"users", 2, "orders(partition_0)/2", ""},
		{"users/", 2, "orders(partition_0)/2", ""},
		{"orders/**", 2, "users()/0", ""},
		{"**.tmp", 3, allTables, "users/b.tmp is excluded from the crawl, but Athena still reads it"},
		{"*/us", 3, "eu()/0 users()/0", "s3://raw/orders is not one table, which --exclude may have changed"},
		{"*.tmp", 4, allTables, `did you mean "**/*.tmp"?`},
		{"./users", 4, allTables, `did you mean "users"?`},
		{"raw/users", 4, allTables, `did you mean "users"?`},
		{"absent", 4, allTables, `--exclude "absent" matches nothing`},
	} {
		t.Run(c.glob, func(t *testing.T) {
			f := newFixture(t, newJSONFiles(keys))
			f.writeFiles(fileContents{"users/empty.json": ""})
			f.request.Exclude = []string{c.glob}
			result := f.runCrawl(nil)
			if actual := formatGrouping(result); actual != c.grouping || result.FileCount != c.fileCount {
				t.Errorf("%d files form %q, expected %d and %q", result.FileCount, actual, c.fileCount, c.grouping)
			}
			assertWarning(t, result, c.warning)
		})
	}
}

func TestRootWithoutDataFiles(t *testing.T) {
	f := newFixture(t, newJSONFiles("_hidden/a.json"))
	if result := f.runCrawl(fault.ErrUsage); result != nil {
		t.Errorf("result is %+v, expected nil", result)
	}
	f.writeFiles(newJSONFiles("a.json"))
	f.request.Root = parseLocation(t, f.directory+"/a.json")
	if rejection := f.runCrawl(fault.ErrBadData).Rejections[0]; !strings.Contains(rejection.Reason, "it is one file") {
		t.Errorf("rejection of a file as the root is %+v", rejection)
	}
}
