package browsertest

import (
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tabStops are what a keyboard must reach. Of a set of radio buttons, Tab stops at one.
const tabStops = `[...document.querySelectorAll("a[href], button, summary, select, textarea, input:not([type=radio])")]
	.filter(e => !e.disabled && !e.ariaHidden && e.checkVisibility())`

// focusFault notes that the focused element was reached, and says what would keep a person from using it.
const focusFault = `(e => {
	if (e === document.body || !e.matches("a, button, summary, select, textarea, input")) return ""
	window.reached.add(e)
	const name = e.ariaLabel || [...e.labels ?? []].map(l => l.textContent).join("").trim() ||
		e.textContent.trim() || e.querySelector("[alt]")?.alt
	const box = e.getClientRects()[0], y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2
	const top = document.elementFromPoint(box.left + Math.min(box.width / 2, 10), y)
	const bar = top?.closest(".sticky, .in-reach, .topbar, thead")
	const fault = !name ? "has no name" : !top || bar && !bar.contains(e) ? "is covered"
		: getComputedStyle(e).outlineStyle === "none" && !e.type?.startsWith("date") ? "shows no focus" : ""
	return fault && e.outerHTML.slice(0, 150) + " " + fault
})(document.activeElement)`

// TabThrough goes through the page with Tab, and back with Shift+Tab. It fails the test for
// a control that is never reached, has no name, shows no focus, or is covered when it has it.
func (b *Browser) TabThrough() {
	b.t.Helper()
	count := run(b, "counting controls", chromedp.Evaluate[int](`(window.reached = new Set(), `+tabStops+`.length)`))
	// A date has a stop for each of its parts.
	const spare = 30
	presses := 0
	for ; presses < count+spare &&
		run(b, "counting", chromedp.Evaluate[bool](tabStops+`.some(e => !reached.has(e))`)); presses++ {
		b.tabOnce()
	}
	for _, missed := range run(b, "listing controls",
		chromedp.Evaluate[[]string](tabStops+`.filter(e => !reached.has(e)).map(e => e.outerHTML.slice(0, 150))`)) {
		b.t.Errorf("%s: Tab never reaches %s", b.URL(), missed)
	}
	for range presses - 1 {
		b.tabOnce(chromedp.KeyModifiers(kb.ModifierShift))
	}
}

func (b *Browser) tabOnce(options ...chromedp.KeyOption) {
	b.t.Helper()
	run(b, "pressing Tab", chromedp.KeyEvent(kb.Tab, options...))
	if fault := run(b, "looking at the focus", chromedp.Evaluate[string](focusFault)); fault != "" {
		b.t.Errorf("%s: %s", b.URL(), fault)
	}
}

// Type presses the keys of a text, in which \t is Tab and \r is Enter.
func (b *Browser) Type(keys string) {
	b.t.Helper()
	run(b, "typing", chromedp.KeyEvent(keys))
}

// Enter presses Enter, waits for the next page and returns its status.
func (b *Browser) Enter() int {
	b.t.Helper()
	return b.load("pressing Enter", chromedp.KeyEvent(kb.Enter))
}

// TabTo presses Tab until the focus is on what a CSS selector matches.
func (b *Browser) TabTo(selector string) {
	b.t.Helper()
	const most = 200
	for range most {
		if run(b, "looking at the focus", chromedp.Evaluate[bool]("document.activeElement === "+matching(selector))) {
			return
		}
		b.Type(kb.Tab)
	}
	b.t.Fatalf("%s: Tab does not reach %s", b.URL(), selector)
}
