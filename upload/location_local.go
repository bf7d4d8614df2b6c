package upload

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/lazy"
)

// platform is a GOOS value. It selects the path rules at run time instead of with build tags,
// so that the rules of every operating system can be tested on any of them.
type platform string

const (
	currentPlatform          = platform(runtime.GOOS)
	windows         platform = "windows"
	macOS           platform = "darwin"
)

var (
	drivePattern = lazy.Regexp(`^/[A-Za-z]:(/|$)`)
	sharePattern = lazy.Regexp(`^//[^/]+/[^/]+`)
)

// NewLocalLocation returns the location of a local path, which may be relative to the working directory.
// Unlike [ParseLocation], it never interprets nativePath as a URL.
func NewLocalLocation(nativePath string) (Location, error) {
	absolutePath, err := filepath.Abs(nativePath)
	if err != nil {
		return Location{}, fmt.Errorf("resolve the path %s: %w", fault.Quote(nativePath), err)
	}
	return currentPlatform.newLocation(absolutePath), nil
}

// newLocation returns the file:// location of nativePath, which must be clean and absolute.
func (p platform) newLocation(nativePath string) Location {
	urlPath := nativePath
	if p == windows {
		urlPath = normalizeWindowsPath(nativePath)
	}
	return Location{scheme: fileScheme, path: urlPath, platform: p}
}

// normalizeWindowsPath converts a clean, absolute Windows path to a URL path of the form /C:/a or //server/share/a.
// Only the root of a volume ends in a slash. The \\?\ prefix of a long path is removed, because package os adds it.
func normalizeWindowsPath(nativePath string) string {
	urlPath := strings.ReplaceAll(nativePath, `\`, "/")
	if sharePath, ok := strings.CutPrefix(urlPath, "//?/UNC/"); ok {
		urlPath = "//" + sharePath
	} else if drivePath, ok := strings.CutPrefix(urlPath, "//?"); ok && drivePattern().MatchString(drivePath) {
		urlPath = drivePath[1:]
	}
	if urlPath[0] != '/' {
		driveLetter := strings.ToUpper(urlPath[:1])
		urlPath = "/" + driveLetter + urlPath[1:]
	}
	if urlPath == windows.getVolume(urlPath) {
		urlPath += "/"
	}
	return urlPath
}

// parseFileURL returns the native path of a file URL, given afterScheme, the text after "file:".
// It accepts file:///a, file://localhost/a and Hadoop's file:/a, and on Windows also file:///C:/a,
// file://server/share/a and file:////server/share/a. Any other host is a usage error.
func (p platform) parseFileURL(afterScheme string) (string, error) {
	urlPath := afterScheme
	if hostAndPath, ok := strings.CutPrefix(afterScheme, "//"); ok {
		host, pathOnHost, hasPath := strings.Cut(hostAndPath, "/")
		isLocalHost := hasPath && (host == "" || strings.EqualFold(host, "localhost"))
		isShare := p == windows && pathOnHost != "" && !strings.ContainsAny(host, ":@")
		switch {
		case isLocalHost:
			urlPath = "/" + pathOnHost
		case !isShare:
			return "", fault.Usage("a file URL takes an absolute path and no host").
				WithHint("write file:///directory, with three slashes, or just the path")
		}
	}
	// Browsers write a share as file://///server/share.
	if strings.HasPrefix(urlPath, "///") {
		urlPath = urlPath[1:]
	}
	return p.toNativePath(urlPath), nil
}

// getVolume returns the "/C:" or "//server/share" at the start of urlPath.
// It returns "" if there is none, or if p is not Windows.
func (p platform) getVolume(urlPath string) string {
	switch {
	case p != windows:
		return ""
	case drivePattern().MatchString(urlPath):
		return urlPath[:len("/C:")]
	}
	return sharePattern().FindString(urlPath)
}

// toNativePath converts the path of a file URL to the syntax of p: /C:/a becomes C:\a on Windows.
// On other platforms it returns urlPath unchanged.
func (p platform) toNativePath(urlPath string) string {
	if p != windows {
		return urlPath
	}
	// Without a separator, C: would mean the working directory of that drive.
	if urlPath == p.getVolume(urlPath) {
		urlPath += "/"
	}
	if drivePattern().MatchString(urlPath) {
		urlPath = urlPath[1:]
	}
	return strings.ReplaceAll(urlPath, "/", `\`)
}

// isSamePath compares two paths as the default file system of p does: case-insensitively on Windows and macOS.
// A path in another letter case therefore cannot bypass a check for overlapping locations.
func (p platform) isSamePath(a, b string) bool {
	if p == windows || p == macOS {
		return strings.EqualFold(a, b)
	}
	return a == b
}
