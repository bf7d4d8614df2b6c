//go:build e2e

package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/catalog/sqlcatalog"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// hookedEngine calls hook before each statement that writes. If hook returns an error, the statement is not run.
type hookedEngine struct {
	engine.Engine
	hook func(statement string) error
}

func (e hookedEngine) Query(ctx context.Context, statement string, receiver engine.Receiver) (engine.Stats, error) {
	if receiver == nil && !strings.HasPrefix(statement, "SHOW") {
		if err := e.hook(statement); err != nil {
			return engine.Stats{}, err
		}
	}
	return e.Engine.Query(ctx, statement, receiver)
}

// registerAnnotatedTable registers a table with comments and a property. It returns that registration, and the one
// for the next commit, which has neither.
func registerAnnotatedTable(t *testing.T, c catalog.Catalog) (first, next catalog.Registration) {
	t.Helper()
	name := catalogtest.NewTableName()
	first = catalogtest.NewRegistration(name, 1, 2)
	first.Table.Comment = "user table comment"
	first.Table.Properties = map[string]string{"team": "theirs"}
	first.Table.Columns[1].Comment = "user column comment"
	requireNoError(t, c.Register(t.Context(), first))
	return first, catalogtest.NewRegistration(name, 2, 2)
}

// assertAnnotatedTable checks that server has the expected table with the annotations of registerAnnotatedTable,
// and no other table in its database.
func assertAnnotatedTable(t *testing.T, server engine.Engine, expected catalog.Registration) {
	t.Helper()
	actual := catalogtest.AssertRegistered(t, sqlcatalog.New(server), expected)
	if actual.Comment != "user table comment" || actual.Properties["team"] != "theirs" ||
		actual.Columns[1].Comment != "user column comment" {
		t.Errorf("a comment or a property is missing from %+v", actual)
	}
	var tables engine.Result
	_, err := server.Query(t.Context(), "SHOW TABLES FROM "+actual.Name.Database, &tables)
	if err != nil || len(tables.Rows) != 1 {
		t.Errorf("the database has the tables %q, %v", tables.Rows, err)
	}
}

func changeFormat(table *schema.Table) { table.Storage = schema.Storage{Format: schema.Parquet} }

func TestRejectedStatementKeepsTheTable(t *testing.T) {
	hiveURL, trinoURL := getServerURLs(t)
	for label, url := range map[string]string{"hive": hiveURL, "trino": trinoURL} {
		for _, rejectedPattern := range []string{"CREATE", "DROP TABLE IF EXISTS %s"} {
			t.Run(label+"/"+rejectedPattern, func(t *testing.T) {
				t.Parallel()
				server := openEngine(t, url)
				first, next := registerAnnotatedTable(t, sqlcatalog.New(server))
				changeFormat(&next.Table)
				rejectedPrefix := strings.Replace(rejectedPattern, "%s", server.Dialect().TableName(first.Table.Name), 1)
				rejecting := hookedEngine{server, func(statement string) error {
					if strings.HasPrefix(statement, rejectedPrefix) {
						return &engine.Error{Message: "permission denied"}
					}
					return nil
				}}
				if err := sqlcatalog.New(rejecting).Register(t.Context(), next); err == nil {
					t.Fatal("the rejection was not reported")
				}
				assertAnnotatedTable(t, server, first)
			})
		}
	}
}

func TestSchemaChangeConvergesAfterAKillAtEveryStatement(t *testing.T) {
	hiveURL, trinoURL := getServerURLs(t)
	for _, c := range []struct {
		name, url    string
		change       func(*schema.Table)
		expectedDrop bool
	}{
		{"hive format", hiveURL, changeFormat, true},
		{"hive delimiter", hiveURL, func(table *schema.Table) { table.Storage.Delimiter = "|" }, false},
		{"trino format", trinoURL, changeFormat, true},
		{"trino type", trinoURL, func(table *schema.Table) { table.Columns[1].Type.Kind = schema.Double }, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			server := openEngine(t, c.url)
			errKilled := errors.New("killed")
			killed := true
			for killAt := 1; killed; killAt++ {
				_, next := registerAnnotatedTable(t, sqlcatalog.New(server))
				c.change(&next.Table)
				var statements []string
				hooked := sqlcatalog.New(hookedEngine{server, func(statement string) error {
					statements = append(statements, statement)
					if len(statements) == killAt {
						return errKilled
					}
					return nil
				}})
				killed = errors.Is(hooked.Register(t.Context(), next), errKilled)
				if killed {
					requireNoError(t, hooked.Register(t.Context(), next))
				}
				assertAnnotatedTable(t, server, next)
				isDrop := func(statement string) bool { return strings.HasPrefix(statement, "DROP TABLE") }
				if slices.ContainsFunc(statements, isDrop) != c.expectedDrop {
					t.Fatalf("the statements were %q", statements)
				}
			}
		})
	}
}

func TestTrinoDropsAParquetColumnWithoutDroppingTheTable(t *testing.T) {
	_, trinoURL := getServerURLs(t)
	server := openEngine(t, trinoURL)
	name := catalogtest.NewTableName()
	first := catalogtest.NewRegistration(name, 1, 3)
	next := catalogtest.NewRegistration(name, 2, 3)
	changeFormat(&first.Table)
	changeFormat(&next.Table)
	next.Table.Columns = next.Table.Columns[1:]
	requireNoError(t, sqlcatalog.New(server).Register(t.Context(), first))
	var statements []string
	recording := hookedEngine{server, func(statement string) error {
		statements = append(statements, statement)
		return nil
	}}
	requireNoError(t, sqlcatalog.New(recording).Register(t.Context(), next))
	catalogtest.AssertRegistered(t, sqlcatalog.New(server), next)
	if len(statements) != 1 || !strings.Contains(statements[0], "DROP COLUMN") {
		t.Errorf("the statements were %q, expected one DROP COLUMN", statements)
	}
}

