package browsertest

import (
	"context"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

type screen struct {
	name          string
	width, height int
}

var (
	desktop = screen{"desktop", 1280, 800}
	phone   = screen{"phone", 390, 844}
)

func (s screen) emulate() chromedp.Action[chromedp.Void] {
	return chromedp.EmulateViewport(int64(s.width), int64(s.height))
}

// Narrow makes the window as narrow as a phone, until the next Screenshot.
func (b *Browser) Narrow() {
	b.t.Helper()
	run(b, "resizing", phone.emulate())
}

// Screenshot fails the test if the page is wider than a phone or a desktop. If $ODOO_TEST_SCREENSHOTS
// names a folder, it also saves NAME-phone.png, NAME-desktop.png and NAME-dark.png there.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	for _, s := range []screen{phone, desktop} {
		run(b, "resizing", s.emulate())
		if width := run(b, "measuring",
			chromedp.Evaluate[int](`document.documentElement.scrollWidth`)); width > s.width {
			b.t.Errorf("%s is %d px wide on a %s of %d", name, width, s.name, s.width)
		}
		b.save(name+"-"+s.name, s, "light")
	}
	b.save(name+"-dark", desktop, "dark")
}

func (b *Browser) save(name string, s screen, scheme string) {
	b.t.Helper()
	if screenshotFolder() == "" {
		return
	}
	run(b, "choosing colours", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		return err
	}))
	// In a window as tall as the page, what sticks to the window's edge does not cover the page's middle.
	tall := screen{
		width: s.width, height: run(b, "measuring", chromedp.Evaluate[int](`document.documentElement.scrollHeight`)),
	}
	run(b, "resizing", tall.emulate())
	image := run(b, "taking a screenshot", chromedp.CaptureScreenshot())
	run(b, "resizing", s.emulate())
	b.write(name, image)
}

// ScreenshotOf saves the element that a CSS selector matches as NAME.png, if $ODOO_TEST_SCREENSHOTS names a folder.
func (b *Browser) ScreenshotOf(selector, name string) {
	b.t.Helper()
	if screenshotFolder() != "" {
		b.write(name, run(b, "taking a screenshot", chromedp.Screenshot(b.find(selector, matching(selector)))))
	}
}

func screenshotFolder() string { return os.Getenv("ODOO_TEST_SCREENSHOTS") }

func (b *Browser) write(name string, image []byte) {
	b.t.Helper()
	folder := screenshotFolder()
	err := os.MkdirAll(folder, 0o750)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".png"), image, 0o600)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
