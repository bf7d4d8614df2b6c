package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/internal/fault"
)

// tableFlags holds the flags that identify a table, its store and its catalog.
type tableFlags struct {
	options        s3hive.TableOptions
	catalogAddress string // the value of --register
	aws            awsFlags
}

func (f *tableFlags) declareFlags() []cli.Flag {
	const table flagCategory = "Table"
	return []cli.Flag{
		table.newString(&f.options.Name, "table", "the table's `NAME`, as db.table (required)"),
		table.newString(&f.options.Location, "location", "the table's directory: an s3:// `URL` or a local path"),
		table.newEnvString(&f.options.Warehouse, "warehouse",
			"store the table in db/table under this `URL` (default: ./warehouse)"),
		table.newEnvString(&f.catalogAddress, "register",
			"the table's `CATALOG`: glue, hive://host:10000 or trino://host:8080/catalog"),
		table.newEnvString(&f.aws.CatalogID, "catalog-id", catalogIDUsage),
	}
}

// declareDDLFlags returns the flags that control the generated DDL.
func (f *tableFlags) declareDDLFlags() []cli.Flag {
	const sql flagCategory = "SQL"
	opts := &f.options.DDL
	return []cli.Flag{
		sql.newEnvString((*string)(&opts.Dialect), "dialect",
			"the SQL `DIALECT`: hive (default), athena, spark, trino or redshift"),
		sql.newEnvBool(&opts.CreateDatabase, "create-database", "print a CREATE DATABASE statement first"),
		sql.newEnvBool(&opts.IfNotExists, "if-not-exists", "add IF NOT EXISTS, to keep an existing table of that name"),
	}
}

// tableAction is the action of a command that operates on a table. table.Catalog is nil without --register.
type tableAction func(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error

// wrapAction returns a command action that creates a connector, opens the catalog of --register if there is one,
// calls action, and closes the catalog.
func (f *tableFlags) wrapAction(action tableAction) cli.ActionFunc {
	return func(c *cli.Context) error {
		table := f.options
		if c.IsSet("location") && table.Location == "" {
			// The likely cause is an unset shell variable, so the default location would be the wrong one.
			return fault.Usage("--location is empty").WithHint("give s3://bucket/directory or a local directory")
		}
		f.aws.Password = os.Getenv(passwordVariable)
		connector, err := f.aws.newConnector()
		if err != nil {
			return err
		}
		if f.catalogAddress != "" {
			table.Catalog, err = connector.Catalog(c.Context, f.catalogAddress)
			if err != nil {
				return err
			}
			defer table.Catalog.Close()
		}
		return action(c, connector, table)
	}
}
