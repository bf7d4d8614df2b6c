package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func newCreatedEvent(t *testing.T, key string) event {
	t.Helper()
	return parseEvent(t, formatS3Event("ObjectCreated:Put", url.QueryEscape(key)))
}

func TestSkippedKeysAreReported(t *testing.T) {
	for _, test := range []struct{ prefix, key, reason string }{
		{"", "orders/_SUCCESS", `its file name "_SUCCESS" starts with _ or .`},
		{"", "orders/.a.csv.crc", `its file name ".a.csv.crc" starts with _ or .`},
		{"", "orders/2025/", "it is a directory marker"},
		{"", "orders_$folder$", "it is a directory marker"},
		{"", "_landing/_temporary/0/part-0.csv", `its directory "_temporary/" starts with _ or .`},
		{"_landing/", "_landing/_old/a.csv", `its directory "_old/" starts with _ or .`},
		{"/", "_landing/a.csv", `its directory "_landing/" starts with _ or .`},
	} {
		var log strings.Builder
		h := handler{configuredArgs: "push --table t", sourcePrefix: test.prefix, log: &log}
		resp, err := h.handleEvent(t.Context(), newCreatedEvent(t, test.key))
		actual, _ := json.Marshal(resp)
		expected := fmt.Sprintf(`{"results":[],"skipped":[{"source":"s3://raw/%s","reason":%q}]}`, test.key,
			test.reason)
		if err != nil || string(actual) != expected || !strings.Contains(log.String(), test.reason) {
			t.Errorf("%s: got %s, %v and the log %q, expected %s", test.key, actual, err, &log, expected)
		}
	}
}

func TestHiddenDirectoryAboveTheDataIsPushed(t *testing.T) {
	for key, prefix := range map[string]string{"_landing/orders/a.csv": "_landing/orders/", ".in/a.csv": ".in",
		"orders/_k=v/a.csv": ""} {
		h := handler{configuredArgs: "push", sourcePrefix: prefix, log: io.Discard}
		commands, skipped, err := h.buildCommands(newCreatedEvent(t, key))
		if actual := fmt.Sprint(commands); err != nil || len(skipped) > 0 || actual != "[[push s3://raw/"+key+"]]" {
			t.Errorf("%s: got %s, %v and %v", key, actual, skipped, err)
		}
	}
}

func TestAmbiguousKeyHintResolvesTheError(t *testing.T) {
	for _, key := range []string{"_landing/a.csv", "team/_in/.eu/2025/a.csv"} {
		h := handler{configuredArgs: "push", log: io.Discard}
		_, err := h.handleEvent(t.Context(), newCreatedEvent(t, key))
		hintPattern := regexp.MustCompile(
			`set S3HIVE_SOURCE_PREFIX=(\S+) to push such keys, or S3HIVE_SOURCE_PREFIX=(\S+) to skip`)
		match := hintPattern.FindStringSubmatch(fmt.Sprint(err))
		if match == nil {
			t.Fatalf("%s: got %v", key, err)
		}
		for prefix, pushCount := range map[string]int{match[1]: 1, match[2]: 0} {
			h.sourcePrefix = prefix
			commands, skipped, err := h.buildCommands(newCreatedEvent(t, key))
			if err != nil || len(commands) != pushCount || len(skipped) != 1-pushCount {
				t.Errorf("%s under %s: got %v, %v and %v", key, prefix, commands, skipped, err)
			}
		}
	}
}

func TestCrawlRunsForAmbiguousKey(t *testing.T) {
	h := handler{configuredArgs: "crawl s3://raw/_landing", log: io.Discard}
	commands, _, err := h.buildCommands(newCreatedEvent(t, "_landing/a.csv"))
	if err != nil || len(commands) != 1 {
		t.Errorf("got %v and %v", commands, err)
	}
}
