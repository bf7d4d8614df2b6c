package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"s3hive": main}) }

// offlineEnvironment isolates a command from the user's AWS settings, and points it at a closed loopback port.
var offlineEnvironment = []string{
	"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=testsecret",
	"AWS_ENDPOINT_URL=http://127.0.0.1:1", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, offlineEnvironment...)
			testdata, err := filepath.Abs("../../testdata")
			env.Setenv("TESTDATA", testdata)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": assertExitCode},
	})
}

// assertExitCode implements the script command "exits CODE PROGRAM ARGS...", which runs PROGRAM and expects CODE.
func assertExitCode(ts *testscript.TestScript, _ bool, args []string) {
	exitCode := 0
	err := ts.Exec(args[1], args[2:]...)
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok {
		exitCode = exitErr.ExitCode()
	}
	if strconv.Itoa(exitCode) != args[0] {
		ts.Fatalf("exit code %d, expected %s", exitCode, args[0])
	}
}
