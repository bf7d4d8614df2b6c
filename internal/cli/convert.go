package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/fault"
)

const convertHelp = `Writes the rows of the inputs to one local file. The file's extension selects the format:
.parquet, or .csv, .tsv or .csv.gz for quoted text with a header. An existing file of that name is
replaced once the new one is complete.

Examples:
  s3hive convert data.csv data.parquet

  s3hive convert jan.csv feb.csv q1.parquet --compression zstd --type zip=string

  # Convert an export with semicolons and decimal commas to standard CSV.
  s3hive convert export.csv clean.csv --decimal-separator ,`

// convertCommand holds the flags of "s3hive convert".
type convertCommand struct {
	console *console
	options s3hive.ConvertOptions
	input   inputFlags
	aws     awsFlags
	output  outputFlag
}

func newConvertCommand(con *console) *cli.Command {
	cmd := &convertCommand{console: con}
	return &cli.Command{
		Name:        "convert",
		Usage:       "write one local Parquet or CSV file",
		ArgsUsage:   "INPUT... OUTPUT",
		Description: convertHelp,
		Flags:       cmd.declareFlags(),
		Before:      cmd.output.validateFormat,
		Action:      cmd.runConvert,
	}
}

func (cmd *convertCommand) declareFlags() []cli.Flag {
	const file flagCategory = "File"
	opts := &cmd.options.Write
	fileFlags := []cli.Flag{
		file.newEnvString(&opts.Compression, "compression",
			"the Parquet `CODEC`: snappy (default), zstd, gzip or none"),
		file.newEnvString(&opts.Timestamps, "timestamps",
			"the Parquet timestamp `TYPE`: int64 (default), or int96 for Hive 2"),
		file.newEnvString(&opts.Delimiter, "output-delimiter",
			"the `CHAR` between the cells of a text file (default: , or tab for .tsv)"),
	}
	return slices.Concat(fileFlags, cmd.input.declareFlags(), cmd.aws.declareFlags(), cmd.output.declareFlags())
}

// runConvert converts the files that the arguments name. The last argument is the output file.
func (cmd *convertCommand) runConvert(c *cli.Context) error {
	args := c.Args().Slice()
	if len(args) < 2 {
		return fault.Usage("convert needs an input and an output").
			WithHint("write s3hive convert data.csv data.parquet")
	}
	inputNames := args[:len(args)-1]
	outputPath := args[len(args)-1]
	opts := cmd.options
	var err error
	opts.Input, err = cmd.input.buildOptions(cmd.console)
	if err != nil {
		return err
	}
	connector, err := cmd.aws.newConnector()
	if err != nil {
		return err
	}
	result, err := s3hive.Convert(c.Context, connector.Store, s3hive.Files(inputNames...), outputPath, opts)
	if err != nil {
		return err
	}
	r := newInputReport(result.Result)
	r.Files = []s3hive.File{result.File}
	err = emitReport(cmd.console, &cmd.output, r, "")
	cmd.console.logLine("wrote %s to %s (%s)", r.formatDimensions(), result.File.Path, formatSize(result.File.Size))
	return err
}
