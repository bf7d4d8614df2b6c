package upload

import (
	"errors"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

func TestWindowsPaths(t *testing.T) {
	for _, test := range []struct{ path, expectedURL, expectedDirectory, expectedRoot string }{
		{`C:\data\t`, "file:///C:/data/t", `C:\data\t`, `C:\`},
		{`c:\a b\50%`, "file:///C:/a b/50%", `C:\a b\50%`, `C:\`},
		{`D:\`, "file:///D:/", `D:\`, `D:\`},
		{`\\?\c:\data`, "file:///C:/data", `C:\data`, `C:\`},
		{`\\nas\lake\t`, "file:////nas/lake/t", `\\nas\lake\t`, `\\nas\lake\`},
		{`\\?\UNC\nas\lake\t`, "file:////nas/lake/t", `\\nas\lake\t`, `\\nas\lake\`},
		{`\\nas\lake`, "file:////nas/lake/", `\\nas\lake\`, `\\nas\lake\`},
	} {
		location := windows.newLocation(test.path)
		if actual := location.String(); actual != test.expectedURL {
			t.Errorf("%s: the URL is %s, expected %s", test.path, actual, test.expectedURL)
		}
		if actual := location.Dir(); actual != test.expectedDirectory {
			t.Errorf("%s: the directory is %s, expected %s", test.path, actual, test.expectedDirectory)
		}
		if actual := location.Root().Dir(); actual != test.expectedRoot {
			t.Errorf("%s: the root is %s, expected %s", test.path, actual, test.expectedRoot)
		}
		// Push uses this comparison to reject an overwrite of a root directory.
		isRoot := test.expectedDirectory == test.expectedRoot
		if location.Equal(location.Root()) != isRoot {
			t.Errorf("%s: Equal(Root()) = %v, expected %v", test.path, !isRoot, isRoot)
		}
		parsed, err := windows.parseFileURL(strings.TrimPrefix(test.expectedURL, "file:"))
		if err != nil || parsed != test.expectedDirectory {
			t.Errorf("parseFileURL(%s) = %s, %v, expected %s", test.expectedURL, parsed, err, test.expectedDirectory)
		}
	}
	const expected = `C:\db\t\k=v`
	if actual := windows.newLocation(`C:\`).Join("db", "t/k=v").Dir(); actual != expected {
		t.Errorf("Join returned %s, expected %s", actual, expected)
	}
}

func TestParseFileURL(t *testing.T) {
	for _, test := range []struct {
		platform platform
		url      string
		expected string // "" for a usage error
	}{
		{windows, "file:/C:/t", `C:\t`},
		{windows, "file:///C:", `C:\`},
		{windows, "file://LOCALHOST/C:/t", `C:\t`},
		{windows, "file://nas/lake/t", `\\nas\lake\t`},
		{windows, "file://///nas/lake/t", `\\nas\lake\t`},
		{windows, "file://nas", ""},
		{windows, "file://C:/t", ""},
		{windows, "file://user@nas/lake", ""},
		{macOS, `file:///C:/a\b`, `/C:/a\b`},
		{macOS, "file://nas/lake/t", ""},
	} {
		actual, err := test.platform.parseFileURL(strings.TrimPrefix(test.url, "file:"))
		if actual != test.expected || errors.Is(err, fault.ErrUsage) != (test.expected == "") {
			t.Errorf("%s on %s: returned %q and %v, expected %q", test.url, test.platform, actual, err, test.expected)
		}
	}
}

func TestCaseSensitivityOfLocalPaths(t *testing.T) {
	for _, test := range []struct {
		platform                  platform
		base, other, expectedPath string
		expectedInside            bool
	}{
		{windows, `C:\Data`, `c:\data\Ext\T`, "Ext/T", true},
		{windows, `C:\data`, `D:\data\t`, "", false},
		{windows, `\\NAS\lake`, `\\nas\lake\t`, "t", true},
		{macOS, "/Data", "/data", "", true},
		{macOS, "/STRAẞE", "/straße/t", "t", true},
		{macOS, "/data/t", "/data", "", false},
		{macOS, "/data", "/Data2/t", "", false},
		{"linux", "/Data", "/data", "", false},
	} {
		base := test.platform.newLocation(test.base)
		other := test.platform.newLocation(test.other)
		relativePath, isInside := base.RelativePath(other)
		if relativePath != test.expectedPath || isInside != test.expectedInside {
			t.Errorf("%s relative to %s on %s is %q, %v, expected %q, %v",
				test.other, test.base, test.platform, relativePath, isInside, test.expectedPath, test.expectedInside)
		}
		expectedEqual := test.expectedInside && test.expectedPath == ""
		if base.Equal(other) != expectedEqual {
			t.Errorf("Equal(%s, %s) on %s: expected %v", test.base, test.other, test.platform, expectedEqual)
		}
	}
}
