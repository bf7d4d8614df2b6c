package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/engine/athena/athenatest"
	"github.com/s3hive/s3hive/internal/cli"
)

const (
	athenaStatement = "SELECT * FROM ext.t"
	sharedCatalogID = "222222222222"
)

// startFakeAthena points every AWS client at a fake with four workgroups and two data catalogs.
func startFakeAthena(t *testing.T) *athenatest.Fake {
	t.Helper()
	const location = "s3://results/"
	fake := &athenatest.Fake{
		Workgroups: map[string]athenatest.Workgroup{
			"primary":        {OutputLocation: location},
			"no_location":    {},
			"enforced_plain": {OutputLocation: location, Enforced: true},
			"enforced_kms": {OutputLocation: location, Enforced: true,
				Encryption: athenatest.Encryption{EncryptionOption: "SSE_KMS", KmsKey: "team-key"}},
		},
		DataCatalogs: map[string]string{"other": "333333333333", "shared": sharedCatalogID},
	}
	endpoint := fake.Start(t)
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_REGION": "eu-west-1", "AWS_PROFILE": "",
		"AWS_ENDPOINT_URL": endpoint, "AWS_ENDPOINT_URL_ATHENA": endpoint, "AWS_ENDPOINT_URL_STS": endpoint,
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	return fake
}

func runAthenaCommand(t *testing.T, args ...string) (exitCode int, stderr string) {
	t.Helper()
	var output, messages strings.Builder
	exitCode = cli.Run(t.Context(), "test", args, &output, &messages)
	return exitCode, messages.String()
}

func runAthenaQuery(t *testing.T, flags string) (exitCode int, stderr string) {
	t.Helper()
	return runAthenaCommand(t, append([]string{"query", athenaStatement, "--engine", "athena"},
		strings.Fields(flags)...)...)
}

func countAthenaQueries(fake *athenatest.Fake) int {
	isOther := func(execution athenatest.Execution) bool { return execution.Statement != athenaStatement }
	return len(slices.DeleteFunc(fake.GetExecutions(), isOther))
}

