package signin

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

func TestSignInTellsHowLongWrongCodesLockTheAccount(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy, gt.ConfirmedOdoo)
	user := g.Odoo.NewUser(t)
	user.EnableTOTP(t)
	locks := g.Odoo.Major >= 19
	page := g.Browser(t).SignIn(t, user.Login, user.Password)
	for range 5 {
		page = page.Submit(t, "Sign in", url.Values{"totp": {"000000"}}).
			ExpectError(t, http.StatusUnauthorized, "odoo.wrong_code")
		gt.Same(t, localetest.Says(page.Text(), "odoo.next_code_before_lock"), locks)
	}

	right := url.Values{"totp": {user.TOTPCode()}}
	here := page.Submit(t, "Sign in", right)
	elsewhere := g.Browser(t).SignIn(t, user.Login, user.Password).Submit(t, "Sign in", right)
	if !locks {
		here.ExpectError(t, http.StatusTooManyRequests, "identity.too_many_wrong_codes")
		localetest.Want(t, here.Text(), "fault.wait")
		elsewhere.Expect(t, http.StatusOK, "Connected apps")
		return
	}
	for _, page := range []gt.Page{here, elsewhere} {
		page.ExpectError(t, http.StatusTooManyRequests, "odoo.too_many_codes")
		gt.Same(t, page.Header.Get("Retry-After"), "3600")
	}
}

func TestSignInKeepsTriesForABrowserThatItKnows(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy, gt.ConfirmedOdoo)
	user, colleague := g.Odoo.NewUser(t), g.Odoo.NewUser(t)
	key := user.NewAPIKey(t)
	user.EnableTOTP(t)
	known, stranger := g.SignIn(t, user), g.Browser(t)
	known.Get(t, gt.AppsPath).Submit(t, "Sign out", nil)
	stranger.Header = known.Header
	for _, login := range strings.Fields("a b c d e f g h") {
		stranger.SignIn(t, login, "wrong").ExpectError(t, http.StatusUnauthorized, "odoo.wrong_password")
	}

	const spent = "identity.too_many_wrong_passwords"
	stranger.SignIn(t, user.Login, user.Password).ExpectError(t, http.StatusTooManyRequests, spent)
	known.SignIn(t, colleague.Login, colleague.Password).ExpectError(t, http.StatusTooManyRequests, spent)
	// This is the address's ninth failure, and Odoo's own cooldown begins with the tenth.
	known.SignIn(t, user.Login, "typo").ExpectError(t, http.StatusUnauthorized, "odoo.wrong_password")
	known.SignIn(t, user.Login, user.Password).Expect(t, http.StatusOK, "Two-factor code")
	known.SignIn(t, user.Login, key).Expect(t, http.StatusOK, "Connected apps")
}

func TestSignInSurvivesADoubleTap(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy, gt.ConfirmedOdoo)
	replica := startReplica(t, g, gt.ConfirmedOdoo)
	// doubleTap sends a form to each replica. The browser keeps only what the second answer brings.
	doubleTap := func(t *testing.T, b *gt.Browser, page gt.Page, values url.Values, atOnce bool) gt.Page {
		t.Helper()
		for _, name := range []string{"csrf", "form_id", "next"} {
			values.Set(name, page.Field(name))
		}
		jar, err := cookiejar.New(nil)
		gt.Must(t, err)
		jar.SetCookies(page.URL, b.Jar.Cookies(page.URL))
		abandoned := replica.Browser(t)
		abandoned.Jar = jar
		var first sync.WaitGroup
		defer first.Wait()
		if first.Go(func() { abandoned.Post(t, page.URL.Path, values) }); !atOnce {
			first.Wait()
		}
		return b.Post(t, page.URL.Path, values)
	}
	for name, atOnce := range map[string]bool{"at once": true, "in turn": false} {
		t.Run(name, func(t *testing.T) {
			user, b := g.Odoo.NewUser(t), g.Browser(t)
			user.EnableTOTP(t)
			page := doubleTap(t, b, b.Get(t, gt.KeysPath), url.Values{
				"login": {user.Login}, "password": {user.Password},
			}, atOnce)
			page.Expect(t, http.StatusOK, "Two-factor code")
			doubleTap(t, b, page, url.Values{"totp": {user.TOTPCode()}}, atOnce).Expect(t, http.StatusOK, "Make a key",
				user.Login)
			b.Connect(t, false).ExpectStatus(t, http.StatusOK, user.Login)
		})
	}
}

func TestSignInFromTwoTabsThatOpenedAtOnce(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy, gt.ConfirmedOdoo)
	user, b, unaware := g.Odoo.NewUser(t), g.Browser(t), g.Browser(t)
	user.EnableTOTP(t)
	first, second := b.Get(t, gt.KeysPath), unaware.Get(t, gt.AppsPath)
	b.Jar.SetCookies(second.URL, func() (cookies []*http.Cookie) {
		for _, line := range second.Header.Values("Set-Cookie") {
			cookie, err := http.ParseSetCookie(line)
			gt.Must(t, err)
			cookies = append(cookies, cookie)
		}
		return cookies
	}())
	unaware.Jar = b.Jar

	right := url.Values{"login": {user.Login}, "password": {user.Password}}
	keys := first.Submit(t, "Sign in", right).Submit(t, "Sign in", url.Values{"totp": {user.TOTPCode()}})
	second.Submit(t, "Sign in", right).Expect(t, http.StatusOK, "No app is connected")
	keys.Submit(t, "Make key", url.Values{"name": {"script"}}).Expect(t, http.StatusOK, "only this once")
}

func TestSignInRefusalsLeaveSettingsToTheLog(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	user, customer, group := g.Odoo.NewUser(t), g.Odoo.NewUser(t, "base.group_portal"), g.Odoo.NewGroup(t)
	signedIn := g.SignIn(t, user)
	for name, code := range map[string]locale.Code{
		group: "plain.identity.not_in_group", "odoo_mcpd.never_made": "plain.identity.group_missing",
	} {
		g.Apply(t, "settings: {user_group: "+name+"}")
		for _, page := range []gt.Page{
			signedIn.Get(t, gt.AppsPath), g.Browser(t).SignIn(t, user.Login, user.Password),
		} {
			gt.Lacks(t, page.ExpectError(t, http.StatusForbidden, code, user.Login).Text(), name, "user_group")
		}
		gt.Contains(t, g.Log(t)[0].Detail, name)
	}
	page := g.Browser(t).SignIn(t, customer.Login, customer.Password)
	gt.Lacks(t, page.ExpectError(t, http.StatusForbidden, "plain.identity.portal_user").Text(), "setting")
	gt.Contains(t, g.Log(t)[0].Detail, "the setting portal")
}
