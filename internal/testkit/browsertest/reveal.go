package browsertest

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// AwaitField waits until the field with that name is visible.
// Odoo's login page shows its form only once its script has run.
func (b *Browser) AwaitField(name string) {
	b.t.Helper()
	run(b, "waiting for "+name, chromedp.WaitVisible(chromedp.JSPath(matching(fmt.Sprintf(`[name=%q]`, name)))))
}

// AwaitAnswer waits until the page has had the answer to a request whose address holds that text.
func (b *Browser) AwaitAnswer(text string) {
	b.t.Helper()
	answered := fmt.Sprintf(`performance.getEntriesByType("resource").some(e => e.name.includes(%q))`, text)
	run(b, "waiting for "+text, chromedp.WaitVisible(chromedp.JSPath("("+answered+" ? document.body : null)")))
}
