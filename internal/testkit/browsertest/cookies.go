package browsertest

import (
	"context"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// Cookie is the value of a cookie that the browser would send to an address, or "".
func (b *Browser) Cookie(address, name string) (value string) {
	b.t.Helper()
	run(b, "reading cookies", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		found, err := chromedp.Call(ctx, network.GetCookies, network.GetCookiesParams{URLs: []string{address}})
		for _, cookie := range found.Cookies {
			if cookie.Name == name {
				value = cookie.Value
			}
		}
		return err
	}))
	return value
}

// SetCookie sets a cookie for the host of an address, and for a path on it.
func (b *Browser) SetCookie(address, path, name, value string) {
	b.t.Helper()
	run(b, "setting a cookie", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, network.SetCookie,
			network.SetCookieParams{Name: name, Value: value, URL: address, Path: path})
		return err
	}))
}
