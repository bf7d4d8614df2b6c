// Package staging uploads the data files of one run so that no reader sees them, and aborts those that no commit uses.
// Start at [New]. [Stager.StageConversion] uploads files while they are written, and [Stager.Release] ends the run.
//
// A run that is killed cannot abort its uploads, so it records them in an [Intent], for a later run to abort.
package staging

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/upload"
)

// RunTimeLayout is the layout of the UTC time with which a run ID starts.
const RunTimeLayout = "20060102T150405Z"

// NewRunID returns the current time and a random part. It starts the name of each data file, so that no name is reused.
func NewRunID() string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return fmt.Sprintf("%s-%x", time.Now().UTC().Format(RunTimeLayout), random)
}

// Options configure a Stager.
type Options struct {
	Store upload.Store
	RunID string
	// TempDir is the parent of the run's temp directory. If it is "", the store or the system chooses one.
	TempDir string
	// DryRun deletes each file instead of uploading it.
	DryRun bool
	// AddProgress, if set, is told by how many bytes the uploaded and the total size change, from any goroutine.
	AddProgress func(uploadedBytes, totalBytes int64)
}

// Stager stages the data files of one run. Its methods are called from one goroutine at a time, except TrackUpload.
type Stager struct {
	options Options
	tempDir string
	journal *Journal // nil if the run records no intent
	// uploadSlots bounds the uploads in progress, and so the size of the temp directory.
	uploadSlots *semaphore.Weighted
	// files are all that the run has added. A file's index is part of its key, because a key is staged only once.
	files []*File
}

// File is a data file of a run. It belongs to the goroutine of its upload until that ends.
type File struct {
	convert.File
	Key string
	// Upload has no ID until the store holds something to abort.
	Upload upload.Staged
}

// New creates the run's temp directory, which Close removes.
func New(options Options) (*Stager, error) {
	tempDir, err := createStagingTempDir(options)
	if err != nil {
		return nil, err
	}
	if options.AddProgress == nil {
		options.AddProgress = func(_, _ int64) {}
	}
	return &Stager{options: options, tempDir: tempDir, uploadSlots: semaphore.NewWeighted(uploadSlotCount)}, nil
}

// GetTempDir returns the directory for the run's data files and spooled streams.
func (s *Stager) GetTempDir() string { return s.tempDir }

// Close removes the temp directory. It aborts no upload.
func (s *Stager) Close() { _ = os.RemoveAll(s.tempDir) }

// SetJournal makes the stager record each later upload in journal.
func (s *Stager) SetJournal(journal *Journal) { s.journal = journal }

// AddFile gives file a new key in directory. The caller stages it, with TrackUpload, and sets its Upload.
func (s *Stager) AddFile(file convert.File, directory, extension string) *File {
	name := fmt.Sprintf("%s-%05d%s", s.options.RunID, len(s.files), extension)
	added := &File{File: file, Key: path.Join(directory, name)}
	s.files = append(s.files, added)
	return added
}

// TrackUpload returns the upload.StageOptions.Started callback that records the upload of file. A failed Stage aborts
// its own upload, but Release aborts it again, to learn whether that succeeded.
func (s *Stager) TrackUpload(ctx context.Context, file *File) func(upload.Staged) error {
	return func(started upload.Staged) error {
		file.Upload = started
		if s.journal == nil {
			return nil
		}
		// A cancelled write could still create the intent after it was deleted.
		ctx, cancel := upload.WithGracePeriod(ctx)
		defer cancel()
		return s.journal.addUpload(ctx, started)
	}
}

// Release aborts every upload of the run except those with committedKeys, even if ctx has ended.
func (s *Stager) Release(ctx context.Context, committedKeys []string) error {
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	isCommitted := make(map[string]bool, len(committedKeys))
	for _, key := range committedKeys {
		isCommitted[key] = true
	}
	var unused []*File
	for _, file := range s.files {
		if !isCommitted[file.Key] {
			unused = append(unused, file)
		}
	}
	return s.abortFiles(ctx, unused)
}

// abortFiles aborts the uploads of those files that have one, and clears their Upload.
func (s *Stager) abortFiles(ctx context.Context, files []*File) error {
	var uploads []upload.Staged
	for _, file := range files {
		if file.Upload.ID != "" {
			uploads = append(uploads, file.Upload)
		}
	}
	if err := AbortUploads(ctx, s.options.Store, uploads); err != nil {
		return err
	}
	for _, file := range files {
		file.Upload = upload.Staged{}
	}
	return nil
}
