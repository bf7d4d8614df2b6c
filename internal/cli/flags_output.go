package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

// These are the values of --output.
const (
	textFormat = "text"
	jsonFormat = "json"
	csvFormat  = "csv"
)

// outputFlag holds --output, which selects the format of stdout.
type outputFlag struct {
	format      string // "" means textFormat
	supportsCSV bool
}

// listFormats returns the formats that the command supports, starting with the default.
func (f *outputFlag) listFormats() []string {
	if f.supportsCSV {
		return []string{textFormat, jsonFormat, csvFormat}
	}
	return []string{textFormat, jsonFormat}
}

func (f *outputFlag) declareFlags() []cli.Flag {
	const result flagCategory = "Result"
	usage := "the `FORMAT` of stdout: text (default) or " + strings.Join(f.listFormats()[1:], " or ")
	flag := result.newEnvString(&f.format, "output", usage)
	flag.Aliases = []string{"o"}
	return []cli.Flag{flag}
}

// validateFormat is the Before function of a command. It rejects an unsupported format before any work starts.
func (f *outputFlag) validateFormat(*cli.Context) error {
	if f.format != "" && !slices.Contains(f.listFormats(), f.format) {
		return fault.InvalidChoice("--output", f.format, f.listFormats()...)
	}
	return nil
}

// emitValue emits a result whose output is value as JSON with --output json, and text otherwise.
func emitValue[T any](con *console, output *outputFlag, value T, text string) error {
	return con.emitResult(valueResult[T]{value: value, text: text, isJSON: output.format == jsonFormat})
}

// emitReport logs the warnings of r, and then emits r as emitValue does.
func emitReport(con *console, output *outputFlag, r report, text string) error {
	con.logWarnings(r.Warnings)
	return emitValue(con, output, r, text)
}
