package crawl

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/upload"
)

// A push is suggested only after a trial, which reads the files of a data set up to these limits.
const (
	maxTrialFiles = 16
	maxTrialBytes = 64 << 20
)

// maxListedFiles is the number of files that a suggested push may name individually.
const maxListedFiles = 20

var (
	documentExtensions = []string{
		".md", ".markdown", ".rst", ".htm", ".html", ".pdf", ".doc", ".docx",
		".png", ".jpg", ".jpeg", ".yaml", ".yml", ".sql", ".py", ".sh",
	}
	documentNames = []string{"readme", "license", "licence", "notice", "changelog", "copying"}
)

// isNonDataFile reports whether key names documentation, an image or source code, which no table should load.
func isNonDataFile(key string) bool {
	name := strings.ToLower(path.Base(key))
	return slices.Contains(documentExtensions, path.Ext(name)) ||
		slices.Contains(documentNames, strings.TrimSuffix(name, ".txt"))
}

// suggestFix returns the command or the flag that resolves the rejection of set, or "" if there is none.
// tableName is the table that a suggested push writes.
func (c *crawler) suggestFix(ctx context.Context, set *dataSet, tableName string) (string, error) {
	if set.hasUnsupportedTableFormat() {
		return "", nil
	}
	if set.isPushedText() {
		return c.suggestDDLCommand(ctx, set)
	}
	if index := slices.IndexFunc(set.files, func(file *dataFile) bool { return isNonDataFile(file.Key) }); index >= 0 {
		key := set.files[index].Key
		if len(set.files) == 1 {
			return "--exclude " + fault.QuoteArgument(objkey.EscapeGlob(key)), nil
		}
		return fmt.Sprintf("move %s out of the directory, or start its name with _", key), nil
	}
	command := c.formatDataSetPush(set, tableName)
	err := c.tryReadingAsPush(ctx, set)
	if err == nil {
		return command, nil
	}
	if !errors.Is(err, fault.ErrBadData) && !errors.Is(err, fault.ErrConflict) && !errors.Is(err, fault.ErrUsage) {
		return "", err
	}
	if fault.Hint(err) == "" {
		return "", nil
	}
	return fmt.Sprintf("%s; the command is %s", fault.Hint(err), command), nil
}

// suggestDDLCommand returns the "s3hive ddl" command that declares set, a table that s3hive pushed, under the name in
// its ledger. It returns "" if the ledger is unreadable, which must not stop the other data sets.
func (c *crawler) suggestDDLCommand(ctx context.Context, set *dataSet) (string, error) {
	store, err := c.request.OpenStore(ctx, set.getLocation())
	if err != nil {
		return "", err
	}
	defer store.Close()
	name, ok := c.request.ReadPushedTableName(ctx, store)
	if !ok {
		return "", ctx.Err()
	}
	return fmt.Sprintf("s3hive ddl --table %s --location %s", name, formatURLArgument(set.getURL())), nil
}

// formatDataSetPush returns the push command that reads exactly the files of set. Push has no --exclude, so if a file
// was excluded, the command lists the others or, if they are too many, is preceded by an instruction.
func (c *crawler) formatDataSetPush(set *dataSet, tableName string) string {
	directoryCommand := c.formatPushCommand([]string{set.getURL()}, tableName)
	if !set.hasExcludedFiles() {
		return directoryCommand
	}
	if len(set.files) > maxListedFiles {
		return "move the excluded files out of the directory, and run " + directoryCommand
	}
	urls := make([]string, len(set.files))
	for i, file := range set.files {
		urls[i] = c.request.Root.Join(file.Key).String()
	}
	return c.formatPushCommand(urls, tableName)
}

// formatPushCommand returns the shell command that pushes the files at urls to tableName, with the crawl's header flag.
func (c *crawler) formatPushCommand(urls []string, tableName string) string {
	args := []string{"s3hive", "push"}
	for _, url := range urls {
		args = append(args, formatURLArgument(url))
	}
	args = append(args, "--table", tableName)
	switch c.request.Header {
	case convert.HeaderAbsent:
		args = append(args, "--no-header")
	case convert.HeaderPresent:
		args = append(args, "--header")
	default:
	}
	return strings.Join(args, " ")
}

// tryReadingAsPush infers a schema from the files of set as a push does, and returns the error that the push would.
// It reads at most maxTrialFiles files and maxTrialBytes bytes, and prefers the files that the crawl rejected.
func (c *crawler) tryReadingAsPush(ctx context.Context, set *dataSet) error {
	var rejected, accepted []upload.Object
	for _, file := range set.files {
		if file.RejectReason != "" {
			rejected = append(rejected, file.Object)
		} else {
			accepted = append(accepted, file.Object)
		}
	}
	var sources []convert.Source
	var byteCount int64
	for _, object := range slices.Concat(rejected, accepted) {
		if len(sources) < maxTrialFiles && byteCount+object.Size <= maxTrialBytes {
			sources = append(sources, c.newSource(object))
			byteCount += object.Size
		}
	}
	if len(sources) == 0 {
		return nil
	}
	input, err := convert.Open(ctx, sources, convert.ReadOptions{Header: c.request.Header}, convert.Resources{})
	if err != nil {
		return err
	}
	defer input.Close()
	_, err = input.InferTypes(ctx)
	return err
}

// formatURLArgument returns url as a shell argument. A file:// URL becomes a path.
func formatURLArgument(url string) string {
	return fault.QuoteArgument(strings.TrimPrefix(url, "file://"))
}
