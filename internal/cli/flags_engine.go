package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
)

const engineCategory flagCategory = "Engine"

// engineFlags holds the flags that select the engine that runs the SQL of a command.
type engineFlags struct {
	address string // "athena", or a trino:// or hive:// URL
}

// declareFlags returns the engine flags. Those of Athena store their values in aws.
func (f *engineFlags) declareFlags(aws *awsFlags) []cli.Flag {
	return []cli.Flag{
		engineCategory.newEnvString(&f.address, "engine",
			"the `ENGINE` that runs SQL: athena, trino://host:8080/catalog or hive://host:10000"),
		engineCategory.newEnvString(&aws.Workgroup, "workgroup", "the `NAME` of Athena's workgroup (default: primary)"),
		engineCategory.newEnvString(&aws.ResultsLocation, "results-location",
			"the s3:// `URL` for Athena's results (default: the workgroup's)"),
	}
}

// openEngine opens the engine of --engine, which the caller must close. If that flag is not set, it returns a usage
// error that names requiredBy, the flag or command that needs the engine.
func (f *engineFlags) openEngine(
	ctx context.Context, connector *connect.Connector, requiredBy string,
) (engine.Engine, error) {
	if f.address == "" {
		return nil, fault.Usage("%s needs --engine", requiredBy).
			WithHint("add --engine athena, trino://host:8080/catalog or hive://host:10000")
	}
	return connector.Engine(ctx, f.address)
}
