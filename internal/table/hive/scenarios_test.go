package hive_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

// scenario is a command, and the rows and the catalog entry that the table has after it.
type scenario struct {
	name string
	// startsEmpty is set if the command runs without a table. Otherwise the table has initialRows.
	startsEmpty   bool
	runCommand    command
	expectedRows  string
	expectedEntry string
}

// command changes the table of an environment.
type command func(env *pushtest.Environment) error

// The contents of the table after one push of a.csv and b.csv.
const (
	initialRows  = "k=x/1 k=x/3 k=y/2"
	initialEntry = "v:bigint k:string x y"
)

var appendScenario = scenario{
	name:          "append",
	runCommand:    newPushCommand("c.csv", "k,v,n x,4,a z,5,b"),
	expectedRows:  initialRows + " k=x/4,a k=z/5,b",
	expectedEntry: "v:bigint n:string k:string x y z",
}

var overwriteScenario = scenario{
	name:          "overwrite",
	runCommand:    newPushCommand("c.csv", "k,v z,text", pushtest.WithMode(s3hive.Overwrite)),
	expectedRows:  "k=z/text",
	expectedEntry: "v:string k:string x y z",
}

var scenarios = []scenario{
	appendScenario,
	{
		name:          "replace",
		runCommand:    newPushCommand("a.csv", "k,v x,6", pushtest.WithOnConflict(s3hive.Replace)),
		expectedRows:  "k=x/3 k=x/6",
		expectedEntry: initialEntry,
	},
	overwriteScenario,
	{
		name:          "overwrite partitions",
		runCommand:    newPushCommand("c.csv", "k,v x,7", pushtest.WithMode(s3hive.OverwritePartitions)),
		expectedRows:  "k=x/7 k=y/2",
		expectedEntry: initialEntry,
	},
	{
		name:          "widen",
		runCommand:    newPushCommand("c.csv", "k,v y,0.5", pushtest.EnableWiden),
		expectedRows:  "k=x/1d k=x/3d k=y/2d k=y/0.5d",
		expectedEntry: "v:double k:string x y",
	},
	{
		name: "remove",
		runCommand: func(env *pushtest.Environment) error {
			_, err := env.RemoveSource("a.csv")
			return err
		},
		expectedRows:  "k=x/3",
		expectedEntry: initialEntry,
	},
	{
		name:        "create",
		startsEmpty: true,
		runCommand: newPushCommand("c.csv", "k,v x,1",
			pushtest.WithMode(s3hive.Create), pushtest.WithPartitionBy("k")),
		expectedRows:  "k=x/1",
		expectedEntry: "v:bigint k:string x",
	},
}

// newPushCommand returns a command that pushes the space-separated rows as the file name. The name a.csv refers to
// the table's source. The command does not rewrite a file that has those rows, so a rerun finds it unmodified.
func newPushCommand(name, rows string, options ...pushtest.Option) command {
	content := strings.ReplaceAll(rows, " ", "\n")
	return func(env *pushtest.Environment) error {
		path := filepath.Join(env.InputDirectory, "new", name)
		if name == "a.csv" {
			path = filepath.Join(env.InputDirectory, name)
		}
		existing, _ := os.ReadFile(path) // A missing file differs too.
		if string(existing) != content {
			pushtest.WriteFile(env.T, path, content)
		}
		_, err := env.TryPush(s3hive.Files(path), options...)
		return err
	}
}

// newEnvironment returns an environment in the state that precedes the scenario's command.
func (s scenario) newEnvironment(t *testing.T) *pushtest.Environment {
	t.Helper()
	env := pushtest.NewEnvironment(t)
	if !s.startsEmpty {
		paths := []string{env.WriteInput("a.csv", "k,v x,1 y,2"), env.WriteInput("b.csv", "k,v x,3")}
		env.PushFiles(paths, pushtest.WithPartitionBy("k"))
	}
	return env
}