func TestSQLCatalogHintsWork(t *testing.T) {
	hiveURL, trinoURL := getServerURLs(t)
	requireHint := func(t *testing.T, err error, expected string) {
		t.Helper()
		if !strings.Contains(fault.Hint(err), expected) {
			t.Fatalf("actual: %v with the hint %q, expected %q", err, fault.Hint(err), expected)
		}
	}
	executeStatement := func(t *testing.T, url, format string, name schema.TableName) {
		t.Helper()
		_, err := openEngine(t, url).Query(t.Context(), fmt.Sprintf(format, name), nil)
		requireNoError(t, err)
	}
	registerAndAssert := func(t *testing.T, url string, r catalog.Registration) {
		t.Helper()
		c := openCatalog(t, url)
		requireNoError(t, c.Register(t.Context(), r))
		catalogtest.AssertRegistered(t, c, r)
	}
	t.Run("missing Trino catalog", func(t *testing.T) {
		r := catalogtest.NewRegistration(catalogtest.NewTableName(), 1, 1)
		requireHint(t, openCatalog(t, trinoURL+"_typo").Register(t.Context(), r), "with the name of a Hive catalog")
		registerAndAssert(t, trinoURL, r)
	})
	t.Run("unreachable HiveServer2", func(t *testing.T) {
		r := catalogtest.NewRegistration(catalogtest.NewTableName(), 1, 1)
		requireHint(t, openCatalog(t, hiveURL+"?tls=true").Register(t.Context(), r), "check the host, the port and ?tls=true")
		registerAndAssert(t, hiveURL, r)
	})
	t.Run("name that SQL cannot express", func(t *testing.T) {
		r := catalogtest.NewRegistration(catalogtest.NewTableName(), 1, 1)
		r.Table.Columns[0].Name = "it's"
		requireHint(t, openCatalog(t, hiveURL).Register(t.Context(), r), "use --register glue")
		registerAndAssert(t, "glue", r)
	})
	t.Run("partition outside the table", func(t *testing.T) {
		name := catalogtest.NewTableName()
		first := catalogtest.NewRegistration(name, 1, 1, "a")
		next := catalogtest.NewRegistration(name, 2, 2, "a")
		first.Partitions[0].Location = first.Table.Location + "/custom"
		next.Partitions = first.Partitions
		registerAndAssert(t, "glue", first)
		checker := openCatalog(t, trinoURL).(catalog.ChangeChecker)
		requireHint(t, checker.CheckChange(t.Context(), first.Table, next), "use --register glue")
		registerAndAssert(t, "glue", next)
	})
	t.Run("managed table and view", func(t *testing.T) {
		name := catalogtest.NewTableName()
		registerAndAssert(t, hiveURL, catalogtest.NewRegistration(name, 1, 1))
		name.Table = "managed"
		executeStatement(t, hiveURL, "CREATE TABLE %s (c0 int) STORED AS PARQUET", name)
		c := openCatalog(t, hiveURL)
		managed, err := c.Table(t.Context(), name)
		requireNoError(t, err)
		managed.Columns[0].Type.Kind = schema.Double
		err = c.Register(t.Context(), catalog.Registration{Table: managed.Table})
		requireHint(t, err, "choose another --table and --location")
		requireHint(t, c.(catalog.Pruner).DropTable(t.Context(), name), "use --on-delete log")
		name.Table = "view1"
		executeStatement(t, hiveURL, "CREATE VIEW %s AS SELECT 1 AS c0", name)
		requireHint(t, c.Register(t.Context(), catalogtest.NewRegistration(name, 1, 1)), "choose another --table")
		name.Table = "other"
		registerAndAssert(t, hiveURL, catalogtest.NewRegistration(name, 1, 1))
	})
	t.Run("staging name is in use", func(t *testing.T) {
		c := openCatalog(t, hiveURL)
		first, next := registerAnnotatedTable(t, c)
		changeFormat(&next.Table)
		executeStatement(t, hiveURL, "CREATE TABLE %s__s3hive_new (c0 int) STORED AS PARQUET", first.Table.Name)
		requireHint(t, c.Register(t.Context(), next), "rename or drop")
		executeStatement(t, hiveURL, "ALTER TABLE %[1]s__s3hive_new RENAME TO %[1]s_theirs", first.Table.Name)
		registerAndAssert(t, hiveURL, next)
	})
	t.Run("purge", func(t *testing.T) {
		c := openCatalog(t, hiveURL)
		first, next := registerAnnotatedTable(t, c)
		changeFormat(&next.Table)
		executeStatement(t, hiveURL, "ALTER TABLE %s SET TBLPROPERTIES ('external.table.purge' = 'true')", first.Table.Name)
		requireHint(t, c.Register(t.Context(), next), "SET TBLPROPERTIES ('external.table.purge' = 'false')")
		executeStatement(t, hiveURL, "ALTER TABLE %s SET TBLPROPERTIES ('external.table.purge' = 'false')", first.Table.Name)
		registerAndAssert(t, hiveURL, next)
	})
}
