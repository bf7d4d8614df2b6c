package ingest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

const (
	durationColumns = "took:bigint month:bigint __index_level_0__:bigint"
	firstDurations  = "3600000000,672,7 129600000000,673,3"
	laterDurations  = "7200000000,672,7 259200000000,673,3"
)

// copyFixture copies the pandas fixture name.parquet into the input directory, and returns the path of the copy.
func copyFixture(env *pushtest.Environment, name string) string {
	env.Helper()
	content := pushtest.ReadFile(env.T, filepath.Join("../../convert/testdata", name+".parquet"))
	return pushtest.WriteFile(env.T, filepath.Join(env.InputDirectory, name+".parquet"), content)
}

// setPandasUnits sets --stored-unit to the units of the fixture pandas_us.
func setPandasUnits(o *s3hive.PushOptions) {
	o.Layout.StoredUnits = map[string]string{"took": "duration[us]", "month": "period[M]"}
}

// The ledger is that of a push of pandas_us.parquet, as source "a", by a version that recorded no units.
func TestTableWithoutUnitsNeedsStoredUnit(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.CopyIntoStore("../../testdata/ledger-v1-durations")
	first := copyFixture(env, "pandas_us")
	later := copyFixture(env, "pandas_us_later")
	seconds := copyFixture(env, "pandas_s")
	result := env.PushFiles([]string{first}, pushtest.WithSource("a"))
	if len(result.Skipped) != 1 || len(result.Files) != 0 {
		t.Fatalf("the rerun returned %+v, expected it to skip its source", result)
	}

	assertFileConflict(env, later, "--stored-unit 'took=duration[us]' --stored-unit 'month=period[M]'")
	assertFileConflict(env, seconds, "the table's numbers are duration[us]", setPandasUnits)
	env.PushFiles([]string{later}, setPandasUnits)
	env.AssertTableContents(firstDurations+" "+laterDurations, durationColumns)
	result = env.PushFiles([]string{later})
	if len(result.Skipped) != 1 {
		t.Fatalf("the rerun without the option returned %+v, expected it to skip its source", result)
	}

	assertFileConflict(env, seconds, "the table's numbers are duration[us]", pushtest.EnableWiden)
	assertFileConflict(env, seconds, "--mode overwrite --evolve always")
	env.PushFiles([]string{later, seconds}, pushtest.WithMode(s3hive.Overwrite), pushtest.WithEvolve("always"))
	env.AssertTableContents("02:00:00,2026-01 72:00:00,2026-02 01:00:00,2026-01 36:00:00,2026-02",
		"took:string month:string")
}

// newEnvironmentWithoutUnits returns an environment whose table has numeric columns and a ledger without units.
// Its sources are a row of zeros and the keys of unitsByFixture, each pushed with its value as the unit of "took".
func newEnvironmentWithoutUnits(t *testing.T, unitsByFixture map[string]string) *pushtest.Environment {
	t.Helper()
	env := pushtest.NewEnvironment(t)
	env.PushRows("zeros.csv", "took,month,__index_level_0__ 0,0,0")
	headPath := filepath.Join(env.StoreDirectory, "_s3hive", "_head")
	unitsPattern := regexp.MustCompile(`"units":\{[^}]*\}`)
	for name, unit := range unitsByFixture {
		setUnit := func(o *s3hive.PushOptions) { o.Layout.StoredUnits["took"] = unit }
		env.PushFiles([]string{copyFixture(env, name)}, setPandasUnits, setUnit)
		pushtest.WriteFile(t, headPath, unitsPattern.ReplaceAllString(pushtest.ReadFile(t, headPath), ""))
	}
	return env
}

func TestUnitIsInferredFromEarlierSources(t *testing.T) {
	microseconds := map[string]string{"pandas_us": "duration[us]"}
	t.Run("unchanged", func(t *testing.T) {
		env := newEnvironmentWithoutUnits(t, microseconds)
		assertFileConflict(env, copyFixture(env, "pandas_s"), "the table's numbers are duration[us]")
		env.PushFiles([]string{copyFixture(env, "pandas_us_later")})
		env.AssertTableContents("0,0,0 "+firstDurations+" "+laterDurations, durationColumns)
	})
	t.Run("changed", func(t *testing.T) {
		env := newEnvironmentWithoutUnits(t, microseconds)
		if err := os.Rename(copyFixture(env, "pandas_s"), copyFixture(env, "pandas_us")); err != nil {
			t.Fatal(err)
		}
		assertFileConflict(env, copyFixture(env, "pandas_s"), "--stored-unit")
	})
	t.Run("in disagreement", func(t *testing.T) {
		env := newEnvironmentWithoutUnits(t, map[string]string{"pandas_us": "duration[us]", "pandas_s": "duration[s]"})
		assertFileConflict(env, copyFixture(env, "pandas_us_later"), "--stored-unit 'took=duration[us]' once")
	})
}

func TestColumnWidenedToTextKeepsItsUnit(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	selectTook := func(o *s3hive.PushOptions) { o.Input.Select = []string{"took"} }
	env.PushFiles([]string{copyFixture(env, "pandas_us")}, selectTook, pushtest.WithType("took", schema.BigInt))
	env.PushRows("text.csv", "took unknown", pushtest.EnableWiden)
	env.PushFiles([]string{copyFixture(env, "pandas_us_later")}, selectTook)
	assertFileConflict(env, copyFixture(env, "pandas_s"), "duration[us]", selectTook)
	env.AssertTableContents("3600000000 129600000000 unknown 7200000000 259200000000", "took:string")
}

func TestAdoptedPandasTableKeepsItsPhysicalTypes(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	err := os.Rename(copyFixture(env, "pandas_us"), filepath.Join(env.StoreDirectory, "part-0.parquet"))
	if err != nil {
		t.Fatal(err)
	}
	later := copyFixture(env, "pandas_us_later")
	assertFileConflict(env, later, "--stored-unit")
	env.PushFiles([]string{later}, setPandasUnits)
	env.AssertTableContents(firstDurations+" "+laterDurations, durationColumns)
}
