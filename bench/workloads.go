package main

import (
	"fmt"
	"slices"
	"strings"
)

// workload describes one row of the report.
type workload struct {
	name        string // selects the workload in -rows
	title       string // appears in the report
	input       inputSpec
	transport   inputTransport
	peerOptions peerOptions
	// variant is the configuration of s3hive under test.
	variant variant
	// baselines are other configurations of s3hive, and peers are other tools. variant is compared with both.
	baselines []variant
	peers     []peer
	// minSpeedup is the goal for the time of the fastest peer or baseline divided by that of variant. Zero means none.
	minSpeedup float64
	// isCore marks the workloads of the four main shapes, which also have goals for size, scan time and memory.
	isCore bool
}

// inputTransport is how a tool receives the input.
type inputTransport int

const (
	transportPath inputTransport = iota
	transportPipe
	transportS3
)

// variant is a configuration in which s3hive runs. The zero value is a push with default settings.
type variant struct {
	title        string
	flags        []string
	binarySuffix string // "purego" or "lambda" selects the binary s3hive-SUFFIX
	usesOneCore  bool
	input        *inputSpec // overrides the workload's input unless it is nil
}

// peer is one method by which another tool converts the input. The report shows each tool's fastest method.
type peer struct {
	tool   string
	method string // the NAME of the function read_NAME in peers.py; fastexcel and duckDBCLI have none
}

// peerOptions contains the options without which a peer cannot read the input, and the kind of output.
// The functions of peers.py receive them as keyword arguments.
type peerOptions struct {
	HasLineBreaks  bool `json:"line_breaks,omitempty"` // Quoted fields contain line breaks.
	UsesSemicolons bool `json:"semicolons,omitempty"`  // The delimiter is ";" and the decimal separator is ",".
	// IsUntyped is set if some peer reads dates as text, so that its values must be cast before they are compared.
	IsUntyped bool       `json:"untyped,omitempty"`
	Output    outputKind `json:"output,omitempty"`
}

// outputKind is what s3hive and the peers write. The zero value means one local Parquet file.
type outputKind string

const (
	outputText       outputKind = "text"
	outputPartitions outputKind = "partitions"
	outputS3         outputKind = "s3"
	outputSchema     outputKind = "schema"
)

var (
	duckDB          = peer{"DuckDB", "duckdb_csv"}
	duckDBCLI       = peer{"DuckDB", "duckdb_cli"}
	polarsEager     = peer{"Polars", "polars_csv_eager"}
	polarsStreaming = peer{"Polars", "polars_csv_streaming"}
	fastexcel       = peer{"Polars", "polars_fastexcel"}
	pyarrow         = peer{"pyarrow", "pyarrow_csv"}

	csvPeers  = []peer{duckDB, polarsEager, polarsStreaming, pyarrow}
	jsonPeers = []peer{
		{"DuckDB", "duckdb_json"},
		{"Polars", "polars_jsonl_eager"},
		{"Polars", "polars_jsonl_streaming"},
		{"pyarrow", "pyarrow_jsonl"},
	}
	parquetPeers = []peer{
		{"DuckDB", "duckdb_parquet"},
		{"Polars", "polars_parquet_eager"},
		{"Polars", "polars_parquet_streaming"},
		{"pyarrow", "pyarrow_parquet"},
	}

	mixedInput     = inputSpec{shape: "mixed"}
	smallInput     = newConvertedInput("thousand_rows", ".csv", 0.01)
	untypedOptions = peerOptions{IsUntyped: true}
)

// newConvertedInput describes the "mixed" shape converted to format. Callers choose sizeFactor so that the
// uncompressed text of the result has about the size of -size, unless the workload's title states another size.
func newConvertedInput(format, extension string, sizeFactor float64) inputSpec {
	return inputSpec{shape: "mixed", sizeFactor: sizeFactor, format: format, extension: extension}
}

