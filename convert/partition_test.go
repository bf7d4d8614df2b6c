package convert_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// recordingSink also keeps the convert.File of each file.
type recordingSink struct {
	memorySink
	fileInfos []convert.File
}

func (s *recordingSink) Take(ctx context.Context, file convert.File) error {
	s.fileInfos = append(s.fileInfos, file)
	return s.memorySink.Take(ctx, file)
}

func (s *recordingSink) Discard(ctx context.Context) error {
	s.fileInfos = nil
	return s.memorySink.Discard(ctx)
}

// getFile returns a result that holds only the file at index i.
func (s *recordingSink) getFile(i int) conversionResult {
	return conversionResult{memorySink: memorySink{files: s.files[i : i+1]}}
}

// writeTwice calls Write twice on one Input, and returns the sink and the error of the second call.
func (conv conversion) writeTwice(t *testing.T, sources ...convert.Source) (sink *recordingSink, err error) {
	t.Helper()
	conv.resources.TempDir = t.TempDir()
	in, err := convert.Open(t.Context(), sources, conv.readOptions, conv.resources)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		sink = new(recordingSink)
		_, err = in.Write(t.Context(), conv.writeOptions, sink)
	}
	err = errors.Join(err, in.Close())
	if remaining, _ := os.ReadDir(conv.resources.TempDir); len(remaining) > 0 {
		t.Fatalf("temp files are left: %v", remaining)
	}
	return sink, err
}

// parsePartitionFields parses comma-separated partition fields, each with an optional "@" and a time zone.
func parsePartitionFields(t *testing.T, texts string) (keys []schema.PartitionField) {
	t.Helper()
	for text := range strings.SplitSeq(texts, ",") {
		text, zone, _ := strings.Cut(text, "@")
		key, err := schema.ParsePartitionField(text)
		if err != nil {
			t.Fatal(err)
		}
		key.Timezone = zone
		keys = append(keys, key)
	}
	return keys
}

