package crawl

import (
	"context"
	"errors"
	"path"

	"golang.org/x/sync/errgroup"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// A Parquet footer costs little more than a round trip, whereas a text file needs CPU time and buffers.
const (
	maxConcurrentFiles     = 64
	maxConcurrentTextFiles = 16
)

// profileFiles sets the profileRecord of each of files, from cache if the object is unchanged and otherwise by reading
// it, and returns the number of files that needed reading. It replaces cache.Files with the valid records of files,
// even if it fails.
func profileFiles(
	ctx context.Context, files []*dataFile, cache *state, newSource func(upload.Object) convert.Source, sampleRows int64,
) (int, error) {
	queue := make(chan *dataFile, len(files))
	for _, file := range files {
		if record := cache.Files[file.Key]; record.matchesObject(file.Object) {
			file.profileRecord = record
		} else {
			queue <- file
		}
	}
	close(queue)
	readCount := len(queue)

	group, groupCtx := errgroup.WithContext(ctx)
	textSemaphore := make(chan struct{}, maxConcurrentTextFiles)
	readFile := func(file *dataFile) error {
		if !hasParquetExtension(file.Key) {
			textSemaphore <- struct{}{}
			defer func() { <-textSemaphore }()
		}
		return file.readProfile(groupCtx, newSource(file.Object), sampleRows)
	}
	// The workers are reused: a goroutine per file would spend a fifth of its time growing its stack for the AWS SDK.
	for range min(readCount, maxConcurrentFiles) {
		group.Go(func() error {
			for file := range queue {
				if err := readFile(file); err != nil {
					return err
				}
				if err := groupCtx.Err(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()

	cache.Files = make(map[string]profileRecord, len(files))
	for _, file := range files {
		if file.matchesObject(file.Object) {
			cache.Files[file.Key] = file.profileRecord
		}
	}
	return readCount, err
}

// readProfile profiles source and stores the outcome in f.profileRecord.
// Bad data is not returned as an error, but recorded as the file's RejectReason.
func (f *dataFile) readProfile(ctx context.Context, source convert.Source, sampleRows int64) error {
	profile, err := profileSource(ctx, source, sampleRows)
	if err == nil {
		f.profileRecord = profileRecord{Fingerprint: f.FormatVersion(), fileProfile: profile}
		return nil
	}
	dataErr, ok := errors.AsType[*fault.Error](err)
	if !ok || !errors.Is(err, fault.ErrBadData) {
		return err
	}
	f.profileRecord = profileRecord{RejectReason: fault.FormatLocation(path.Clean(f.Key), dataErr.Line) + dataErr.Err.Error()}
	// An object that changed during the read gets no fingerprint, so that the next crawl reads it again.
	if !errors.Is(err, upload.ErrChanged) {
		f.Fingerprint = f.FormatVersion()
	}
	return nil
}
