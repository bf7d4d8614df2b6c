package cli

import (
	"io"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/s3hive/s3hive"
)

const (
	// barDelay is the time before the first bar appears. It spares a short run the flicker and the cost of a bar.
	barDelay = 200 * time.Millisecond

	// These widths are in terminal columns.
	barWidth        = 40
	stepNameWidth   = len(s3hive.Converting)
	percentageWidth = 5
)

// progressBars draws one progress bar for each step on a terminal.
type progressBars struct {
	terminal  io.Writer
	startTime time.Time
	container *mpb.Progress // nil while no bar is displayed
	barByStep map[s3hive.Step]*mpb.Bar
}

func newProgressBars(terminal io.Writer) *progressBars {
	return &progressBars{terminal: terminal, startTime: time.Now(), barByStep: map[s3hive.Step]*mpb.Bar{}}
}

// updateBar sets the bar of progress.Step, and creates it if necessary. It does nothing until barDelay has elapsed.
// It is not safe for concurrent use.
func (b *progressBars) updateBar(progress s3hive.Progress) {
	if b.container == nil {
		if time.Since(b.startTime) < barDelay {
			return
		}
		b.container = mpb.New(mpb.WithOutput(b.terminal))
	}
	bar := b.barByStep[progress.Step]
	if bar == nil {
		bar = b.addBar(progress.Step)
		b.barByStep[progress.Step] = bar
	}
	bar.SetTotal(progress.Total, false)
	bar.SetCurrent(progress.Done)
}

func (b *progressBars) addBar(step s3hive.Step) *mpb.Bar {
	// mpb starts a frame in the column of the cursor. After an echoed ^C the line would wrap, and not be erased.
	carriageReturn := decor.Name("\r")
	stepName := decor.Name(string(step), decor.WC{W: stepNameWidth, C: decor.DindentRight})
	// A bar that is created with a total of 0 never completes automatically, so its total may grow.
	return b.container.AddBar(0, mpb.BarWidth(barWidth),
		mpb.PrependDecorators(carriageReturn, stepName),
		mpb.AppendDecorators(decor.Percentage(decor.WC{W: percentageWidth}), decor.Any(formatByteProgress)))
}

// formatByteProgress returns the label after a bar, such as "  1.0 MB of 4.0 MB".
func formatByteProgress(statistics decor.Statistics) string {
	return "  " + formatSize(statistics.Current) + " of " + formatSize(statistics.Total)
}

// eraseBars removes all bars, so that the next output starts on an empty line. b may be nil.
func (b *progressBars) eraseBars() {
	if b == nil || b.container == nil {
		return
	}
	for _, bar := range b.barByStep {
		bar.Abort(true)
	}
	b.container.Wait()
	b.container = nil
	clear(b.barByStep)
}

// eraseInterruptEcho clears the current line, on which the terminal has echoed ^C. b may be nil.
func (b *progressBars) eraseInterruptEcho() {
	if b != nil {
		_, _ = io.WriteString(b.terminal, "\r\x1b[K")
	}
}
