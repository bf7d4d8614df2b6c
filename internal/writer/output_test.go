package writer

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	_ "time/tzdata"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/spill"
	"github.com/s3hive/s3hive/schema"
)

// memorySink is a Sink that moves the content of each file into memory.
type memorySink struct {
	files    []File
	contents []string
}

func (s *memorySink) Take(_ context.Context, file File) error {
	content, err := os.ReadFile(file.Path)
	if err != nil {
		return err
	}
	if int64(len(content)) != file.Size {
		return fmt.Errorf("the file has %d bytes, but its Size is %d", len(content), file.Size)
	}
	s.files = append(s.files, file)
	s.contents = append(s.contents, string(content))
	return os.Remove(file.Path)
}

func (s *memorySink) Discard(context.Context) error {
	*s = memorySink{}
	return nil
}

// formatFiles returns the partition values, row count, runs and content of each file.
func (s *memorySink) formatFiles() (lines []string) {
	for i, file := range s.files {
		lines = append(lines, fmt.Sprintf("%v %d %v %s", file.Partition, file.Rows, file.Runs, s.contents[i]))
	}
	return lines
}

// parseSchema returns the final schema of columns such as "k:string n:int".
func parseSchema(t *testing.T, text string) *Schema {
	t.Helper()
	batchSchema := &Schema{IsFinal: true}
	for field := range strings.FieldsSeq(text) {
		name, typeName, _ := strings.Cut(field, ":")
		columnType, err := schema.ParseType(typeName)
		if err != nil {
			t.Fatal(err)
		}
		batchSchema.Columns = append(batchSchema.Columns, schema.Column{Name: name, Type: columnType})
		batchSchema.HasNoValues = append(batchSchema.HasNoValues, false)
	}
	return batchSchema
}

// rows are the cells of a batch. Each is nil, a string, or an int64 or int that is stored as a word.
type rows [][]any

// newBatch returns a batch with the flat columns of batchSchema, and cells as its rows.
func newBatch(batchSchema *Schema, cells rows) *column.Batch {
	batch := new(column.Batch)
	batch.Reset(column.ListLeaves(batchSchema.Columns))
	batch.RowCount = len(cells)
	for _, row := range cells {
		for i, cell := range row {
			v := &batch.Vectors[i]
			if cell == nil {
				v.AppendNulls(1)
				continue
			}
			v.Def = append(v.Def, 1)
			switch cell := cell.(type) {
			case string:
				v.AppendBytes([]byte(cell))
			case int:
				v.Words = append(v.Words, uint64(cell))
			case int64:
				v.Words = append(v.Words, uint64(cell))
			}
		}
	}
	return batch
}

