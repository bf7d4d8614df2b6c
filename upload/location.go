package upload

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/lazy"
)

// Location identifies a directory or a file, in S3 or in the local file system. [ParseLocation] creates one.
type Location struct {
	scheme   string   // s3, s3a, s3n or file
	bucket   string   // empty for a local path
	path     string   // absolute, clean and slash-separated
	platform platform // empty for S3
}

const (
	fileScheme   = "file"
	locationHint = "give s3://bucket/directory or a local directory"
)

var (
	// schemePattern requires at least two characters, so that C:/data is parsed as a path.
	schemePattern = lazy.Regexp(`^([A-Za-z][A-Za-z0-9+.-]+):/`)
	// bucketPattern accepts more than the current naming rules of S3, for legacy buckets and other servers.
	bucketPattern = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
)

// ParseLocation parses an s3://, s3a://, s3n:// or file:// URL, or a local path.
// Like Hive and the AWS CLI, it does not percent-decode text. Invalid text is a usage error,
// whose message never includes a URL that may contain a password.
func ParseLocation(text string) (Location, error) {
	if text == "" {
		return Location{}, fault.Usage("the location is empty").WithHint(locationHint)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return Location{}, fault.Usage("the location contains a control character or invalid UTF-8").
			WithHint(locationHint)
	}
	match := schemePattern().FindStringSubmatch(text)
	if match == nil {
		return NewLocalLocation(text)
	}
	scheme := strings.ToLower(match[1])
	afterScheme := text[len(match[1])+len(":"):]
	switch scheme {
	case "s3", "s3a", "s3n":
		return parseS3Location(scheme, afterScheme)
	case fileScheme:
		nativePath, err := currentPlatform.parseFileURL(afterScheme)
		if err != nil {
			return Location{}, err
		}
		return NewLocalLocation(nativePath)
	}
	return Location{}, fault.Usage("unknown scheme %q in the location", scheme).WithHint(locationHint)
}

// parseS3Location parses afterScheme, the "//bucket/prefix" part of an S3 URL, and drops trailing slashes.
// It returns a usage error for an invalid bucket name, and for a prefix that is not a clean path.
func parseS3Location(scheme, afterScheme string) (Location, error) {
	bucket, prefix, _ := strings.Cut(strings.TrimPrefix(afterScheme, "//"), "/")
	urlPath := "/" + strings.TrimRight(prefix, "/")
	isValidBucket := bucketPattern().MatchString(bucket)
	switch {
	case bucket == "":
		return Location{}, fault.Usage("the location names no bucket").WithHint("write %s://bucket/directory", scheme)
	case !isValidBucket && strings.Contains(afterScheme, "@"):
		return Location{}, fault.Usage("the location contains a user or a password").
			WithHint("write %s://bucket/directory, and give credentials with --profile or the AWS_* variables", scheme)
	case !isValidBucket:
		return Location{}, fault.Usage("%s is not a bucket name", fault.Quote(bucket)).
			WithHint("write %s://bucket/directory; a server's address goes in --endpoint-url", scheme)
	case path.Clean(urlPath) != urlPath:
		return Location{}, fault.Usage("the location's path %s has an empty, . or .. segment", fault.Quote(urlPath)).
			WithHint("remove that segment: engines cannot read such keys")
	}
	return Location{scheme: scheme, bucket: bucket, path: urlPath}, nil
}

// String returns the URL, with the scheme that was parsed. It is not percent-encoded,
// and it ends in a slash only for the root of a bucket or file system.
func (l Location) String() string { return l.scheme + "://" + l.bucket + l.path }

// Canonical returns the same URL as String, but with the schemes s3a and s3n replaced by s3.
func (l Location) Canonical() string {
	if !l.IsLocal() {
		l.scheme = "s3"
	}
	return l.String()
}

// Root returns the root of the bucket or file system that contains l. On Windows, that is a drive or a share.
func (l Location) Root() Location {
	l.path = l.platform.getVolume(l.path) + "/"
	return l
}

// RelativePath returns the slash-separated path of other relative to l, which is "" if they are equal.
// If l does not contain other, it returns "" and false.
func (l Location) RelativePath(other Location) (relativePath string, ok bool) {
	basePath := l.getPathWithSlash()
	otherPath := other.getPathWithSlash()
	// The upper and lower case of a letter may differ in byte length, so skip segments instead of bytes.
	relativePath = otherPath
	for range strings.Count(basePath, "/") {
		_, relativePath, _ = strings.Cut(relativePath, "/")
	}
	otherBasePath := strings.TrimSuffix(otherPath, relativePath)
	if l.bucket != other.bucket || !l.platform.isSamePath(basePath, otherBasePath) {
		return "", false
	}
	return strings.TrimSuffix(relativePath, "/"), true
}

// IsLocal reports whether the location is in the local file system.
func (l Location) IsLocal() bool { return l.scheme == fileScheme }

// Dir returns the absolute path of a local location, in the syntax of the operating system.
func (l Location) Dir() string { return l.platform.toNativePath(l.path) }

// Bucket returns the bucket of an S3 location, or "" for a local one.
func (l Location) Bucket() string { return l.bucket }

// Prefix returns the prefix of every key under an S3 location: "a/b/" for s3://bucket/a/b, and "" for a whole bucket.
func (l Location) Prefix() string { return l.getPathWithSlash()[1:] }

// Join appends the slash-separated elements to the path of l. The result is always inside l, even if
// elements contain "..".
func (l Location) Join(elements ...string) Location {
	suffix := path.Clean("/" + path.Join(elements...))
	if suffix != "/" {
		l.path = l.getPathWithSlash() + suffix[1:]
	}
	return l
}

// Equal reports whether two locations have the same bucket and path. The schemes s3, s3a and s3n are equivalent.
// On Windows and macOS, Equal and Contains compare local paths case-insensitively.
func (l Location) Equal(other Location) bool {
	return l.bucket == other.bucket && l.platform.isSamePath(l.path, other.path)
}

// Contains reports whether other equals l or is a descendant of l. It does not follow symbolic links.
func (l Location) Contains(other Location) bool {
	_, ok := l.RelativePath(other)
	return ok
}

// getPathWithSlash returns the URL path of l with exactly one trailing slash.
func (l Location) getPathWithSlash() string { return strings.TrimSuffix(l.path, "/") + "/" }
