package s3hive

import "sync"

// Step is a part of the work that reports its progress.
type Step string

// The steps. A push converts and uploads at the same time.
const (
	Reading    Step = "reading"
	Converting Step = "converting"
	Uploading  Step = "uploading"
)

// Progress says how many bytes of a step are done. Total is 0 while it is unknown, and for
// Uploading it grows with each converted file. Done starts again if the input needs a second pass.
type Progress struct {
	Step        Step
	Done, Total int64
}

// progressReporter passes progress from many goroutines to InputOptions.Progress, one call at a time.
type progressReporter struct {
	report func(Progress) // nil if there is no callback

	mutex  sync.Mutex
	upload Progress
}

func newProgressReporter(opts InputOptions) *progressReporter {
	return &progressReporter{report: opts.Progress, upload: Progress{Step: Uploading}}
}

// newStepCallback returns the function that reports the absolute counts of step, or nil if there is no callback.
func (r *progressReporter) newStepCallback(step Step) func(doneBytes, totalBytes int64) {
	if r.report == nil {
		return nil
	}
	return func(doneBytes, totalBytes int64) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.report(Progress{Step: step, Done: doneBytes, Total: totalBytes})
	}
}

// addUploadProgress adds to the counts of all uploads together, and reports them.
func (r *progressReporter) addUploadProgress(doneBytes, totalBytes int64) {
	if r.report == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.upload.Done += doneBytes
	r.upload.Total += totalBytes
	r.report(r.upload)
}
