//go:build e2e

package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
	"github.com/s3hive/s3hive/internal/lambdatest"
)

func TestLambda(t *testing.T) {
	raw := harness.NewTable(t)
	table := harness.NewTable(t)
	function, err := lambdatest.Start("../bin/s3hive-lambda",
		fmt.Sprintf("S3HIVE_ARGS=push --table %s --location %s --register glue", table, table.GetLocation()))
	if err != nil {
		t.Fatal(err)
	}
	defer function.Stop()
	uploadAndBuildEvent := func(name, text string) string {
		raw.PutObject(t, name, text)
		return formatObjectCreatedEvent(url.QueryEscape(raw.Prefix + name))
	}
	firstEvent := uploadAndBuildEvent("year=2024/red wine+.csv", "\"fixed acidity\";\"quality\"\n7.4;5\n7.8;6\n")
	secondEvent := uploadAndBuildEvent("year=2025/[draft]/w*.csv", "\"fixed acidity\";\"quality\"\n8;7\n")
	raw.PutObject(t, "year=2025/[draft]/white.csv", "\"fixed acidity\";\"quality\"\n9;9\n")
	for _, event := range []string{
		firstEvent, firstEvent, fmt.Sprintf(`{"Records":[{"body":%q},{"body":%q}]}`, secondEvent, firstEvent),
	} {
		if _, err := function.Invoke(event); err != nil {
			t.Fatal(err)
		}
	}
	assertTableRows(t, harness.Trino, table, harness.Rows{{"7.4", "5", "2024"}, {"7.8", "6", "2024"}, {"8", "7", "2025"}})

	_, err = function.Invoke(uploadAndBuildEvent("year=2025/bad.csv", "fixed acidity;quality\n1;2;3\n"))
	if err == nil || !strings.Contains(err.Error(), `"errorType":"BadData"`) {
		t.Errorf("the error for an invalid file is %v, expected BadData", err)
	}
	response, err := function.Invoke(fmt.Sprintf(`{"args":["status","--table",%q,"--register","glue"]}`, table))
	if err != nil || !strings.Contains(response, `"rows":3`) {
		t.Errorf("status returned %s and the error %v, expected 3 rows", response, err)
	}
}