func TestPartitions(t *testing.T) {
	const times = "at,v\n2025-01-31 23:30:00,1\n1969-12-31 23:59:59.5,2\n,3\n"
	const nullKey = schema.NullPartition
	for _, c := range []struct {
		name, keys, text, expected string
		writeOptions               convert.WriteOptions
		kind                       error
	}{
		{name: "header", keys: "My Key", text: "My Key,v\nx/y,1\nb,2\nx/y,3\n", expected: "[b] 2; [x/y] 1|3; "},
		{name: "types", keys: "n,b,d", text: "n,b,d,v\n-1,true,2025-01-02,1\n,,,2\n", expected: "[-1 true 2025-01-02] 1; [" + nullKey + " " + nullKey + " " + nullKey + "] 2; "},
		{name: "hour", keys: "h=hour(at)", text: times, expected: "[1969-12-31-23] 1969-12-31 23:59:59.5 / 2; [2025-01-31-23] 2025-01-31 23:30:00 / 1; [" + nullKey + "] ∅ / 3; "},
		{name: "zone", keys: "m=month(at)@Asia/Tokyo", text: times, expected: "[1970-01] 1969-12-31 23:59:59.5 / 2; [2025-02] 2025-01-31 23:30:00 / 1; [" + nullKey + "] ∅ / 3; "},
		{name: "date", keys: "y=year(d),d", text: "d,v\n2025-03-04,1\n", expected: "[2025 2025-03-04] 1; "},
		{name: "no rows", keys: "dt=day(at)", text: "at,v\n"},
		{name: "nested", keys: "k", text: `{"a":[1,2],"k":"x"}` + "\n" + `{"a":[],"k":"y"}` + "\n" + `{"a":[3],"k":"x"}`, expected: "[x] 1@0,3|2@1,3|3@0,3; [y] ∅@0,1; "},
		{name: "empty as NULL", keys: "k", text: `{"k":"","v":1}` + "\n" + `{"v":2}` + "\n" + `{"k":"a","v":3}`, writeOptions: convert.WriteOptions{EmptyKeyIsNull: true}, expected: "[" + nullKey + "] 1|2; [a] 3; "},
		{name: "empty", keys: "k", text: `{"k":"a","v":1}` + "\n" + `{"k":"","v":1}`, kind: fault.ErrBadData, expected: "--empty-key-as-null"},
		{name: "NULL's name", keys: "k", text: "k,v\n,1\n" + nullKey + ",1\n", kind: fault.ErrBadData, expected: `in.csv: column "k"`},
		{name: "control", keys: "k", text: "k,v\na\x02b,1\n", kind: fault.ErrBadData, expected: "control character"},
		{name: "long", keys: "k", text: "k,v\n" + strings.Repeat("%", 85) + ",1\n", kind: fault.ErrBadData, expected: "255 bytes"},
		{name: "too many", keys: "k", text: "k,v\na,1\nb,2\nc,3\n", writeOptions: convert.WriteOptions{MaxPartitions: 2}, kind: fault.ErrBadData, expected: "--max-partitions"},
		{name: "timestamp", keys: "at", text: times, kind: fault.ErrUsage, expected: "dt=day(at)"},
		{name: "not a time", keys: "dt=day(v)", text: times, kind: fault.ErrUsage, expected: "--type v="},
		{name: "taken", keys: "v=day(at)", text: times, kind: fault.ErrUsage, expected: "has that name"},
		{name: "unknown", keys: "x", text: times, kind: fault.ErrUsage, expected: "not a column"},
		{name: "all", keys: "k,v", text: "k,v\na,1\n", kind: fault.ErrUsage, expected: "every column"},
	} {
		t.Run(c.name, func(t *testing.T) {
			name := "in.csv"
			if c.text[0] == '{' {
				name = "in.jsonl"
			}
			c.writeOptions.PartitionBy = parsePartitionFields(t, c.keys)
			for _, size := range []int64{0, 7} {
				sink, err := conversion{writeOptions: c.writeOptions, resources: convert.Resources{RangeSize: size}}.
					writeTwice(t, newMemorySource(name, c.text))
				if !errors.Is(err, c.kind) {
					t.Fatalf("got error %v, expected %v", err, c.kind)
				} else if err != nil {
					assertContains(t, err.Error()+fault.Hint(err), c.expected)
					continue
				}
				actual := ""
				for i, file := range sink.fileInfos {
					actual += fmt.Sprintf("%v %s; ", file.Partition, sink.getFile(i).formatValues(t))
				}
				if actual != c.expected {
					t.Fatalf("actual   %s\nexpected %s", actual, c.expected)
				}
			}
		})
	}
}

