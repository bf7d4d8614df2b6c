package s3hive_test

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

func TestPushPublishesEveryRowInOrder(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	options := env.NewPushOptions(pushtest.WithMaxFileSize(1))
	lastProgress := map[s3hive.Step]s3hive.Progress{}
	options.Input.Progress = func(progress s3hive.Progress) { lastProgress[progress.Step] = progress }

	result, err := s3hive.Push(t.Context(), env.OpenStore, pushtest.WriteNumberedFiles(t, 6), options)
	if err != nil {
		t.Fatal(err)
	}
	tempFiles := pushtest.ListTree(t, env.TempDirectory)
	if len(result.Files) != 6 || len(env.ListDataFiles()) != 6 || len(tempFiles) != 0 {
		t.Fatalf("the result has %v, the store %v and the temp directory %v; expected 6, 6 and 0 files",
			result.Files, env.ListDataFiles(), tempFiles)
	}
	type idRow struct {
		ID int64 `parquet:"id,optional"`
	}
	var rowCount, totalSize int64
	for i, file := range result.Files {
		pattern := fmt.Sprintf(`^s3://bucket/t/\d{8}T\d{6}Z-[0-9a-f]{16}-%05d\.parquet$`, i)
		if !regexp.MustCompile(pattern).MatchString(file.Path) {
			t.Errorf("file %d is named %s, expected %s", i, file.Path, pattern)
		}
		rows, err := parquet.ReadFile[idRow](filepath.Join(env.StoreDirectory, path.Base(file.Path)))
		if err != nil || int64(len(rows)) != file.Rows {
			t.Fatalf("%s has %d rows (%v), expected %d", file.Path, len(rows), err, file.Rows)
		}
		for _, row := range rows {
			if row.ID != rowCount {
				t.Fatalf("row %d has the id %d", rowCount, row.ID)
			}
			rowCount++
		}
		totalSize += file.Size
	}
	if rowCount != 60 || result.Rows != 60 {
		t.Errorf("the files have %d rows and the result %d, expected 60", rowCount, result.Rows)
	}

	calls := env.ListCalls()
	stagesAfterPublish := slices.Contains(calls[slices.Index(calls, "Publish"):], "Stage")
	publishesAfterCreate := slices.Contains(calls[slices.Index(calls, "CreateTable"):], "Publish")
	if stagesAfterPublish || publishesAfterCreate {
		t.Errorf("the calls are %v, expected the order Stage, Publish, CreateTable", calls)
	}
	if uploading := lastProgress[s3hive.Uploading]; uploading.Done != totalSize || uploading.Total != totalSize {
		t.Errorf("the upload progress ended at %+v, expected %d bytes", uploading, totalSize)
	}
	if converting := lastProgress[s3hive.Converting]; converting.Done == 0 || converting.Done != converting.Total {
		t.Errorf("the conversion progress ended at %+v, expected its total", converting)
	}
}

// A value that the samples miss changes a column's type after files with the old type are staged.
func TestPushDiscardsStagedFilesAfterALateTypeChange(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	options := env.NewPushOptions(pushtest.WithMaxFileSize(1), pushtest.UseTextFormat, pushtest.WithWorkers(1))
	lateMismatch := strings.Replace(pushtest.FormatNumberedCSV(20, 3000), "\n2111,", "\nlate,", 1)
	var uploading s3hive.Progress
	options.Input.Progress = func(progress s3hive.Progress) {
		if progress.Step == s3hive.Uploading {
			uploading = progress
		}
	}

	input := pushtest.WriteCSVFiles(t,
		pushtest.FormatNumberedCSV(0, 10), pushtest.FormatNumberedCSV(10, 10), lateMismatch)
	result, err := s3hive.Push(t.Context(), env.OpenStore, input, options)
	if err != nil {
		t.Fatal(err)
	}
	if env.CountCalls("Stage") == len(result.Files) {
		t.Fatal("no staged file was discarded, so the samples include the mismatching value")
	}
	var content strings.Builder
	for _, key := range env.ListDataFiles() {
		content.WriteString(pushtest.ReadFile(t, filepath.Join(env.StoreDirectory, key)))
	}
	rowCount := strings.Count(content.String(), "\n")
	if rowCount != 3020 || result.Columns[0].Type.Kind != schema.String {
		t.Errorf("the table has %d rows and the columns %v, expected 3020 and a string id", rowCount, result.Columns)
	}
	if size := int64(content.Len()); uploading.Done != size || uploading.Total != size {
		t.Errorf("the upload progress ended at %+v, expected %d bytes", uploading, size)
	}
}

func TestPushChecksOptionsBeforeAnyCall(t *testing.T) {
	for name, option := range map[string]pushtest.Option{
		"no name":   pushtest.WithTable(""),
		"name":      pushtest.WithTable("a.b.c"),
		"format":    func(o *s3hive.PushOptions) { o.Layout.Format = "orc" },
		"location":  pushtest.WithLocation("gs://bucket/t"),
		"local":     pushtest.WithLocation("directory"),
		"warehouse": func(o *s3hive.PushOptions) { o.Table.Warehouse = "gs://bucket" },
		"delimiter": func(o *s3hive.PushOptions) {
			o.Layout.Format = schema.Parquet
			o.Layout.Delimiter = "|"
		},
		"dialect":     pushtest.WithDialect("oracle"),
		"property":    pushtest.WithProperty("skip.header.line.count", "1"),
		"compression": func(o *s3hive.PushOptions) { o.Layout.Compression = "lz4" },
		"file size":   pushtest.WithMaxFileSize(-1),
		"temp dir":    func(o *s3hive.PushOptions) { o.Input.TempDir += "/missing" },
		"workers":     pushtest.WithWorkers(-1),
		"date order":  func(o *s3hive.PushOptions) { o.Input.ReadOptions = convert.ReadOptions{DateOrder: "ymd"} },
	} {
		t.Run(name, func(t *testing.T) {
			env := pushtest.NewEnvironment(t)
			_, err := env.TryPush(pushtest.WriteNumberedFiles(t, 1), option)
			if !errors.Is(err, s3hive.ErrUsage) || len(env.ListCalls()) > 0 || env.GetOpenedURL() != "" {
				t.Errorf("the push returned %v after the calls %v, expected a usage error and no call",
					err, env.ListCalls())
			}
		})
	}
}

func TestRowsRejectedWithoutAFileAreReported(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	result := env.PushRows("a.csv", "id,n 1,2 3 4,5", func(o *s3hive.PushOptions) { o.Input.MaxRejects = 1 })
	if len(result.Rejects) != 1 {
		t.Errorf("the rejects are %v, expected one", result.Rejects)
	}
	pushtest.AssertWarning(t, result, "rejected 1 invalid row")
	env.AssertTableContents("1,2 4,5", "id:bigint n:bigint")
}