// runPass begins a pass and writes each element of batches as one part. Batch i comes from the source "source<i>".
func runPass(ctx context.Context, output *Output, batchSchema *Schema, batches ...rows) error {
	// The small size makes a partitioner spill to disk, and gives it several row groups.
	if err := output.BeginPass(ctx, batchSchema, &BatchLimits{Size: 64, WorkerCount: 2}); err != nil {
		return err
	}
	var encoder Encoder
	var overflow spill.Log
	defer overflow.Close()
	for i, cells := range batches {
		batch := newBatch(batchSchema, cells)
		if addBatch := output.BeginPart(&encoder, 0, &overflow); addBatch != nil {
			addBatch(newBatch(batchSchema, cells[:1]), float64(len(cells)))
			batch = newBatch(batchSchema, cells[1:])
		}
		sources := SourceRanges{{SourceIndex: i, Name: fmt.Sprint("source", i), EndRow: len(cells)}}
		part, err := output.EncodePart(&encoder, batch, sources)
		if err != nil {
			return err
		}
		if err := output.WritePart(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// writeFiles writes batches in one pass, and returns the sink. It fails the test if a temporary file remains.
func writeFiles(t *testing.T, options Options, columns string, batches ...rows) (*memorySink, error) {
	t.Helper()
	sink := new(memorySink)
	tempDir := t.TempDir()
	output := New(options, sink, tempDir)
	err := runPass(t.Context(), output, parseSchema(t, columns), batches...)
	if err == nil {
		err = output.Finish(t.Context())
	}
	output.Abort()
	if entries, _ := os.ReadDir(tempDir); len(entries) > 0 {
		t.Errorf("the temporary directory still has %v", entries)
	}
	return sink, err
}

// newPartitionOptions returns the options for Hive text that is partitioned by keys.
func newPartitionOptions(keys ...schema.PartitionField) Options {
	return Options{Encoding: HiveText, Delimiter: ";", PartitionBy: keys}
}

var keyK = schema.PartitionField{Name: "k", Column: "k"}

func TestTextFiles(t *testing.T) {
	const hour = int64(3_600_000_000)
	newYorkMonth := schema.PartitionField{Name: "m", Column: "t", Unit: "month", Timezone: "America/New_York"}
	emptyAsNull := newPartitionOptions(keyK)
	emptyAsNull.EmptyKeyIsNull = true
	for _, test := range []struct {
		name     string
		options  Options
		columns  string
		batches  []rows
		expected []string
	}{
		{"no rows", Options{Encoding: CSV, Delimiter: ","}, "a:int b:int", nil, []string{"[] 0 [] a,b\r\n"}},
		{"size limit", Options{Encoding: CSV, Delimiter: ",", MaxFileSize: 12}, "n:int",
			[]rows{{{1}, {2}}, {{3}}, {{4}}},
			[]string{"[] 3 [{0 2} {1 1}] n\r\n1\r\n2\r\n3\r\n", "[] 1 [{2 1}] n\r\n4\r\n"}},
		{"no partitions", newPartitionOptions(keyK), "k:string n:int", nil, nil},
		{"one key", newPartitionOptions(keyK), "k:string n:int",
			[]rows{{{"b", 1}, {"a", 2}, {"b", 3}}, {{nil, 4}, {"b", nil}}},
			[]string{
				"[__HIVE_DEFAULT_PARTITION__] 1 [{1 1}] 4\n",
				"[a] 1 [{0 1}] 2\n",
				"[b] 3 [{0 2} {1 1}] 1\n3\n\\N\n",
			}},
		{"two keys", newPartitionOptions(keyK, schema.PartitionField{Name: "d", Column: "d"}), "d:date n:int k:boolean",
			[]rows{{{0, 1, 1}, {1, 2, 1}, {0, 3, 0}, {0, 4, 1}}},
			[]string{
				"[false 1970-01-01] 1 [{0 1}] 3\n",
				"[true 1970-01-01] 2 [{0 2}] 1\n4\n",
				"[true 1970-01-02] 1 [{0 1}] 2\n",
			}},
		{"empty key as NULL", emptyAsNull, "k:string n:int", []rows{{{"", 1}, {nil, 2}}},
			[]string{"[__HIVE_DEFAULT_PARTITION__] 2 [{0 2}] 1\n2\n"}},
		{"hour before 1970", newPartitionOptions(schema.PartitionField{Name: "h", Column: "t", Unit: "hour"}),
			"t:timestamp", []rows{{{-1}}}, []string{"[1969-12-31-23] 1 [{0 1}] 1969-12-31 23:59:59.999999\n"}},
		{"month in a time zone", newPartitionOptions(newYorkMonth),
			"t:timestamp", []rows{{{4 * hour}, {5 * hour}}},
			[]string{"[1969-12] 1 [{0 1}] 1970-01-01 04:00:00\n", "[1970-01] 1 [{0 1}] 1970-01-01 05:00:00\n"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			sink, err := writeFiles(t, test.options, test.columns, test.batches...)
			if actual := sink.formatFiles(); err != nil || !slices.Equal(actual, test.expected) {
				t.Errorf("actual %q, %v\nexpected %q", actual, err, test.expected)
			}
		})
	}
}

func TestGzipMembersFormOneFile(t *testing.T) {
	sink, err := writeFiles(t, Options{Encoding: CSV, Delimiter: ",", Compression: "gzip"}, "n:int", rows{{1}}, rows{{2}})
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(strings.NewReader(sink.contents[0]))
	if err != nil {
		t.Fatal(err)
	}
	if actual, err := io.ReadAll(reader); err != nil || string(actual) != "n\r\n1\r\n2\r\n" {
		t.Errorf("actual %q, %v", actual, err)
	}
}

func TestParquetFilesKeepRowOrder(t *testing.T) {
	type record struct {
		N int64 `parquet:"n,optional"`
	}
	var batches []rows
	var expected []record
	for n := range int64(20) {
		batches = append(batches, rows{{"x", 2 * n}, {"x", 2*n + 1}})
		expected = append(expected, record{2 * n}, record{2*n + 1})
	}
	for name, options := range map[string]Options{
		"streaming":   {},
		"buffered":    {EnableChecksums: true},
		"partitioned": {PartitionBy: []schema.PartitionField{keyK}},
	} {
		t.Run(name, func(t *testing.T) {
			options.Encoding = Parquet
			options.MaxFileSize = 1500
			sink, err := writeFiles(t, options, "k:string n:bigint", batches...)
			if err != nil || len(sink.files) < 2 {
				t.Fatalf("actual %d files and %v, expected several files", len(sink.files), err)
			}
			var actual []record
			for i, file := range sink.files {
				records, err := parquet.Read[record](bytes.NewReader([]byte(sink.contents[i])), file.Size)
				if err != nil || int64(len(records)) != file.Rows || file.Size > options.MaxFileSize {
					t.Fatalf("read %d rows and %v from %+v", len(records), err, file)
				}
				actual = append(actual, records...)
			}
			if !slices.Equal(actual, expected) {
				t.Errorf("actual %v, expected %v", actual, expected)
			}
		})
	}
}

func TestInvalidPartitionValuesAreRejected(t *testing.T) {
	for value, expected := range map[string]string{
		"":                       "empty string",
		schema.NullPartition:     "names the partition of NULL",
		"a\tb":                   "control character",
		strings.Repeat("a", 254): "would exceed 255 bytes",
		strings.Repeat("/", 85):  "would exceed 255 bytes",
	} {
		longestValid := rows{{strings.Repeat("a", 253), 1}}
		_, err := writeFiles(t, newPartitionOptions(keyK), "k:string n:int", longestValid, rows{{value, 2}})
		_, isUnsupported := errors.AsType[UnsupportedValueError](err)
		if !isUnsupported || !strings.HasPrefix(err.Error(), "source1") || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: actual %v, expected an UnsupportedValueError of source1 with %q", value, err, expected)
		}
	}
}

func TestPartitionLimit(t *testing.T) {
	options := newPartitionOptions(keyK, schema.PartitionField{Name: "j", Column: "j"})
	options.MaxPartitions = 2
	for _, test := range []struct {
		name       string
		batches    []rows
		isRejected bool
	}{
		{"at the limit", []rows{{{1, 1, 0}, {2, 1, 0}}, {{1, 1, 0}}}, false},
		{"values of one key", []rows{{{1, 1, 0}, {2, 1, 0}, {3, 1, 0}}}, true},
		{"combinations of keys", []rows{{{1, 1, 0}, {1, 2, 0}, {2, 1, 0}}}, true},
		{"across batches", []rows{{{1, 1, 0}, {2, 1, 0}}, {{3, 1, 0}}}, true},
	} {
		_, err := writeFiles(t, options, "k:int j:int n:int", test.batches...)
		if (err != nil) != test.isRejected || err != nil && !strings.Contains(err.Error(), "more than 2 partitions") {
			t.Errorf("%s: actual error %v", test.name, err)
		}
	}
}

func TestBeginPassDiscardsEarlierOutput(t *testing.T) {
	sink := new(memorySink)
	output := New(Options{Encoding: HiveText, Delimiter: ";", MaxFileSize: 1}, sink, t.TempDir())
	defer output.Abort()
	if err := runPass(t.Context(), output, parseSchema(t, "c:int"), rows{{1}}, rows{{2}}); err != nil {
		t.Fatal(err)
	}
	if err := runPass(t.Context(), output, parseSchema(t, "c:string"), rows{{"x"}}); err != nil {
		t.Fatal(err)
	}
	err := output.Finish(t.Context())
	if actual := sink.formatFiles(); err != nil || !slices.Equal(actual, []string{"[] 1 [{0 1}] x\n"}) {
		t.Errorf("actual %q, %v", actual, err)
	}
}

func TestBeginPassRejectsOnlyFinalSchema(t *testing.T) {
	for _, isFinal := range []bool{false, true} {
		batchSchema := parseSchema(t, "k:double n:int")
		batchSchema.IsFinal = isFinal
		output := New(newPartitionOptions(keyK), new(memorySink), t.TempDir())
		if err := runPass(t.Context(), output, batchSchema); (err != nil) != isFinal || !output.IsSchemaUnsupported() {
			t.Errorf("with IsFinal %t: error %v, IsSchemaUnsupported %t", isFinal, err, output.IsSchemaUnsupported())
		}
	}
}

func TestMissingTempDirectoryGivesHint(t *testing.T) {
	for _, options := range []Options{{Encoding: Parquet}, newPartitionOptions(keyK)} {
		output := New(options, new(memorySink), filepath.Join(t.TempDir(), "missing"))
		err := runPass(t.Context(), output, parseSchema(t, "k:int n:int"), slices.Repeat(rows{{1, 2}}, 20))
		if !errors.Is(err, os.ErrNotExist) || !strings.Contains(fault.Hint(err), "--temp-dir") {
			t.Errorf("%s: actual %v with the hint %q", options.Encoding, err, fault.Hint(err))
		}
	}
}

func TestSourceRangesSkipEmptyRanges(t *testing.T) {
	ranges := SourceRanges{{0, "a", 2}, {0, "a", 3}, {1, "b", 3}, {2, "c", 4}}
	if actual, expected := ranges.buildRuns(), []Run{{0, 3}, {2, 1}}; !slices.Equal(actual, expected) {
		t.Errorf("the runs are %v, expected %v", actual, expected)
	}
	if actual := ranges.findSourceName(3); actual != "c" {
		t.Errorf("row 3 is from %q, expected c", actual)
	}
}
