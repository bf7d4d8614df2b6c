package catalog_test

import (
	"testing"

	"github.com/s3hive/s3hive/catalog"
)

func TestStampKeysAreStable(t *testing.T) {
	if catalog.StampKey != "s3hive.commit" || catalog.PartitionStampKey != "s3hive.partitions" {
		t.Errorf("the stored keys are %q and %q", catalog.StampKey, catalog.PartitionStampKey)
	}
}

func TestParseStamp(t *testing.T) {
	for text, expected := range map[string]catalog.Stamp{
		"12@abc":                  {Ledger: "abc", Commit: 12},
		"1@a@b":                   {Ledger: "a@b", Commit: 1},
		"":                        {},
		"12":                      {},
		"@abc":                    {},
		"x@abc":                   {},
		"9223372036854775808@abc": {},
	} {
		if actual := catalog.ParseStamp(text); actual != expected {
			t.Errorf("ParseStamp(%q) = %#v, expected %#v", text, actual, expected)
		}
	}
}

func FuzzStampRoundTrip(f *testing.F) {
	f.Add("abc", int64(12))
	f.Add("@", int64(-1))
	f.Add("", int64(0))
	f.Fuzz(func(t *testing.T, ledger string, commit int64) {
		expected := catalog.Stamp{Ledger: ledger, Commit: commit}
		if actual := catalog.ParseStamp(expected.String()); actual != expected {
			t.Errorf("ParseStamp(%q) = %#v, expected %#v", expected.String(), actual, expected)
		}
	})
}

func TestStampCovers(t *testing.T) {
	for _, c := range []struct {
		stamp, other string
		expected     bool
	}{
		{"2@a", "2@a", true},
		{"3@a", "2@a", true},
		{"1@a", "2@a", false},
		{"3@b", "2@a", false},
		{"", "", false},
		{"1@", "", false},
		{"", "1@a", false},
	} {
		if actual := catalog.ParseStamp(c.stamp).Covers(catalog.ParseStamp(c.other)); actual != c.expected {
			t.Errorf("%q.Covers(%q) = %t, expected %t", c.stamp, c.other, actual, c.expected)
		}
	}
}
