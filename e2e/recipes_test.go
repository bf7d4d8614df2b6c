//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/codeblock"
	"github.com/s3hive/s3hive/e2e/harness"
	"github.com/s3hive/s3hive/internal/lambdatest"
)

// TestRecipes runs the pages' "console" blocks on the stack, and compares their rows and messages with those shown.
func TestRecipes(t *testing.T) {
	repositoryRoot, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !strings.HasPrefix(entry, "AWS_") })
	env = append(env, "PATH="+repositoryRoot+"/bin:"+os.Getenv("PATH"))
	for _, path := range []string{"README.md", "docs/recipes.md", "docs/migrating.md"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			bucket := harness.NewTable(t)
			runCount := 0
			for _, name := range []string{"sales/jan.csv", "sales/feb.csv"} {
				bucket.PutObject(t, "raw/"+name, codeblock.ReadFile(t, "../testdata/"+name))
			}
			for _, block := range codeblock.ParseMarkdown(adaptPageToStack(t, codeblock.ReadFile(t, "../"+path), bucket)) {
				switch block.Language {
				case "console":
					block.Run(t, "../testdata", env)
					runCount++
				case "ini":
					uploadToLambda(t, strings.TrimSpace(block.Text), bucket)
				}
			}
			if runCount == 0 {
				t.Error("the page has no recipe")
			}
		})
	}
}

// adaptPageToStack rewrites page to use the stack's servers: Trino replaces Athena, the prefix of bucket replaces the
// page's bucket, and the database gets a unique name. It fails the test if a command has a URL outside the stack.
func adaptPageToStack(t *testing.T, page string, bucket harness.Table) string {
	t.Helper()
	page = strings.NewReplacer(
		"my-bucket/", harness.Bucket+"/"+bucket.Prefix,
		"--engine athena", "--engine "+harness.GetTrinoURL(t),
		"ENGINE=athena", "ENGINE="+harness.GetTrinoURL(t),
		"trino://localhost:8080/hive", harness.GetTrinoURL(t),
		"hive://localhost:10000", harness.GetHiveURL(t),
		"http://localhost:9000", os.Getenv("AWS_ENDPOINT_URL_S3"),
	).Replace(regexp.MustCompile(`\bext\b`).ReplaceAllString(page, harness.NewUniqueName("ext")))
	for _, block := range codeblock.ParseMarkdown(page) {
		for _, url := range regexp.MustCompile(`\w+://\S+`).FindAllString(strings.Join(block.Commands, ""), -1) {
			if !regexp.MustCompile(`^s3a?://` + harness.Bucket + `/|://(test@)?127\.0\.0\.1:`).MatchString(url) {
				t.Fatalf("%s has no replacement on the stack", url)
			}
		}
	}
	return page
}

// uploadToLambda starts the Lambda function with the environment entry variable. It then uploads a modified data.csv
// and the original to the same key, and invokes the function after each upload.
func uploadToLambda(t *testing.T, variable string, bucket harness.Table) {
	t.Helper()
	function, err := lambdatest.Start("../bin/s3hive-lambda", variable)
	if err != nil {
		t.Fatal(err)
	}
	defer function.Stop()
	data := codeblock.ReadFile(t, "../testdata/data.csv")
	for _, text := range []string{strings.Replace(data, "1200.75", "9999.99", 1), data} {
		bucket.PutObject(t, "inbox/data.csv", text)
		event := formatObjectCreatedEvent(bucket.Prefix + "inbox/data.csv")
		if _, err := function.Invoke(event); err != nil {
			t.Fatal(err)
		}
	}
}
