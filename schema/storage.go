package schema

import (
	"cmp"
	"maps"
	"strconv"
)

// Format is the file format of a table.
type Format string

// The formats. The first two, which s3hive writes, are the values of --format.
const (
	Parquet    Format = "parquet"
	Text       Format = "csv"     // delimited text for LazySimpleSerDe
	QuotedText Format = "opencsv" // for OpenCSVSerde, whose columns are all strings
	JSONLines  Format = "json"    // for Hive's JsonSerDe
)

// The settings of the text tables that s3hive creates.
const (
	DefaultDelimiter = ";"
	TextEscape       = `\`
	TextNull         = `\N`
)

// Storage describes the format of a table's files. Delimiter, Escape and Quote are single ASCII characters.
type Storage struct {
	Format    Format `json:"format"`
	Delimiter string `json:"delimiter,omitempty"` // For Text and QuotedText.
	Escape    string `json:"escape,omitempty"`    // For Text and QuotedText. Empty if there is none.
	Quote     string `json:"quote,omitempty"`     // For QuotedText.
	Null      string `json:"null,omitempty"`      // For Text: the cell text that means NULL, which may be empty.
	// HeaderLines is the number of lines that engines skip at the start of each text file.
	HeaderLines int `json:"header_lines,omitempty"`
}

// TextStorage returns the storage of a text table that s3hive creates.
func TextStorage(delimiter string) Storage {
	return Storage{Format: Text, Delimiter: delimiter, Escape: TextEscape, Null: TextNull}
}

// The Java classes that implement the formats.
const (
	hadoopPackage       = "org.apache.hadoop."
	textInputFormat     = hadoopPackage + "mapred.TextInputFormat"
	textOutputFormat    = hadoopPackage + "hive.ql.io.HiveIgnoreKeyTextOutputFormat"
	lazySerDe           = hadoopPackage + "hive.serde2.lazy.LazySimpleSerDe"
	openCSVSerDe        = hadoopPackage + "hive.serde2.OpenCSVSerde"
	jsonSerDe           = "org.apache.hive.hcatalog.data.JsonSerDe"
	hive3JSONSerDe      = hadoopPackage + "hive.serde2.JsonSerDe"
	parquetInputFormat  = hadoopPackage + "hive.ql.io.parquet.MapredParquetInputFormat"
	parquetOutputFormat = hadoopPackage + "hive.ql.io.parquet.MapredParquetOutputFormat"
	parquetSerDe        = hadoopPackage + "hive.ql.io.parquet.serde.ParquetHiveSerDe"
)

// The table and SerDe parameters that a Storage determines or excludes.
const (
	delimiterKey     = "field.delim"
	formatKey        = "serialization.format"
	escapeKey        = "escape.delim"
	nullKey          = "serialization.null.format"
	separatorKey     = "separatorChar"
	quoteKey         = "quoteChar"
	quotedEscapeKey  = "escapeChar"
	headerKey        = "skip.header.line.count"
	footerKey        = "skip.footer.line.count"
	encodingKey      = "serialization.encoding"
	lineDelimiterKey = "line.delim"
)

// NoEscape is declared as the escape of a QuotedText that has none. OpenCSVSerde always has
// one, and would otherwise drop backslashes.
const NoEscape = "\x01"

// SerDe holds the classes and settings with which Hive reads a table's files.
type SerDe struct {
	InputFormat  string
	OutputFormat string
	Library      string
	Parameters   map[string]string
	// TableParameters are the settings that engines look for on the table, and not on its SerDe.
	TableParameters map[string]string
}

// SerDe returns the classes and parameters that a metastore must hold for engines to read files in this format.
func (s Storage) SerDe() SerDe {
	serde := SerDe{
		InputFormat:     textInputFormat,
		OutputFormat:    textOutputFormat,
		Parameters:      map[string]string{},
		TableParameters: map[string]string{},
	}
	switch s.Format {
	case Text:
		serde.Library = lazySerDe
		serde.Parameters[delimiterKey] = s.Delimiter
		serde.Parameters[formatKey] = s.Delimiter
		if s.Escape != "" {
			serde.Parameters[escapeKey] = s.Escape
		}
		if s.Null != TextNull {
			serde.Parameters[nullKey] = s.Null
		}
	case QuotedText:
		serde.Library = openCSVSerDe
		serde.Parameters[separatorKey] = s.Delimiter
		serde.Parameters[quoteKey] = cmp.Or(s.Quote, `"`)
		serde.Parameters[quotedEscapeKey] = cmp.Or(s.Escape, NoEscape)
	case JSONLines:
		serde.Library = jsonSerDe
	default:
		serde.InputFormat = parquetInputFormat
		serde.OutputFormat = parquetOutputFormat
		serde.Library = parquetSerDe
		serde.Parameters[formatKey] = "1"
	}
	if s.HeaderLines > 0 {
		serde.TableParameters[headerKey] = strconv.Itoa(s.HeaderLines)
	}
	return serde
}

// Equal reports whether engines read files in the same way with s and other. It ignores OutputFormat.
func (s SerDe) Equal(other SerDe) bool {
	return s.InputFormat == other.InputFormat && s.Library == other.Library &&
		maps.Equal(s.Parameters, other.Parameters) && maps.Equal(s.TableParameters, other.TableParameters)
}
