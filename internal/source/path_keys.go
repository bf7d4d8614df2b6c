package source

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/schema"
)

var pathKeyPattern = lazy.Regexp(`^[a-z_][a-z0-9_]*$`)

// addPathColumns gives each source that has a location a constant column for each k=v directory in its name.
func (in *Input) addPathColumns() {
	var fixedKeys []string
	for _, pair := range in.Options.FixedPartition {
		key, _, _ := strings.Cut(pair, "=")
		fixedKeys = append(fixedKeys, schema.CleanName(key))
	}
	for _, source := range in.Sources {
		if source.Location == nil {
			continue
		}
		source.Constants = parsePathColumns(filepath.ToSlash(source.Name), fixedKeys)
		for _, constant := range source.Constants {
			if !slices.Contains(in.pathKeys, constant.Name) {
				in.pathKeys = append(in.pathKeys, constant.Name)
			}
		}
	}
}

// parsePathColumns returns a constant for each k=v directory of filePath whose key is an identifier and is not one of
// excludedKeys. Of two directories with one key, the inner one counts. An empty value is NULL.
func parsePathColumns(filePath string, excludedKeys []string) []convert.ConstantColumn {
	keys, values := schema.ParsePartitionDirectories(filePath)
	var constants []convert.ConstantColumn
	for i, key := range keys {
		isShadowed := slices.ContainsFunc(keys[i+1:], func(inner schema.Column) bool { return inner.Name == key.Name })
		if isShadowed || !pathKeyPattern().MatchString(key.Name) || slices.Contains(excludedKeys, key.Name) {
			continue
		}
		constant := convert.ConstantColumn{Name: key.Name}
		if values[i] != "" && values[i] != schema.NullPartition {
			constant.Value = new(strings.ToValidUTF8(values[i], "\uFFFD"))
		}
		constants = append(constants, constant)
	}
	return constants
}

// ListPathKeys returns the names of the columns that k=v directories give, after Options.Drop and Options.Rename.
func (in *Input) ListPathKeys() []string {
	var keys []string
	for _, key := range in.pathKeys {
		isDropped := slices.ContainsFunc(in.Options.Drop, func(name string) bool { return schema.CleanName(name) == key })
		if !isDropped {
			keys = append(keys, cmp.Or(in.Options.Rename[key], key))
		}
	}
	return keys
}
