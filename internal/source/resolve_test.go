package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table/tabletest"
	"github.com/s3hive/s3hive/upload"
)

var samplePaths = []string{
	"data/b.csv", "data/a.csv", "data/c.json", "data/sub/d.csv", "data/sub/deep/e.csv", "data/_k=v/f.csv",
	"data/_SUCCESS", "data/.g.csv", "data/_temporary/h.csv", "data2/i.csv", "hidden/_j.csv", "x[1].csv", "x1.csv",
}

const visibleDataPaths = "data/_k=v/f.csv data/a.csv data/b.csv data/c.json data/sub/d.csv data/sub/deep/e.csv"

// namePrefixes are those with which a path names a local file and an object.
var namePrefixes = map[string]string{"files": "", "objects": "s3://bucket/"}

// addPrefix returns the space-separated paths, each with prefix.
func addPrefix(prefix, paths string) []string {
	var names []string
	for path := range strings.FieldsSeq(paths) {
		names = append(names, prefix+path)
	}
	return names
}

func TestResolveFindsFilesAndObjects(t *testing.T) {
	enterDirectoryWithFiles(t, samplePaths...)
	for storeKind, prefix := range namePrefixes {
		for paths, expectedPaths := range map[string]string{
			"data/b.csv data/a.csv": "data/b.csv data/a.csv",
			"data":                  visibleDataPaths,
			"data/":                 visibleDataPaths,
			"data/*":                visibleDataPaths,
			"data/*.csv":            "data/a.csv data/b.csv",
			"data/?.{json,xml}":     "data/c.json",
			"data/**/*.csv":         "data/_k=v/f.csv data/a.csv data/b.csv data/sub/d.csv data/sub/deep/e.csv",
			"data/s*":               "data/sub/d.csv data/sub/deep/e.csv",
			"data*/[ai].csv":        "data/a.csv data2/i.csv",
			"data/_SUCCESS":         "data/_SUCCESS",
			"data/_temporary":       "data/_temporary/h.csv",
			"x[1].csv":              "x[1].csv",
			"x[12].csv":             "x1.csv",
		} {
			t.Run(storeKind+" "+paths, func(t *testing.T) {
				actual := formatSourceNames(resolveNames(t, Options{}, addPrefix(prefix, paths)...))
				if expected := strings.Join(addPrefix(prefix, expectedPaths), " "); actual != expected {
					t.Errorf("actual %s, expected %s", actual, expected)
				}
			})
		}
	}
}

func TestResolveRejectsNames(t *testing.T) {
	enterDirectoryWithFiles(t, samplePaths...)
	for names, expectedText := range map[string]string{
		"":                                       "no input given",
		"hidden":                                 "there is no file to read",
		"data data/*.xml":                        "there is no file to read",
		"missing/*.csv":                          "there is no file to read",
		"data/[a":                                "is not a valid glob",
		"data ./data/a.csv":                      "named twice",
		"- -":                                    "named twice",
		"ftp://host/a.csv":                       "not a file or an S3 URL",
		"s3://bucket/hidden":                     "there is no file to read",
		"s3://bucket/dat":                        "there is no file to read",
		"s3://bucket/x1.csv/":                    "there is no file to read",
		"s3://bucket/data/[a":                    "is not a valid glob",
		"s3://bucket/x1.csv s3a://bucket/x1.csv": "named twice",
	} {
		t.Run(names, func(t *testing.T) {
			_, err := Resolve(t.Context(), openWorkingDirectory, Spec{Names: strings.Fields(names)}, Options{})
			assertUsageError(t, err, expectedText)
		})
	}
}

func TestResolveRejectsOptions(t *testing.T) {
	enterDirectoryWithFiles(t, samplePaths...)
	for expectedText, options := range map[string]Options{
		"--workers is negative":        {WorkerCount: -1},
		"--input-format":               {ReadOptions: convert.ReadOptions{Format: "unknown"}},
		"is not a directory":           {TempDir: "x1.csv"},
		"directory of --rejects":       {RejectsPath: "missing/rejects.jsonl"},
		"so a rerun would read it":     {RejectsPath: "data/rejects.jsonl"},
		"is or contains the input x1.": {RejectsPath: "x1.csv"},
	} {
		_, err := Resolve(t.Context(), nil, Spec{Names: []string{"data", "x1.csv"}}, options)
		assertUsageError(t, err, expectedText)
	}
}

func TestSourceIdentityAndObjectVersion(t *testing.T) {
	enterDirectoryWithFiles(t, "data/a.csv")
	absolutePath, err := filepath.Abs("data/a.csv")
	requireNoError(t, err)
	for name, test := range map[string]struct {
		expectedIdentity string
		isObject         bool
	}{
		"data/a.csv":                            {absolutePath, false},
		"./data/../data":                        {absolutePath, false},
		parseLocation(t, "data/a.csv").String(): {absolutePath, false},
		"s3://bucket/data":                      {"s3://bucket/data/a.csv", true},
		"s3a://bucket/data/a.csv":               {"s3://bucket/data/a.csv", true},
		"-":                                     {"", false},
	} {
		source := resolveNames(t, Options{}, name).Sources[0]
		if actual := source.GetIdentity(); actual != test.expectedIdentity {
			t.Errorf("%s: actual identity %q, expected %q", name, actual, test.expectedIdentity)
		}
		if version := source.GetObjectVersion(); (version != "") != test.isObject || source.IsRemote != test.isObject {
			t.Errorf("%s: actual version %q and IsRemote %t, expected both only for an object", name, version, source.IsRemote)
		}
	}
}

