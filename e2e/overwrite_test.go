//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestOverwriteChangesOnlyItsPrefix(t *testing.T) {
	parent := harness.NewTable(t)
	table := harness.Table{Database: parent.Database, Name: parent.Name, Prefix: parent.Prefix + "t/"}
	sibling := harness.Table{Database: parent.Database, Name: harness.NewUniqueName("t"), Prefix: parent.Prefix + "t2/"}
	first := harness.WriteFile(t, "first.csv", "id\n1\n")
	harness.Run(t, table.BuildPushArgs(first)...)
	harness.Run(t, sibling.BuildPushArgs(first)...)
	parent.PutObject(t, "t.csv", "id\n9\n")
	listSiblingObjects := func() []harness.Object {
		return slices.DeleteFunc(parent.ListObjects(t), func(object harness.Object) bool {
			return strings.HasPrefix(object.Name, "t/")
		})
	}
	siblingObjects := listSiblingObjects()
	buildOverwriteArgs := func(id string, flags ...string) []string {
		// Without a trailing slash, the location is a prefix of the keys of its siblings.
		return append([]string{
			"push", harness.WriteFile(t, "next.csv", "id\n"+id+"\n"), "--mode", "overwrite", "--register", "glue",
			"--table", table.String(), "--location", strings.TrimSuffix(table.GetLocation(), "/"),
		}, flags...)
	}

	harness.Run(t, buildOverwriteArgs("2")...)
	assertTableRows(t, harness.Trino, table, harness.Rows{{"2"}})

	table.PutObject(t, "theirs.txt", "not ours\n")
	files := table.ListDataFiles(t)
	stderr := harness.Start(t, nil, buildOverwriteArgs("3")...).Wait(exitConflict).Stderr
	if !strings.Contains(stderr, "--force") {
		t.Errorf("the error does not mention --force: %s", stderr)
	}
	if after := table.ListDataFiles(t); !slices.Equal(after, files) {
		t.Errorf("the rejected overwrite changed %v to %v", files, after)
	}

	harness.Run(t, buildOverwriteArgs("3", "--force")...)
	assertTableRows(t, harness.Trino, table, harness.Rows{{"3"}})
	if after := listSiblingObjects(); !slices.Equal(after, siblingObjects) {
		t.Errorf("the objects outside the location changed from %v to %v", siblingObjects, after)
	}
}

func TestOverwriteRejectsBucketRoot(t *testing.T) {
	input := harness.WriteFile(t, "input.csv", "id\n1\n")
	root := "s3://" + harness.NewBucket(t)
	for _, location := range []string{root, root + "/"} {
		result := harness.Start(t, nil, "push", input, "--table", "default.t", "--location", location,
			"--mode", "overwrite", "--force").Wait(exitUsage)
		t.Log(result.Stderr)
	}
}
