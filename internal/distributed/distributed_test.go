package distributed

import (
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/schema"
)

func TestValidateOptionsNamesUnsupportedFlag(t *testing.T) {
	type options struct {
		push     ingest.PushOptions
		input    source.Options
		noLedger bool
	}
	for _, test := range []struct {
		flag      string
		setOption func(*options)
	}{
		{"--dry-run", func(o *options) { o.push.DryRun = true }},
		{"--no-ledger", func(o *options) { o.noLedger = true }},
		{"--widen", func(o *options) { o.push.Widen = true }},
		{"--verify", func(o *options) { o.push.ComputeChecksums = true }},
		{"--rejects", func(o *options) { o.input.RejectsPath = "rejects.jsonl" }},
		{"--rejects", func(o *options) { o.input.MaxRejects = 1 }},
		{"--encoding", func(o *options) { o.input.Encoding = "latin1" }},
		{"--quote", func(o *options) { o.input.Quote = "'" }},
		{"--escape", func(o *options) { o.input.Escape = `\` }},
		{"--comment-prefix", func(o *options) { o.input.CommentPrefix = "#" }},
		{"--skip-rows", func(o *options) { o.input.SkipRows = 1 }},
		{"--skip-footer", func(o *options) { o.input.SkipFooter = new(0) }},
		{"--source-column", func(o *options) { o.input.SourceColumn = "file" }},
		{"--date-format", func(o *options) { o.input.DateFormats = []string{"%d.%m.%Y"} }},
		{"--timezone", func(o *options) { o.input.Timezone = "Europe/Paris" }},
		{"--decimal-separator", func(o *options) { o.input.DecimalSeparator = "," }},
		{"--varchar", func(o *options) { o.input.Varchar = true }},
		{"--format csv", func(o *options) { o.push.Layout.Format = schema.Text }},
		{"--format csv", func(o *options) { o.push.Layout.Delimiter = ";" }},
		{"--compression", func(o *options) { o.push.Layout.Compression = "zstd" }},
		{"--timestamps", func(o *options) { o.push.Layout.Timestamps = "int64" }},
		{"--max-file-size", func(o *options) { o.push.Layout.MaxFileSize = 1 }},
	} {
		t.Run(test.flag, func(t *testing.T) {
			var o options
			test.setOption(&o)
			err := ValidateOptions(o.push, o.input, o.noLedger)
			assertError(t, err, fault.ErrUsage, "does not support "+test.flag+"; hint: omit --distributed")
		})
	}
}

func TestValidateOptionsAcceptsSupportedValues(t *testing.T) {
	var input source.Options
	input.Quote = `"`
	input.DecimalSeparator = "."
	input.Nulls = []string{"-"}
	push := ingest.PushOptions{Layout: ingest.LayoutOptions{Format: schema.Parquet, PartitionBy: []string{"k"}}}
	if err := ValidateOptions(push, input, false); err != nil {
		t.Error(err)
	}
}

func TestPrepareSourcesHashesObjectVersion(t *testing.T) {
	object := newSource(t, "a.csv", "1,2\n")
	if err := PrepareSources([]*source.Source{object}); err != nil || object.ContentHash != "etag:v1/4" {
		t.Errorf("hash is %q with the error %v, expected etag:v1/4", object.ContentHash, err)
	}
	localFile := newSource(t, "b.csv", "1,2\n")
	localFile.Object = nil
	assertError(t, PrepareSources([]*source.Source{object, localFile}), fault.ErrUsage, "b.csv", "only objects in S3")
}

func TestNewConverterRequiresCopier(t *testing.T) {
	_, err := NewConverter(t.Context(), ingest.Destination{Store: newLocalStore(t)}, new(scriptedEngine))
	assertError(t, err, fault.ErrUsage, "writes only to S3")
}
