package s3hive_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
)

const modulePath = "github.com/s3hive/s3hive"

// layer says what the packages in some directories may do, outside their tests. The strings are globs.
type layer struct {
	directories string
	// imports are the directories of this module that it may import, besides sharedPackages.
	imports string
	// clients are those of serviceClients that it may import.
	clients string
	// isProgram lets it print, log and exit.
	isProgram bool
}

const (
	sharedPackages = "{schema,internal/{fault,idle,lazy,objkey,parallel}}"

	awsClients     = "github.com/aws/{aws-sdk-go-v2,smithy-go}/**"
	awsHTTPClients = "{" + awsClients + ",net/http}"
	hiveClients    = "github.com/{beltran/gohive,apache/thrift}/**"
	trinoClients   = "{github.com/trinodb/**,net/http}"
	serviceClients = "{github.com/aws/**," + hiveClients + "," + trinoClients + "}"

	// The packages and the identifiers by which code prints or ends the process.
	loggingPackages    = "log/**"
	programIdentifiers = "{fmt.Print*,os.{Stdout,Stderr,Exit},print,println}"
)

// The first layer that matches a directory applies. docs/architecture.md describes the packages.
var layers = []layer{
	{directories: "{" + sharedPackages + ",internal/{boot,schedule},ddl,upload}"},
	{directories: "{catalog,engine}", imports: "ddl"},

	// Conversion. No reader imports a writer or another reader, and only convert combines them.
	{directories: "internal/{bulk,content,scan,spill,value}"},
	{directories: "internal/column", imports: "internal/bulk"},
	{directories: "internal/infer", imports: "internal/value"},
	{directories: "internal/load", imports: "internal/{column,infer,value}"},
	{directories: "internal/format", imports: "internal/{content,load}"},
	{directories: "internal/format/*", imports: "internal/{column,content,format,infer,load,scan,value}"},
	{directories: "internal/writer/*", imports: "internal/{bulk,column,spill,value}"},
	{directories: "internal/writer", imports: "internal/{bulk,column,spill,value,writer/*}"},
	{directories: "convert", imports: "internal/{column,content,format,format/*,infer,load,spill,value,writer,writer/*}"},

	// Tables. No table format imports convert.
	{directories: "internal/{jsonstore,table}", imports: "upload"},
	{directories: "internal/staging", imports: "{convert,upload,internal/jsonstore}"},
	{directories: "internal/table/tabletest", imports: "{upload/**,internal/{staging,table}}"},
	{directories: "internal/table/*", imports: "{upload,catalog,internal/{jsonstore,staging,table}}"},

	// Commands. Only the root imports a table format.
	{directories: "internal/source", imports: "{convert,upload,internal/staging}"},
	{directories: "internal/export", imports: "{convert,upload,internal/{source,staging}}"},
	{directories: "internal/ingest", imports: "{convert,upload,ddl,internal/{source,staging,table}}"},
	{directories: "internal/distributed", imports: "{convert,upload,ddl,engine,internal/{content,ingest,jsonstore,source,staging}}"},
	{directories: "internal/verify", imports: "{convert,ddl,engine}"},
	{directories: "internal/crawl", imports: "{convert,upload,ddl,catalog,internal/{content,format/{csv,parquet},load,scan,value}}"},
	{
		directories: ".",
		imports:     "{convert,upload,ddl,catalog,engine,internal/{crawl,distributed,export,ingest,source,staging,table,table/hive,verify}}",
	},

	// The back ends, their test suites, and the one package that chooses among them.
	{directories: "internal/awsclient", clients: awsHTTPClients},
	{directories: "upload/{local,uploadtest}", imports: "upload"},
	{directories: "upload/s3", imports: "{upload,internal/awsclient}", clients: awsHTTPClients},
	{directories: "catalog/{sqlcatalog,catalogtest}", imports: "{ddl,catalog,engine}"},
	{directories: "catalog/glue/**", imports: "{ddl,catalog,catalog/glue,internal/awsclient}", clients: awsHTTPClients},
	{directories: "engine/athena", imports: "{ddl,engine,internal/awsclient}", clients: awsClients},
	{directories: "engine/athena/athenatest", clients: "net/http"},
	{directories: "engine/hive", imports: "{ddl,engine}", clients: hiveClients},
	{directories: "engine/trino", imports: "{ddl,engine}", clients: trinoClients},
	{directories: "connect", imports: "{{upload,catalog,engine}/**,internal/awsclient}", clients: awsClients},

	// Programs and test support.
	{directories: "internal/cli", imports: "{.,connect,convert,upload,ddl,catalog,engine,internal/schedule}", isProgram: true},
	{directories: "{{cmd,bench,e2e,docs}/**,internal/{lambdatest,pushtest}}", imports: "**", clients: "**", isProgram: true},
}

