package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func TestOnlyFlagNamesAreMatched(t *testing.T) {
	const noLocation = "push needs --location"
	t.Chdir(t.TempDir())
	t.Setenv("S3HIVE_LOCATION", "ignored") // push does not read this variable
	t.Setenv("S3HIVE_SCHEDULE", "ignored")
	if err := os.WriteFile("a.csv", []byte("id,location\n1,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, expected := range map[string]string{
		"--table schedule --location t1":                  "",
		"--table t --comment=--schedule --location=t2":    "",
		"--table t --warehouse w --output json":           "",
		"--table t --partition-by location":               noLocation,
		"--table register":                                noLocation,
		"--table t --warehouse=":                          noLocation,
		"--table t --location t3 -schedule @daily":        "without --schedule",
		"--table t --partition-by location --location t4": "",
	} {
		_, err := handler{log: io.Discard}.handleEvent(t.Context(), event{Args: strings.Fields("push a.csv " + flags)})
		if (err == nil) != (expected == "") || !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%s: got %v, expected %q", flags, err, expected)
		}
	}
	t.Setenv("S3HIVE_WAREHOUSE", "w2")
	if _, err := (handler{log: io.Discard}).handleEvent(t.Context(),
		event{Args: strings.Fields("push a.csv --table t")}); err != nil {
		t.Errorf("with S3HIVE_WAREHOUSE: %v", err)
	}
}
