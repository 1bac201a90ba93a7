package browsertest

import (
	"context"
	"io/fs"
	"os"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"odoo-mcpd/internal/testkit/wait"
)

// Download does something that makes the browser save a file with that name, and returns the file's content.
func (b *Browser) Download(name string, start func()) string {
	b.t.Helper()
	folder := b.t.TempDir()
	run(b, "allowing downloads", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, browser.SetDownloadBehavior,
			browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder})
		return err
	}))
	start()
	var content []byte
	// Chromium writes under another name, and may hold the final one with an empty file.
	wait.Until(b.t, name+" is saved", func() bool {
		content, _ = fs.ReadFile(os.DirFS(folder), name) // missing until then
		return len(content) > 0
	})
	return string(content)
}