func TestAWSSettingsReachAthena(t *testing.T) {
	for _, test := range []struct{ flags, catalogID, option, key string }{
		{"", athenatest.CallerAccount, "", ""},
		{"--sse AES256", athenatest.CallerAccount, "SSE_S3", ""},
		{"--sse aws:kms", athenatest.CallerAccount, "SSE_KMS", "alias/aws/s3"},
		{"--kms-key-id my-key", athenatest.CallerAccount, "SSE_KMS", "my-key"},
		{"--kms-key-id my-key --workgroup enforced_kms", athenatest.CallerAccount, "SSE_KMS", "team-key"},
		{"--catalog-id " + sharedCatalogID, sharedCatalogID, "", ""},
	} {
		input := filepath.Join(t.TempDir(), "a.csv")
		if err := os.WriteFile(input, []byte("id\n1\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		// The fake returns no rows, so the verification fails after its first queries.
		for _, command := range [][]string{{"query", athenaStatement},
			{"push", input, "--table", "ext.t", "--location", t.TempDir(), "--verify"}} {
			fake := startFakeAthena(t)
			_, stderr := runAthenaCommand(t,
				slices.Concat(command, []string{"--engine", "athena"}, strings.Fields(test.flags))...)
			executions := fake.GetExecutions()
			if len(executions) == 0 || !strings.Contains(executions[len(executions)-1].Statement, "ext") {
				t.Errorf("%s %s did not query the table: %s", command[0], test.flags, stderr)
			}
			expected := athenatest.Encryption{EncryptionOption: test.option, KmsKey: test.key}
			for _, actual := range executions {
				if actual.CatalogID != test.catalogID || actual.Encryption != expected {
					t.Errorf("%s %s ran %+v, expected catalog %s and %+v", command[0], test.flags, actual,
						test.catalogID, expected)
				}
			}
		}
	}
}

func TestCallerCatalogIDNeedsNoDataCatalogPermission(t *testing.T) {
	fake := startFakeAthena(t)
	fake.DeniedActions = []string{"ListDataCatalogs", "GetDataCatalog"}
	if exitCode, stderr := runAthenaQuery(t, "--catalog-id "+athenatest.CallerAccount); exitCode != 0 {
		t.Errorf("exit code %d: %s", exitCode, stderr)
	}
}

func TestAthenaHintsResolveTheError(t *testing.T) {
	for _, test := range []struct {
		flags, deniedAction, hint string
		// correctedFlags follow the hint. The action is allowed again for the second run.
		correctedFlags string
	}{
		{flags: "--sse aws:kms:dsse", hint: "use --sse aws:kms", correctedFlags: "--sse aws:kms"},
		{flags: "--sse aws:kms --workgroup enforced_plain", hint: "--workgroup that enforces SSE_KMS",
			correctedFlags: "--sse aws:kms --workgroup enforced_kms"},
		{flags: "--sse aws:kms --workgroup enforced_plain", hint: "does not override",
			correctedFlags: "--sse aws:kms --workgroup primary"},
		{flags: "--workgroup no_location", hint: "give --results-location",
			correctedFlags: "--workgroup no_location --results-location s3://bucket/directory/"},
		{flags: "--workgroup no_location", hint: "a --workgroup that has one", correctedFlags: "--workgroup primary"},
		{deniedAction: "StartQueryExecution", hint: "allow athena:StartQueryExecution"},
		{flags: "--catalog-id " + sharedCatalogID, deniedAction: "ListDataCatalogs",
			hint: "allow athena:ListDataCatalogs", correctedFlags: "--catalog-id " + sharedCatalogID},
		{flags: "--catalog-id " + sharedCatalogID, deniedAction: "GetDataCatalog", hint: "athena:GetDataCatalog",
			correctedFlags: "--catalog-id " + sharedCatalogID},
	} {
		fake := startFakeAthena(t)
		fake.DeniedActions = []string{test.deniedAction}
		exitCode, stderr := runAthenaQuery(t, test.flags)
		if exitCode == 0 || !strings.Contains(stderr, test.hint) || countAthenaQueries(fake) != 0 {
			t.Errorf("%q: exit code %d, %d queries and %s, expected the hint %q", test.flags, exitCode,
				countAthenaQueries(fake), stderr, test.hint)
		}
		fake.DeniedActions = nil
		exitCode, stderr = runAthenaQuery(t, test.correctedFlags)
		if exitCode != 0 || countAthenaQueries(fake) != 1 {
			t.Errorf("%q: exit code %d, %d queries and %s", test.correctedFlags, exitCode, countAthenaQueries(fake),
				stderr)
		}
	}
}

func TestUnregisteredCatalogIDHintRegistersIt(t *testing.T) {
	const catalogID = "444444444444"
	fake := startFakeAthena(t)
	_, stderr := runAthenaQuery(t, "--catalog-id "+catalogID)
	hintPattern := regexp.MustCompile(
		`create-data-catalog --name (\w+) --type GLUE --parameters catalog-id=(\d+) --region eu-west-1`)
	match := hintPattern.FindStringSubmatch(stderr)
	if match == nil || countAthenaQueries(fake) != 0 {
		t.Fatalf("%d queries and %s", countAthenaQueries(fake), stderr)
	}
	fake.DataCatalogs[match[1]] = match[2]
	exitCode, stderr := runAthenaQuery(t, "--catalog-id "+catalogID)
	if exitCode != 0 || fake.GetExecutions()[0].CatalogID != catalogID {
		t.Errorf("exit code %d, %+v and %s", exitCode, fake.GetExecutions(), stderr)
	}
}

func TestQueryUsageHintsResolveTheError(t *testing.T) {
	for hint, args := range map[string][]string{
		"add --engine athena":   {"query", athenaStatement},
		"put the SQL in quotes": append([]string{"query", "--engine", "athena"}, strings.Fields(athenaStatement)...),
		`did you mean "athena"`: {"query", athenaStatement, "--engine", "athna"},
	} {
		fake := startFakeAthena(t)
		if exitCode, stderr := runAthenaCommand(t, args...); exitCode != 2 || !strings.Contains(stderr, hint) {
			t.Errorf("%q: exit code %d and %s, expected the hint %q", args, exitCode, stderr, hint)
		}
		if exitCode, stderr := runAthenaQuery(t, ""); exitCode != 0 || countAthenaQueries(fake) != 1 {
			t.Errorf("exit code %d and %s", exitCode, stderr)
		}
	}
}

func TestAthenaQueryLengthLimit(t *testing.T) {
	startFakeAthena(t)
	for length, expected := range map[int]int{262144: 0, 262145: 2} {
		statement := "SELECT " + strings.Repeat("1", length-len("SELECT "))
		if exitCode, stderr := runAthenaCommand(t, "query", statement, "--engine", "athena"); exitCode != expected {
			t.Errorf("%d bytes: exit code %d, expected %d: %s", length, exitCode, expected, stderr)
		}
	}
}

func TestEngineURLHintsOmitThePassword(t *testing.T) {
	t.Setenv("S3HIVE_PASSWORD", "")
	for address, hint := range map[string]string{
		"trino://user:secret@127.0.0.1:1/hive": "put it in S3HIVE_PASSWORD",
		"trino://user@127.0.0.1:1":             "trino://[user@]host:port/catalog",
	} {
		exitCode, stderr := runAthenaCommand(t, "query", athenaStatement, "--engine", address)
		if exitCode != 2 || !strings.Contains(stderr, hint) || strings.Contains(stderr, "secret") {
			t.Errorf("exit code %d and %s, expected the hint %q", exitCode, stderr, hint)
		}
	}
}