func TestMalformedPartitionKeys(t *testing.T) {
	for _, text := range []string{"", "k=v", "k=week(at)", "=day(at)", "k=day()", "k=day(at", "a b=day(at)", "k=(at)"} {
		if _, err := schema.ParsePartitionField(text); !errors.Is(err, fault.ErrUsage) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestEachRowIsWrittenOnceToItsPartition(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		keys := r.IntN(3)
		// The range's size is also the budget past which rows spill.
		conv := conversion{resources: convert.Resources{Workers: 1 + r.IntN(4), RangeSize: 16 << r.IntN(12)}}
		conv.writeOptions.MaxFileSize = int64(r.IntN(2)) * 3000
		if keys > 0 {
			conv.writeOptions.PartitionBy = parsePartitionFields(t, "a,b")[:keys]
		}
		var sources []convert.Source
		expected := map[string][]string{}
		actual := map[string][]string{}
		id := 0
		keyCardinality := 1 + r.IntN(6)
		for source := range 1 + r.IntN(5) {
			text := "id,a,note,b\n"
			for range r.IntN(2)*r.IntN(400) + r.IntN(4) {
				id++
				a := fmt.Sprint("k", r.IntN(keyCardinality))
				b := fmt.Sprint(r.IntN(keyCardinality))
				note := strings.Repeat("x", 1+r.IntN(9))
				values := []string{a, b}
				if r.IntN(9) == 0 {
					b = ""
					values[1] = schema.NullPartition
				} else if r.IntN(500) == 0 {
					b = "late"
					values[1] = b
				}
				text += fmt.Sprintf("%d,%s,%s,%s\n", id, a, note, b)
				partition := fmt.Sprint(values[:keys])
				expected[partition] = append(expected[partition], fmt.Sprint(source, id, note))
			}
			sources = append(sources, newMemorySource(fmt.Sprint(source, ".csv"), text))
		}
		sink, err := conv.writeTwice(t, sources...)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i, file := range sink.fileInfos {
			leaves := sink.getFile(i).readLeafValues(t)
			partition := fmt.Sprint(file.Partition)
			row := 0
			if len(leaves) != 4-keys || conv.writeOptions.MaxFileSize == 0 && actual[partition] != nil {
				t.Fatalf("seed %d: file %d of %s has %d columns", seed, i, partition, len(leaves))
			}
			for k, run := range file.Runs {
				if run.Rows == 0 || k > 0 && run.Source <= file.Runs[k-1].Source {
					t.Fatalf("seed %d: runs %v", seed, file.Runs)
				}
				for range run.Rows {
					actual[partition] = append(
						actual[partition],
						fmt.Sprintf("%d %s%s", run.Source, leaves[0][row], leaves[2-min(keys, 1)][row]),
					)
					row++
				}
			}
			if row != len(leaves[0]) || int64(row) != file.Rows {
				t.Fatalf("seed %d: runs %v for %d rows", seed, file.Runs, file.Rows)
			}
		}
		for partition, rows := range expected {
			if len(actual) != len(expected) || !slices.Equal(actual[partition], rows) {
				t.Fatalf("seed %d, %s:\nactual   %v\nexpected %v", seed, partition, actual[partition], rows)
			}
		}
	}
}

func TestExternalTextStorage(t *testing.T) {
	for _, c := range []struct {
		storage                    schema.Storage
		value, expected, errorText string
	}{
		{storage: schema.Storage{Delimiter: ",", HeaderLines: 2}, value: `"a\\b"`, expected: "n,s\n\n1,a\\b\n,z\n"},
		{storage: schema.Storage{Delimiter: "|", Escape: "^", Null: "-"}, value: `"a|^"`, expected: "1|a^|^^\n-|z\n"},
		{storage: schema.Storage{Delimiter: ",", Escape: `\`, Null: "null"}, value: `"null"`, expected: "1,n\\ull\nnull,z\n"},
		{storage: schema.Storage{Delimiter: ","}, value: `"a,b"`, errorText: `column "s" has the value "a,b"`},
		{storage: schema.Storage{Delimiter: ",", Escape: `\`}, value: `""`, errorText: "as NULL"},
		{storage: schema.Storage{Delimiter: ",", Escape: `\`, Null: "1"}, value: `"a"`, errorText: `column "n"`},
		{storage: schema.Storage{Delimiter: "1", Escape: `\`}, value: `"a"`, errorText: `column "n"`},
	} {
		c.storage.Format = schema.Text
		out, err := conversion{writeOptions: convert.WriteOptions{Encoding: convert.HiveText, Storage: &c.storage}}.
			convertSources(t, newMemorySource("in.jsonl", `{"n":1,"s":`+c.value+"}\n"+`{"s":"z"}`))
		if c.errorText != "" && errors.Is(err, fault.ErrConflict) {
			assertContains(t, err.Error(), c.errorText)
		} else if err != nil || string(out.files[0]) != c.expected {
			t.Errorf("%+v: got %q, %v", c, out.files, err)
		}
	}
}
