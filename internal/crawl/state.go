package crawl

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// stateVersion is part of the state's object key. Increment it when the stored JSON changes, which includes the values
// of valueFlags, or when the same file would get a different profile. That also discards state.Tables.
const stateVersion = 1

// state is the cache that one crawl saves for the next. Without it, a crawl reads every file.
type state struct {
	// Files maps the key of each data file to its profile.
	Files map[string]profileRecord `json:"files"`
	// Tables maps the name of each table that a crawl created to its location.
	Tables map[string]string `json:"tables"`

	objectKey string
}

// profileRecord is the outcome of profiling one version of an object.
type profileRecord struct {
	// Fingerprint identifies that version. See upload.Object.FormatVersion.
	Fingerprint string `json:"of"`
	fileProfile
	// RejectReason, if set, says why no table can read the file correctly. The profile is then empty.
	RejectReason string `json:"fault,omitempty"`
}

// matchesObject reports whether r was computed from this version of object.
func (r profileRecord) matchesObject(object upload.Object) bool {
	return r.Fingerprint == object.FormatVersion()
}

// newState returns an empty state. Each combination of root and sampleRows is stored under its own object key.
func newState(root upload.Location, sampleRows int64) *state {
	hash := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", stateVersion, sampleRows, root.Canonical()))
	return &state{Tables: map[string]string{}, objectKey: fmt.Sprintf("crawl-%x.json", hash[:16])}
}

// loadFrom replaces s with the state that store has, if any. After an error, s is unchanged.
func (s *state) loadFrom(ctx context.Context, store upload.Store) error {
	data, _, err := store.Get(ctx, s.objectKey)
	if errors.Is(err, upload.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	var saved state
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	s.Files = saved.Files
	if saved.Tables != nil {
		s.Tables = saved.Tables
	}
	return nil
}

// saveTo writes s to store unconditionally. Of two concurrent crawls the last write wins; either state is valid.
func (s *state) saveTo(ctx context.Context, store upload.Store) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	_, err = store.Put(ctx, s.objectKey, data, upload.Condition{})
	return err
}

// resolveStateLocation parses directory, and returns a usage error if it is within root. If directory is "", it
// returns the default location in the user's cache directory, or nil if there is none or it is within root.
func resolveStateLocation(directory string, root upload.Location) (*upload.Location, error) {
	isDefault := directory == ""
	if isDefault {
		cacheDirectory, err := os.UserCacheDir()
		if err != nil {
			return nil, nil
		}
		directory = filepath.Join(cacheDirectory, toolName)
	}
	location, err := upload.ParseLocation(directory)
	switch {
	case err != nil:
		return nil, err
	case !root.Contains(location):
		return &location, nil
	case isDefault:
		return nil, nil
	}
	return nil, fault.Usage("--state %s is under the crawled data", location).
		WithHint("give a directory outside %s", root)
}
