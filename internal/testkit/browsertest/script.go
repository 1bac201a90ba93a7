package browsertest

import (
	"github.com/chromedp/chromedp"
)

// These are for a page that runs scripts.

// Await runs a script that gives a promise, and returns the text that it settles with.
func (b *Browser) Await(script string) string {
	b.t.Helper()
	return run(b, "awaiting a script", chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
}

// ClickAt clicks a point of the window, whichever frame is there.
func (b *Browser) ClickAt(x, y float64) {
	b.t.Helper()
	run(b, "clicking", chromedp.MouseClickXY(x, y))
}