// shapeWorkloads are the templates of the workloads for the four main shapes.
var shapeWorkloads = []workload{
	{name: "mixed", title: "mixed", input: mixedInput},
	{name: "numbers", title: "numbers and timestamps", input: inputSpec{shape: "numbers"}},
	{
		name: "text", title: "long quoted text", input: inputSpec{shape: "text"},
		peerOptions: peerOptions{HasLineBreaks: true},
	},
	{name: "wide", title: "400 columns", input: inputSpec{shape: "wide"}},
}

// deriveShapeWorkloads returns a copy of shapeWorkloads in which each has the suffixes and is modified by configure.
func deriveShapeWorkloads(nameSuffix, titleSuffix string, configure func(*workload)) []workload {
	var derived []workload
	for _, w := range shapeWorkloads {
		w.name += nameSuffix
		w.title += titleSuffix
		configure(&w)
		derived = append(derived, w)
	}
	return derived
}

var workloads = slices.Concat(
	deriveShapeWorkloads("", "", func(w *workload) {
		w.peers = csvPeers
		w.minSpeedup = 2
		w.isCore = true
	}),
	deriveShapeWorkloads("-large", ", ten times the size", func(w *workload) {
		w.peers = csvPeers
		w.minSpeedup = 2
		w.isCore = true
		w.input.sizeFactor = 10
	}),
	[]workload{
		{
			name: "quoted", title: "every cell quoted", input: newConvertedInput("quoted", ".csv", 0.85),
			peers: csvPeers, minSpeedup: 2,
		},
		{
			name: "semicolons", title: "CRLF, `;` and decimal commas",
			input: newConvertedInput("semicolons", ".csv", 1),
			peers: csvPeers, peerOptions: peerOptions{UsesSemicolons: true}, minSpeedup: 2,
		},
		{
			name: "doubles", title: "17-digit doubles", input: inputSpec{shape: "doubles"},
			peers: csvPeers, minSpeedup: 2,
		},
		{
			name: "sparse", title: "mostly NULL", input: inputSpec{shape: "sparse"},
			peers: csvPeers, peerOptions: untypedOptions, minSpeedup: 2,
		},
		{
			name: "unique", title: "unique strings", input: inputSpec{shape: "unique"},
			peers: csvPeers, minSpeedup: 2,
		},
		{
			name: "files", title: "1,000 small files", input: newConvertedInput("thousand_files", "", 1),
			peers: []peer{duckDB, polarsEager, pyarrow}, peerOptions: untypedOptions, minSpeedup: 2,
		},

		{
			name: "jsonl", title: "JSON Lines, flat", input: newConvertedInput("jsonl", ".jsonl", 0.4),
			peers: jsonPeers, peerOptions: untypedOptions, minSpeedup: 1.5,
		},
		{
			name: "nested", title: "JSON Lines, nested", input: newConvertedInput("nested_jsonl", ".jsonl", 0.4),
			peers: jsonPeers, peerOptions: untypedOptions, minSpeedup: 1.5,
		},
		{
			name: "gzip", title: "gzip", input: newConvertedInput("gzipped", ".csv.gz", 1),
			peers: csvPeers, minSpeedup: 1.5,
		},
		{
			name: "stdin", title: "stdin", input: mixedInput, transport: transportPipe,
			peers: []peer{duckDB, polarsEager, pyarrow}, minSpeedup: 1.5,
		},
		{
			name: "to-text", title: "text output", input: mixedInput,
			variant: variant{flags: []string{"--format", "csv"}},
			peers:   csvPeers, peerOptions: peerOptions{Output: outputText}, minSpeedup: 1.5,
		},
		{
			name: "partitions", title: "100 partitions", input: inputSpec{shape: "stores"},
			variant:     variant{flags: []string{"--partition-by", "store"}},
			peers:       []peer{duckDB, polarsEager, pyarrow},
			peerOptions: peerOptions{Output: outputPartitions, IsUntyped: true}, minSpeedup: 1.5,
		},
		{
			name: "to-s3", title: "ten times the size, to S3", input: inputSpec{shape: "mixed", sizeFactor: 10},
			peers: []peer{duckDB, polarsStreaming, pyarrow}, peerOptions: peerOptions{Output: outputS3},
			minSpeedup: 1.5,
		},
		{
			name: "schema", title: "`schema`, against `sample_size=-1`", input: mixedInput,
			peers: []peer{{"DuckDB", "duckdb_sniff"}}, peerOptions: peerOptions{Output: outputSchema}, minSpeedup: 5,
		},
		{
			name: "small", title: "1,000 rows, against the DuckDB CLI", input: smallInput,
			peers: []peer{duckDBCLI}, minSpeedup: 3,
		},

		{
			name: "array", title: "JSON array", input: newConvertedInput("json_array", ".json", 0.4),
			peers: []peer{jsonPeers[0], {"Polars", "polars_json"}}, peerOptions: untypedOptions, minSpeedup: 1,
		},
		{
			name: "zstd", title: "zstd", input: newConvertedInput("zstd", ".csv.zst", 1),
			peers: csvPeers, minSpeedup: 1,
		},
		{
			name: "bzip2", title: "bzip2, a fifth of the size", input: newConvertedInput("bzipped", ".csv.bz2", 0.2),
			peers: []peer{pyarrow}, minSpeedup: 1,
		},
		{
			name: "zip", title: "zip", input: newConvertedInput("zipped", ".zip", 1),
			peers: []peer{polarsEager, pyarrow}, minSpeedup: 1,
		},
		{
			name: "object", title: "an object in S3", input: mixedInput, transport: transportS3,
			peers: []peer{polarsStreaming}, minSpeedup: 1,
		},
		{
			name: "parquet", title: "Parquet", input: newConvertedInput("parquet", ".parquet", 1),
			peers: parquetPeers, minSpeedup: 1,
		},
		{
			name: "xlsx", title: "Excel, a fifteenth of the size", input: newConvertedInput("xlsx", ".xlsx", 1.0/15),
			peers: []peer{fastexcel}, peerOptions: untypedOptions,
		},
	},
	deriveShapeWorkloads("-plain", ", plain Go build", func(w *workload) {
		w.peers = csvPeers
		w.minSpeedup = 1
		w.variant.binarySuffix = "purego"
	}),
	deriveShapeWorkloads("-cores", ", two cores against one", func(w *workload) {
		w.baselines = []variant{{title: "one core", usesOneCore: true}}
		w.minSpeedup = 1.7
	}),
	[]workload{
		{
			name: "lambda", title: "1,000 rows in Lambda, against the CLI", input: smallInput,
			variant:   variant{binarySuffix: "lambda"},
			baselines: []variant{{title: "CLI"}}, minSpeedup: 1 / 1.2,
		},
		{
			name: "late", title: "a type changes in the last row, against a clean file",
			input:     newConvertedInput("late_type", ".csv", 1),
			baselines: []variant{{title: "clean", input: &mixedInput}}, minSpeedup: 1 / 2.2,
		},
		{
			name: "unsampled", title: "the same just before the last sample",
			input:     newConvertedInput("unsampled_type", ".csv", 1),
			baselines: []variant{{title: "clean", input: &mixedInput}}, minSpeedup: 1 / 2.2,
		},
	})

func listWorkloadNames() []string {
	names := make([]string, len(workloads))
	for i, w := range workloads {
		names[i] = w.name
	}
	return names
}

// selectWorkloads returns the workloads named in the comma-separated list, in its order. An unknown name is an error.
func selectWorkloads(list string) ([]workload, error) {
	var selected []workload
	names := listWorkloadNames()
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("unknown row %q: the rows are %s", name, strings.Join(names, ", "))
		}
		selected = append(selected, workloads[i])
	}
	return selected, nil
}
