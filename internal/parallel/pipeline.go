package parallel

import (
	"context"
	"sync"
)

// Pipeline processes jobs on several goroutines, and consumes them in the order in which they were produced.
// Each worker goroutine owns one WorkerState, which it passes to every call of Process.
type Pipeline[Job, WorkerState any] struct {
	// WorkerCount must be at least 1.
	WorkerCount int
	// QueueSize is the number of jobs that may wait behind the one that is consumed next.
	QueueSize int
	// Produce yields the jobs until yield returns false. Its context, like that of Process, ends when Run returns.
	Produce func(ctx context.Context, yield func(Job) bool)
	// Process is called once for each job, on up to WorkerCount goroutines. It must store any error in the job.
	Process func(context.Context, Job, *WorkerState)
	// Consume is called on the goroutine that called Run.
	Consume func(Job) error
}

// Run produces, processes and consumes all jobs. It stops at the first error of Consume and returns it, or returns
// ctx.Err() if ctx ends. In every case it first waits for all its goroutines to exit.
func (p Pipeline[Job, WorkerState]) Run(ctx context.Context) error {
	type queuedJob struct {
		job  Job
		done chan struct{}
	}
	var goroutines sync.WaitGroup
	defer goroutines.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	sendJob := func(queue chan<- queuedJob, queued queuedJob) bool {
		select {
		case queue <- queued:
			return true
		case <-ctx.Done():
			return false
		}
	}
	workQueue := make(chan queuedJob)
	orderedQueue := make(chan queuedJob, p.QueueSize)
	goroutines.Go(func() {
		defer close(workQueue)
		defer close(orderedQueue)
		p.Produce(ctx, func(job Job) bool {
			queued := queuedJob{job, make(chan struct{})}
			return sendJob(orderedQueue, queued) && sendJob(workQueue, queued)
		})
	})
	for range p.WorkerCount {
		goroutines.Go(func() {
			var state WorkerState
			for queued := range workQueue {
				p.Process(ctx, queued.job, &state)
				close(queued.done)
			}
		})
	}
	for queued := range orderedQueue {
		select {
		case <-queued.done:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := p.Consume(queued.job); err != nil {
			return err
		}
	}
	return ctx.Err()
}
