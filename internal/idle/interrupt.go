package idle

import "context"

// interruptedTimeoutDivisor shortens the timeout after an interrupt, from 30 s to 10 s by default.
const interruptedTimeoutDivisor = 3

// interruptKey is the context key of an interruptHandler.
type interruptKey struct{}

// interruptHandler holds the arguments of [WithInterrupt].
type interruptHandler struct {
	interruptCtx context.Context
	cancel       context.CancelFunc
}

// WithInterrupt returns a child of ctx for work that continues after interruptCtx is done. From then on, a request that
// uses the child calls cancel when it has been idle for a third of its timeout, so a stalled request is not retried.
func WithInterrupt(ctx, interruptCtx context.Context, cancel context.CancelFunc) context.Context {
	return context.WithValue(ctx, interruptKey{}, interruptHandler{interruptCtx, cancel})
}

// cancelIfInterrupted calls the cancel function that [WithInterrupt] stored in the request's context,
// if there is one and its interruptCtx is done.
func (w *Watchdog) cancelIfInterrupted() {
	handler, ok := w.ctx.Value(interruptKey{}).(interruptHandler)
	if ok && handler.interruptCtx.Err() != nil {
		handler.cancel()
	}
}