// statStub is a store whose Stat returns a fixed result.
type statStub struct {
	upload.Store
	err error
}

func (s statStub) Stat(_ context.Context, key string) (upload.Object, error) {
	return upload.Object{Key: key}, s.err
}

func TestResolveListsPrefixUnlessStatFindsData(t *testing.T) {
	enterDirectoryWithFiles(t, samplePaths...)
	store, err := openWorkingDirectory(t.Context(), upload.Location{})
	requireNoError(t, err)
	for name, test := range map[string]struct {
		url           string
		statErr       error
		expectedNames string
	}{
		"empty object with objects below it": {"s3://bucket/data2", nil, "s3://bucket/data2/i.csv"},
		"empty object alone":                 {"s3://bucket/empty.csv", nil, "s3://bucket/empty.csv"},
		"access denied":                      {"s3://bucket/data2", upload.ErrDenied, "s3://bucket/data2/i.csv"},
		"trailing slash needs no Stat":       {"s3://bucket/data2/", errInjected, "s3://bucket/data2/i.csv"},
	} {
		t.Run(name, func(t *testing.T) {
			input, err := Resolve(t.Context(), newFixedOpener(statStub{store, test.statErr}), Spec{Names: []string{test.url}}, Options{})
			requireNoError(t, err)
			defer input.Close()
			if actual := formatSourceNames(input); actual != test.expectedNames {
				t.Errorf("actual %s, expected %s", actual, test.expectedNames)
			}
		})
	}
}

// closeCounter is a store that counts the calls of Close.
type closeCounter struct {
	upload.Store
	closeCount int
}

func (s *closeCounter) Close() error {
	s.closeCount++
	return nil
}

func TestResolveClosesStoreAfterStoreError(t *testing.T) {
	enterDirectoryWithFiles(t, samplePaths...)
	localStore, err := openWorkingDirectory(t.Context(), upload.Location{})
	requireNoError(t, err)
	for _, failingMethod := range []string{"Stat", "List"} {
		failCall := func(method string, _ bool) error {
			if method == failingMethod {
				return errInjected
			}
			return nil
		}
		store := &closeCounter{Store: &tabletest.FaultStore{Store: localStore, Hook: failCall}}
		_, err := Resolve(t.Context(), newFixedOpener(store), Spec{Names: []string{"s3://bucket/data"}}, Options{})
		if !errors.Is(err, errInjected) || store.closeCount != 1 {
			t.Errorf("%s: actual %v and %d calls of Close, expected the injected error and 1", failingMethod, err, store.closeCount)
		}
	}
}

func TestOpenedSourceIsReleasedOnce(t *testing.T) {
	for _, openErr := range []error{nil, errInjected} {
		releaseCount := 0
		release := func() error {
			releaseCount++
			return nil
		}
		spec := Spec{OpenSource: func() (convert.Source, func() error, error) { return convert.Source{}, release, openErr }}
		input, err := Resolve(t.Context(), nil, spec, Options{})
		if err == nil {
			input.Close()
			input.Close()
		}
		if !errors.Is(err, openErr) || releaseCount != 1 {
			t.Errorf("actual %v and %d releases, expected %v and 1", err, releaseCount, openErr)
		}
	}
}

func TestValidateOutput(t *testing.T) {
	enterDirectoryWithFiles(t, samplePaths...)
	for storeKind, prefix := range namePrefixes {
		for _, test := range []struct{ input, output, expectedText string }{
			{"data", "data2", ""},
			{"data", "data/_output", ""},
			{"data/*.csv", "data/output", ""},
			{"data", "data/output", "is inside the input"},
			{"data", "data/_k=w", "is inside the input"},
			{"data/a.csv", "data/a.csv", "is or contains the input"},
			{"data/sub", "data", "is or contains the input"},
		} {
			t.Run(fmt.Sprint(storeKind, " ", test.input, " to ", test.output), func(t *testing.T) {
				err := resolveNames(t, Options{}, prefix+test.input).ValidateOutput("the output", parseLocation(t, prefix+test.output))
				if test.expectedText == "" {
					requireNoError(t, err)
				} else {
					assertUsageError(t, err, test.expectedText)
				}
			})
		}
	}
}

func TestReplacedObjectIsBadData(t *testing.T) {
	enterDirectoryWithFiles(t, "a.csv")
	input := resolveNames(t, Options{}, "s3://bucket/a.csv")
	requireNoError(t, os.WriteFile("a.csv", []byte("v\n1\n2\n"), 0o666))
	if _, err := input.InferSchema(t.Context()); !errors.Is(err, upload.ErrChanged) {
		t.Errorf("actual %v, expected ErrChanged", err)
	}

	reader := objectReader{Reader: changedReader{}, name: "s3://bucket/a.csv"}
	_, err := reader.ReadAt(make([]byte, 1), 0)
	if !errors.Is(err, fault.ErrBadData) || !errors.Is(err, upload.ErrChanged) || !strings.Contains(err.Error(), reader.name) {
		t.Errorf("actual %v, expected bad data that wraps ErrChanged and names the object", err)
	}
}

// changedReader reads an object that was replaced after it was opened.
type changedReader struct{ upload.Reader }

func (changedReader) ReadAt([]byte, int64) (int, error) { return 0, upload.ErrChanged }
