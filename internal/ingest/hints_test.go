package ingest_test

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

// hintCase is a push that fails. Its working directory has empty.csv, and old.csv and new.csv, which have the columns
// k and v and the rows "x,1" and "x,2".
type hintCase struct {
	// setup, unless it is nil, runs before the push.
	setup setupStep
	// inputs are paths separated by spaces. The default is new.csv.
	inputs string
	// option may be nil.
	option pushtest.Option
	fixes  []hintFix
}

// hintFix is one remedy that a hint suggests, as a second push.
type hintFix struct {
	// phrase is the part of the message or hint that suggests the remedy.
	phrase string
	// setup, unless it is nil, runs between the two pushes.
	setup setupStep
	// inputs are paths separated by spaces. If it is empty, they are those of the failed push.
	inputs string
	// option replaces the option of the failed push. It may be nil.
	option pushtest.Option
	// expectedRows are the sorted, space-separated rows of the table afterwards.
	expectedRows string
}

// setupStep prepares an environment for a push.
type setupStep func(*pushtest.Environment)

func TestHintsOfPushWork(t *testing.T) {
	cases := maps.Clone(tableHintCases)
	maps.Copy(cases, usageHintCases)
	for name, test := range cases {
		for _, fix := range test.fixes {
			t.Run(name+"/"+fix.phrase, func(t *testing.T) { test.assertFixSucceeds(t, fix) })
		}
	}
}

// assertFixSucceeds checks that the case's push fails with the phrase of fix, and that fix succeeds from the state
// that the failed push leaves.
func (c hintCase) assertFixSucceeds(t *testing.T, fix hintFix) {
	env := pushtest.NewEnvironment(t)
	t.Chdir(env.InputDirectory)
	env.WriteInput("old.csv", "k,v x,1")
	env.WriteInput("new.csv", "k,v x,2")
	pushtest.WriteFile(t, "empty.csv", "")
	tryPush := func(inputs string, option pushtest.Option) error {
		if option == nil {
			option = pushtest.KeepDefaults
		}
		_, err := env.TryPush(s3hive.Files(strings.Fields(cmp.Or(inputs, "new.csv"))...), option)
		return err
	}
	if c.setup != nil {
		c.setup(env)
	}
	env.AssertError(tryPush(c.inputs, c.option), nil, fix.phrase)
	if fix.setup != nil {
		fix.setup(env)
	}
	if err := tryPush(cmp.Or(fix.inputs, c.inputs), fix.option); err != nil {
		t.Fatalf("the push that follows the hint returned %v", err)
	}
	if actual, expected := env.ReadRows(), strings.Fields(fix.expectedRows); !slices.Equal(actual, expected) {
		t.Errorf("the table has %q, expected %q", actual, expected)
	}
}

func TestHintForAMissingSystemTempDirectoryWorks(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	paths := []string{env.WriteInput("a.csv", "id 1")}
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, filepath.Join(env.TempDirectory, "missing"))
	}
	env.AssertPushFails(paths, nil, []string{"--temp-dir"}, pushtest.WithTempDir(""))
	env.PushFiles(paths, pushtest.WithTempDir(env.TempDirectory))
	env.AssertTableContents("1", "id:bigint")
}

func TestHintsOfRemoveAndStatusWork(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	_, err := s3hive.Status(t.Context(), nil, env.NewTableOptions())
	env.AssertError(err, s3hive.ErrUsage, "StoreOpener")
	_, err = s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
	env.AssertError(err, s3hive.ErrConflict, "pushed nothing", "--location")

	env.PushRows("a.csv", "id 1", pushtest.WithSource("feed"))
	removeSource := func(source string) error {
		_, err := s3hive.Remove(t.Context(), env.OpenStore, s3hive.RemoveOptions{
			Table:  env.NewTableOptions(),
			Source: source,
		})
		return err
	}
	env.AssertError(removeSource(""), s3hive.ErrUsage, "s3hive status lists")
	env.AssertError(removeSource("a.csv"), s3hive.ErrConflict, "s3hive status lists")
	status, err := s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
	if err != nil {
		t.Fatal(err)
	}
	if err := removeSource(status.Sources[0].Source); err != nil {
		t.Fatal(err)
	}
	env.AssertTableContents("", "id:bigint")
}
