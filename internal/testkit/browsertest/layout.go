package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"odoo-mcpd/internal/testkit/wait"
)

// onScreen reports whether an element with just some text lies whole within the window, and is not covered.
const onScreen = `(text => [...document.querySelectorAll("main *")].some(e => {
	if (e.innerText?.trim() !== text || !e.checkVisibility()) return false
	const box = e.getBoundingClientRect(), middle = (box.left + box.right) / 2
	return box.left >= 0 && box.right <= innerWidth &&
		[box.top + 1, box.bottom - 1].every(y => e.contains(document.elementFromPoint(middle, y)))
}))(%q)`

// IsOnScreen reports whether a person sees, without scrolling, an element whose whole text that is.
func (b *Browser) IsOnScreen(text string) bool {
	b.t.Helper()
	return run(b, "looking for "+text, chromedp.Evaluate[bool](fmt.Sprintf(onScreen, text)))
}

// SeeOnScreen fails the test unless each of the texts IsOnScreen.
func (b *Browser) SeeOnScreen(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if !b.IsOnScreen(text) {
			b.t.Errorf("%s does not have %q on the screen:\n%s", b.URL(), text, b.Text())
		}
	}
}

// Named lists the names that a screen reader gets for the elements of a role, such as "columnheader".
func (b *Browser) Named(role string) (names []string) {
	b.t.Helper()
	run(b, "reading the accessibility tree", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		tree, err := chromedp.Call(ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
		for _, node := range tree.Nodes {
			if !node.Ignored && textOf(node.Role) == role {
				names = append(names, textOf(node.Name))
			}
		}
		return err
	}))
	return names
}

func textOf(value *accessibility.Value) (text string) {
	if value != nil {
		_ = json.Unmarshal(value.Value, &text) // any other value is no text
	}
	return text
}

// DisableScripts keeps pages from running any script. The test's own still run.
func (b *Browser) DisableScripts() {
	b.t.Helper()
	run(b, "disabling scripts", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled,
			emulation.SetScriptExecutionDisabledParams{Value: true})
		return err
	}))
}

// AwaitText waits until a page that reloads itself shows a text.
func (b *Browser) AwaitText(text string) {
	b.t.Helper()
	wait.Until(b.t, "the page shows "+text, func() bool {
		ctx, cancel := context.WithTimeout(b.tab, timeout)
		defer cancel()
		page, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`document.body.innerText`)) // fails during a reload
		return strings.Contains(page, text)
	})
}
