package ingest_test

import (
	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

var overwriteMode = pushtest.WithMode(s3hive.Overwrite)

// assertFileConflict is AssertPushConflict for the existing file at path.
func assertFileConflict(env *pushtest.Environment, path, phrase string, options ...pushtest.Option) {
	env.Helper()
	env.AssertPushFails([]string{path}, s3hive.ErrConflict, []string{phrase}, options...)
}
