package main

import (
	"fmt"
	"path"
	"strings"

	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/upload"
)

// prefixVariable is the environment variable with the key prefix of the sources, or "/" for the whole bucket.
const prefixVariable = "S3HIVE_SOURCE_PREFIX"

// skippedObject is an object of an event that no command was run for.
type skippedObject struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// workDirectoryPrefixes are the name prefixes of the directories in which writers store uncommitted files and metadata.
var workDirectoryPrefixes = []string{
	upload.ReservedDirectory, "_temporary", "__magic", ".spark-staging", ".hive-staging",
	"_delta_log", "_spark_metadata", ".hoodie",
}

// getSkipReason returns the reason why a push of the source prefix would skip key, or "" if it would read it.
// An event does not specify that prefix, so a hidden directory in key is ambiguous unless key is below h.sourcePrefix.
// In that case it returns an error, except for the known work directories, which are always skipped.
func (h handler) getSkipReason(key string) (string, error) {
	if strings.HasSuffix(key, "/") || strings.HasSuffix(key, "_$folder$") {
		return "it is a directory marker", nil
	}
	if name := path.Base(key); objkey.IsHidden(name) {
		return fmt.Sprintf("its file name %q starts with _ or .", name), nil
	}
	relativeKey, isBelowPrefix := h.cutSourcePrefix(key)
	var ambiguousDirectory string
	for directory := range strings.SplitAfterSeq(relativeKey, "/") {
		switch {
		case !objkey.IsHidden(directory):
		case isBelowPrefix || isWorkDirectory(directory):
			return fmt.Sprintf("its directory %q starts with _ or .", directory), nil
		default:
			ambiguousDirectory = directory
		}
	}
	if ambiguousDirectory == "" {
		return "", nil
	}
	prefix := key[:strings.LastIndex("/"+key, "/"+ambiguousDirectory)] + ambiguousDirectory
	return "", fmt.Errorf("the key %q has the hidden directory %q; "+
		"set %[3]s=%[4]s to push such keys, or %[3]s=/ to skip them", key, ambiguousDirectory, prefixVariable, prefix)
}

// cutSourcePrefix returns key relative to h.sourcePrefix, and whether that prefix is set and key is below it.
func (h handler) cutSourcePrefix(key string) (string, bool) {
	prefix := strings.Trim(h.sourcePrefix, "/")
	if prefix == "" {
		return key, h.sourcePrefix != ""
	}
	return strings.CutPrefix(key, prefix+"/")
}

func isWorkDirectory(name string) bool {
	for _, prefix := range workDirectoryPrefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
