package staging

import (
	"context"
	"os"
	"sync"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/upload"
)

// A file takes one upload slot and one more for each uploadSlotSize bytes, up to half of all slots.
// So two large files or sixteen small ones are uploaded at once.
const (
	uploadSlotCount = 16
	uploadSlotSize  = 4 << 20
)

// Naming says which keys the files of a conversion get.
type Naming struct {
	// GetDirectory returns the directory for a file, relative to the table's location.
	GetDirectory func(convert.File) (string, error)
	// Extension includes its dot.
	Extension string
}

// StageConversion calls write with a sink that uploads each file in the background, while the next is written.
// It returns the files once all are staged. The context of write ends when an upload fails.
func (s *Stager) StageConversion(
	ctx context.Context,
	naming Naming,
	write func(context.Context, convert.Sink) error,
) ([]*File, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	sink := &uploadSink{stager: s, naming: naming, ctx: ctx, cancel: cancel}
	if err := write(ctx, sink); err != nil {
		cancel(err)
	}
	sink.goroutines.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return sink.listFiles(), nil
}

// uploadSink is the convert.Sink of one conversion.
type uploadSink struct {
	stager *Stager
	naming Naming
	// ctx is cancelled with the first error of an upload or of the conversion.
	ctx        context.Context
	cancel     context.CancelCauseFunc
	goroutines sync.WaitGroup
	uploads    []*fileUpload
}

type fileUpload struct {
	file          *File
	cancel        context.CancelFunc
	uploadedBytes int64
}

// Take starts the upload of file as soon as enough slots are free.
func (s *uploadSink) Take(ctx context.Context, file convert.File) error {
	slotCount := min(1+file.Size/uploadSlotSize, uploadSlotCount/2)
	directory, err := s.naming.GetDirectory(file)
	if err == nil {
		err = s.stager.uploadSlots.Acquire(ctx, slotCount)
	}
	if err != nil {
		_ = os.Remove(file.Path) // Stager.Close removes it otherwise.
		return err
	}
	uploadCtx, cancel := context.WithCancel(s.ctx)
	started := &fileUpload{file: s.stager.AddFile(file, directory, s.naming.Extension), cancel: cancel}
	s.uploads = append(s.uploads, started)
	s.stager.options.AddProgress(0, file.Size)
	s.goroutines.Go(func() {
		defer s.stager.uploadSlots.Release(slotCount)
		defer cancel()
		if err := s.stageFile(uploadCtx, started); err != nil && uploadCtx.Err() == nil {
			s.cancel(err)
		}
	})
	return nil
}

// stageFile moves the temp file into the store or, in a dry run, deletes it.
func (s *uploadSink) stageFile(ctx context.Context, current *fileUpload) error {
	options := s.stager.options
	file := current.file
	if options.DryRun {
		file.Upload = upload.Staged{Key: file.Key, Size: file.Size}
		return os.Remove(file.Path)
	}
	reportProgress := func(uploadedBytes int64) {
		options.AddProgress(uploadedBytes-current.uploadedBytes, 0)
		current.uploadedBytes = uploadedBytes
	}
	stageOptions := upload.StageOptions{Progress: reportProgress, Started: s.stager.TrackUpload(ctx, file)}
	staged, err := options.Store.Stage(ctx, file.Key, file.Path, stageOptions)
	if err != nil {
		return err
	}
	file.Upload = staged
	reportProgress(file.Size)
	return nil
}

// Discard cancels and aborts the uploads of the files taken so far.
func (s *uploadSink) Discard(ctx context.Context) error {
	for _, current := range s.uploads {
		current.cancel()
	}
	s.goroutines.Wait()
	if err := s.stager.abortFiles(ctx, s.listFiles()); err != nil {
		return err
	}
	for _, current := range s.uploads {
		s.stager.options.AddProgress(-current.uploadedBytes, -current.file.Size)
	}
	s.uploads = nil
	return nil
}

func (s *uploadSink) listFiles() []*File {
	files := make([]*File, len(s.uploads))
	for i, current := range s.uploads {
		files[i] = current.file
	}
	return files
}
