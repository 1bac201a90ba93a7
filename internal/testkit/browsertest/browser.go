// Package browsertest drives a real Chromium through pages, as a person does.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// timeout is generous because tests share few cores with Odoo.
const timeout = 90 * time.Second

// Browser is a Chromium with one tab and no cookies. Whatever fails in it ends the test.
type Browser struct {
	t   testing.TB
	tab context.Context
}

// Start runs a Chromium, found on PATH, until the test ends.
func Start(t testing.TB) *Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out what needs Chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.StartTimeout(timeout), chromedp.WindowSize(desktop.width, desktop.height),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stopBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
	})
	// The browser lives as long as the context of its first action, so that one has no deadline.
	if err := chromedp.Do(tab, desktop.emulate()); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Browser{t: t, tab: tab}
}

// NewTab opens another tab, which shares the browser's cookies.
func (b *Browser) NewTab() *Browser {
	b.t.Helper()
	tab, closeTab := chromedp.NewContext(b.tab)
	b.t.Cleanup(closeTab)
	if err := chromedp.Do(tab, desktop.emulate()); err != nil {
		b.t.Fatalf("opening a tab: %v", err)
	}
	return &Browser{t: b.t, tab: tab}
}

// For returns the same tab for a subtest, which is then the one that a failure ends.
func (b *Browser) For(t testing.TB) *Browser { return &Browser{t: t, tab: b.tab} }

func run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, timeout)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// load does something that leads to another page, waits for that page, and returns its status.
func (b *Browser) load(what string, action chromedp.Action[chromedp.Void]) int {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, timeout)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, action)
	if err != nil || response == nil {
		b.t.Fatalf("%s led to no page: %v", what, err)
	}
	return int(response.Status)
}

// Open goes to an address, and returns the status of the page that it ends on.
func (b *Browser) Open(address string) int {
	b.t.Helper()
	return b.load("opening "+address, chromedp.Navigate(address))
}

// Back presses the browser's Back button, and waits for that page.
func (b *Browser) Back() int {
	b.t.Helper()
	return b.load("going back", chromedp.NavigateBack())
}

// Evaluate runs a script in the page, and returns the text that it gives.
func (b *Browser) Evaluate(script string) string {
	b.t.Helper()
	return run(b, "running a script", chromedp.Evaluate[string](script))
}

// URL is the address of the current page.
func (b *Browser) URL() string {
	b.t.Helper()
	return run(b, "reading the address", chromedp.Location())
}

// Text is the visible text of the page.
func (b *Browser) Text() string {
	b.t.Helper()
	return run(b, "reading the page", chromedp.Evaluate[string](`document.body.innerText`))
}

// TextOf is the text of the first element that a CSS selector matches.
func (b *Browser) TextOf(selector string) string {
	b.t.Helper()
	return run(b, "reading "+selector,
		chromedp.Evaluate[string](string(b.find(selector, matching(selector)))+".textContent"))
}

// See ends the test unless the page shows each of the texts.
func (b *Browser) See(texts ...string) {
	b.t.Helper()
	page := b.Text()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			b.t.Fatalf("%s does not show %q:\n%s", b.URL(), text, page)
		}
	}
}

// Fill replaces the value of the input, text area or select with that name.
func (b *Browser) Fill(name, value string) {
	b.t.Helper()
	field := b.find("field "+name, matching(fmt.Sprintf(`[name=%q]:not([type=hidden])`, name)))
	if got := run(b, "filling "+name,
		chromedp.Evaluate[string](fmt.Sprintf(`(f => (f.value = %q, f.value))(%s)`, value, field))); got != value {
		b.t.Fatalf("field %s does not take %q", name, value)
	}
}

// Check ticks or clears the checkbox or radio button with that name and, unless it is empty, that value.
func (b *Browser) Check(name, value string, on bool) {
	b.t.Helper()
	selector := fmt.Sprintf(`input[name=%q]:not([type=hidden], :disabled)`, name)
	if value != "" {
		selector += fmt.Sprintf(`[value=%q]`, value)
	}
	run(b, "ticking "+name,
		chromedp.Evaluate[bool](fmt.Sprintf(`%s.checked = %t`, b.find(selector, matching(selector)), on)))
}

// Click clicks the visible button or link with that text, preferring the page's own to the navigation's
// and a whole text to a part of one. It waits for the next page and returns its status.
func (b *Browser) Click(text string) int {
	b.t.Helper()
	return b.load("clicking "+text, chromedp.Click(b.find("button or link "+text, labelled("button, a", text))))
}

// PressEnter presses the key Enter in the first field with that name.
func (b *Browser) PressEnter(name string) {
	b.t.Helper()
	field := b.find("field "+name, matching(fmt.Sprintf(`input[name=%q]`, name)))
	run(b, "pressing Enter in "+name, chromedp.SendKeys(field, "\r"))
}

// Unfold opens the details or the menu with that text.
func (b *Browser) Unfold(text string) {
	b.t.Helper()
	run(b, "unfolding "+text, chromedp.Click(b.find("summary "+text, labelled("summary, [popovertarget]", text))))
}

// Upload chooses a file for the input with that name.
func (b *Browser) Upload(name, path string) {
	b.t.Helper()
	field := b.find("field "+name, matching(fmt.Sprintf(`input[name=%q]`, name)))
	run(b, "choosing "+path, chromedp.SetUploadFiles(field, []string{path}))
}

// find fails at once if an element is missing: pages run no script, so waiting would not help.
func (b *Browser) find(what, expression string) chromedp.JSPath {
	b.t.Helper()
	if !run(b, "finding "+what, chromedp.Evaluate[bool]("!!"+expression)) {
		b.t.Fatalf("%s has no %s:\n%s", b.URL(), what, b.Text())
	}
	return chromedp.JSPath(expression)
}

func matching(selector string) string { return fmt.Sprintf(`document.querySelector(%q)`, selector) }

func labelled(selector, text string) string {
	return fmt.Sprintf(`((selector, text) => {
		const all = [...document.querySelectorAll("main :is(" + selector + ")"), ...document.querySelectorAll(selector)]
			.filter(e => e.checkVisibility())
		return all.find(e => e.innerText.trim() === text) ?? all.find(e => e.innerText.includes(text))
	})(%q, %q)`, selector, text)
}

// SignIn sends the gateway's sign-in form, which must be on the page.
func (b *Browser) SignIn(login, password string) {
	b.t.Helper()
	b.Fill("login", login)
	b.Fill("password", password)
	b.Click("Sign in")
}