func matchesGlob(glob, name string) bool { return doublestar.MatchUnvalidated(glob, name) }

func (l layer) allowsImport(importPath string) bool {
	if relativePath, isInModule := strings.CutPrefix(importPath+"/", modulePath+"/"); isInModule {
		directory := path.Clean(relativePath)
		return matchesGlob(sharedPackages, directory) || matchesGlob(l.imports, directory)
	}
	if matchesGlob(serviceClients, importPath) {
		return matchesGlob(l.clients, importPath)
	}
	return l.isProgram || !matchesGlob(loggingPackages, importPath)
}

// listViolations returns what file does that the layer forbids.
func (l layer) listViolations(file *ast.File) []string {
	var violations []string
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // The parser has checked the literal.
		if !l.allowsImport(importPath) {
			violations = append(violations, "imports "+importPath)
		}
	}
	for node := range ast.Preorder(file) {
		var identifier string
		switch node := node.(type) {
		case *ast.SelectorExpr:
			identifier = fmt.Sprint(node.X, ".", node.Sel)
		case *ast.CallExpr:
			identifier = fmt.Sprint(node.Fun)
		}
		if !l.isProgram && matchesGlob(programIdentifiers, identifier) {
			violations = append(violations, "uses "+identifier)
		}
	}
	return violations
}

// findLayerViolations parses the files of tree itself, so that it covers those of every platform and build tag.
// It skips test files, test data and nested modules.
func findLayerViolations(t *testing.T, tree fs.FS) []string {
	t.Helper()
	var violations []string
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		_, moduleErr := fs.Stat(tree, name+"/go.mod")
		if entry.IsDir() && (moduleErr == nil || matchesGlob("{testdata,.*,_*}", entry.Name())) {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		index := slices.IndexFunc(layers, func(l layer) bool { return matchesGlob(l.directories, path.Dir(name)) })
		if index < 0 {
			violations = append(violations, name+" is in no layer; give its directory one in imports_test.go")
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, violation := range layers[index].listViolations(file) {
			violations = append(violations, name+" "+violation)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return violations
}

func TestImportsFollowTheLayers(t *testing.T) {
	for _, violation := range findLayerViolations(t, os.DirFS(".")) {
		t.Error(violation)
	}
}

func TestLayersDetectEachKindOfViolation(t *testing.T) {
	type violationCase struct{ fileName, code, expected string }
	newImportCase := func(fileName, importPath string) violationCase {
		return violationCase{fileName, "import " + strconv.Quote(importPath), "imports " + importPath}
	}
	for _, test := range []violationCase{
		newImportCase("a.go", modulePath+"/upload/s3"),
		newImportCase("a.go", modulePath+"/internal/boot"),
		newImportCase("a.go", "github.com/aws/aws-sdk-go-v2/aws"),
		newImportCase("a.go", "log"),
		newImportCase("schema/a_windows.go", modulePath),
		newImportCase("upload/a.go", modulePath+"/ddl"),
		newImportCase("internal/scan/a.go", modulePath+"/convert"),
		newImportCase("internal/format/csv/a.go", modulePath+"/internal/writer"),
		newImportCase("internal/ingest/a.go", modulePath+"/internal/table/hive"),
		newImportCase("internal/table/hive/a.go", modulePath+"/convert"),
		newImportCase("engine/trino/a.go", "github.com/beltran/gohive"),
		{"a.go", `func f() { fmt.Println() }`, "uses fmt.Println"},
		{"a.go", `func f() { println() }`, "uses println"},
		{"ddl/a.go", `var w = os.Stderr`, "uses os.Stderr"},
		{"internal/new/a.go", ``, "is in no layer"},
	} {
		actual := findLayerViolations(t, fstest.MapFS{test.fileName: {Data: []byte("package p\n" + test.code)}})
		if len(actual) != 1 || !strings.HasPrefix(actual[0], test.fileName+" "+test.expected) {
			t.Errorf("%s with %q has the violations %q, expected %q", test.fileName, test.code, actual, test.expected)
		}
	}
}
