package signin

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

// askForOdoosPage goes as far as the page that asks someone who is logged in to Odoo.
func (b mountedTab) askForOdoosPage() {
	b.t.Helper()
	b.expectSignedOut()
	b.Click(useOdoosPage)
	b.See("Save your work in Odoo")
}

func TestSignInOnOdoosOwnPageBehindNginx(t *testing.T) {
	t.Parallel()
	b := startMountedTab(t)
	g, odoo := b.g, b.newTab()
	ana, bob := g.Odoo.NewUser(t), g.Odoo.NewUser(t)
	leave := func() {
		t.Helper()
		b.askForOdoosPage()
		gt.Same(t, odoo.odooLogin(), ana.Login)
		b.Click("Continue to Odoo")
		gt.Same(t, odoo.odooLogin(), "")
	}

	odoo.logInToOdoo(ana)
	leave()
	b.Back()
	b.Screenshot("leaving-for-odoo")
	gt.Same(t, odoo.odooLogin(), ana.Login)

	leave()
	b.logIn(ana)
	gt.Same(t, b.URL(), g.URL+gt.KeysPath)
	b.Fill("name", "Script")
	b.Click("Make key")
	app := g.App(b.TextOf("pre.copy"))
	b.Click("Sign out")
	b.See("You are signed out")
	gt.Same(t, odoo.odooLogin(), ana.Login)

	leave()
	b.logIn(bob)
	b.See(bob.Login)
	gt.Same(t, odoo.odooLogin(), "")
	app.ExpectStatus(t, http.StatusOK, ana.Login)
}

func TestSignInOnOdoosHostAsksBeforeItTakesAWorkingSession(t *testing.T) {
	t.Parallel()
	b := startMountedTab(t)
	odoo, ana := b.newTab(), b.g.Odoo.NewUser(t)
	b.expectSignedOut()
	b.Click(useOdoosPage)
	left := b.URL()
	b.Open(b.g.URL + mountedOnward)

	odoo.logInToOdoo(ana)
	b.Open(left)
	b.See("Continue with this Odoo login?")
	b.Screenshot("returning-from-odoo")
	gt.Same(t, odoo.odooLogin(), ana.Login)
	b.Click("Continue")
	gt.Same(t, b.URL(), b.g.URL+gt.KeysPath)
	b.See(ana.Login)
}

// mountedLeave returns the page that asks before Odoo's login page, and that login page.
func mountedLeave(t *testing.T, b *gt.Browser) (asking, login gt.Page) {
	t.Helper()
	asking = b.Get(t, gt.AppsPath).Submit(t, useOdoosPage, nil)
	return asking, asking.Submit(t, "Continue to Odoo", nil)
}

func TestSignInOnOdoosHostNeverTakesTheBrowsersSession(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	user := g.Odoo.NewUser(t)
	b, own := mountedBrowser(t, g, user)

	asking, login := mountedLeave(t, b)
	back := login.Field("redirect")
	b.Get(t, regexp.MustCompile(`state=\w+`).ReplaceAllString(back, "state=forged")).Expect(t, http.StatusOK,
		useOdoosPage)
	b.Get(t, back).ExpectError(t, http.StatusUnauthorized, "signin.not_logged_in")
	b.Get(t, gt.AppsPath).Submit(t, useOdoosPage, nil).Expect(t, http.StatusOK, "already started") // in another tab
	gt.Lacks(t, b.Cookie(t, "session_id"), own)
	b.Get(t, asking.URL.String())
	gt.Same(t, b.Cookie(t, "session_id"), own)
	b.Get(t, login.URL.String()).Expect(t, http.StatusOK, useOdoosPage) // Forward
	gt.Same(t, []string{b.Cookie(t, "session_id"), b.Cookie(t, "mcpd_session")}, []string{own, ""})

	_, login = mountedLeave(t, b)
	mountedSetCookie(t, g, b, "session_id", own, "/")
	b.Get(t, login.Field("redirect")).ExpectError(t, http.StatusBadRequest, "signin.session_brought_back")

	g.Apply(t, "blocked_users: ["+user.Login+"]")
	_, login = mountedLeave(t, b)
	mountedLogIn(t, b, login, user).ExpectError(t, http.StatusForbidden, "identity.blocked")
	gt.Same(t, []any{
		b.Cookie(t, "session_id"), b.Cookie(t, "mcpd_session"), odooHasSession(t, g, own),
	}, []any{own, "", true})
}

func TestSignInOnOdoosHostHandsASessionOnlyToItsUser(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	ana, bob := g.Odoo.NewUser(t), g.Odoo.NewUser(t)
	bob.EnableTOTP(t)
	b, own := mountedBrowser(t, g, ana)

	// Whoever goes Back after the browser has been used for another session may be someone else.
	asking, _ := mountedLeave(t, b)
	b.Get(t, "/web/session/logout?redirect="+mountedOnward)
	b.Get(t, asking.URL.String()).ExpectError(t, http.StatusBadRequest, "signin.unfinished")
	b.SignIn(t, ana.Login, ana.Password).Expect(t, http.StatusOK, "Connected apps").Submit(t, "Sign out", nil)
	gt.Same(t, b.Cookie(t, "session_id"), own)

	// So may whoever goes Back from Odoo's two-factor page.
	asking, login := mountedLeave(t, b)
	page := mountedLogIn(t, b, login, bob)
	b.Get(t, asking.URL.String()).ExpectError(t, http.StatusBadRequest, "signin.unfinished")
	b.Post(t, "/web/login/totp", url.Values{
		"totp_token": {bob.TOTPCode()}, "csrf_token": {page.Field("csrf_token")}, "redirect": {page.Field("redirect")},
	}).Expect(t, http.StatusOK, "Connected apps", bob.Login)
	gt.Same(t, []bool{
		odooHasSession(t, g, b.Cookie(t, "session_id")), odooHasSession(t, g, own),
	}, []bool{false, false})
}

// backdateLeaving makes it look as if the browser had left for Odoo's login page earlier.
func (b mountedTab) backdateLeaving(by time.Duration) {
	b.t.Helper()
	const name = "mcpd_aside"
	key := b.g.Server.Identity().Key()
	encrypted, err := base64.RawURLEncoding.DecodeString(b.Cookie(b.g.URL+"/mcp", name))
	gt.Must(b.t, err)
	plain, err := key.Decrypt(name, encrypted)
	gt.Must(b.t, err)
	plain = regexp.MustCompile(`"left":"[^"]+"`).ReplaceAll(plain,
		fmt.Appendf(nil, `"left":%q`, time.Now().Add(-by).Format(time.RFC3339)))
	b.SetCookie(b.g.URL, "/mcp", name, base64.RawURLEncoding.EncodeToString(key.Encrypt(name, plain)))
}

func TestALateBackFromOdoosPageTakesAPassword(t *testing.T) {
	t.Parallel()
	b := startMountedTab(t)
	odoo, ana := b.newTab(), b.g.Odoo.NewUser(t)
	odoo.logInToOdoo(ana)
	own := b.odooSession()
	b.askForOdoosPage()
	b.Click("Continue to Odoo")
	b.backdateLeaving(2*time.Minute + time.Second)

	gt.Same(t, b.Back(), http.StatusBadRequest)
	localetest.Want(t, b.Text(), "signin.unfinished")
	b.Screenshot("late-back")
	gt.Same(t, odoo.odooLogin(), "")
	b.signIn(ana)
	gt.Same(t, []string{odoo.odooLogin(), b.odooSession()}, []string{ana.Login, own})
}

// runJobsAfter runs the gateway's jobs as if time had passed.
func runJobsAfter(t *testing.T, g *gt.Gateway, passed time.Duration) {
	t.Helper()
	_, err := g.SQL(t).ExecContext(t.Context(), `UPDATE connections SET expires = expires - $1`, passed.Milliseconds())
	gt.Must(t, err)
	g.Server.RunJobs(t.Context())
}

func TestOnlyAnAbandonedSessionIsEndedInOdoo(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	user := g.Odoo.NewUser(t)
	sessions := map[string]string{}
	for name, goOn := range map[string]func(b *gt.Browser, asking, login gt.Page){
		"abandoned":   func(*gt.Browser, gt.Page, gt.Page) {},
		"Back":        func(b *gt.Browser, asking, _ gt.Page) { b.Get(t, asking.URL.String()) },
		"password":    func(b *gt.Browser, _, _ gt.Page) { b.SignIn(t, user.Login, user.Password) },
		"Odoo's page": func(b *gt.Browser, _, login gt.Page) { mountedLogIn(t, b, login, user) },
	} {
		b, own := mountedBrowser(t, g, user)
		asking, login := mountedLeave(t, b)
		goOn(b, asking, login)
		sessions[name] = own
	}
	ended := func() (names []string) {
		for name, id := range sessions {
			if !odooHasSession(t, g, id) {
				names = append(names, name)
			}
		}
		return names
	}

	wait := 20 * time.Minute
	if g.Odoo.Major <= 15 {
		wait = 12 * time.Hour
	}
	runJobsAfter(t, g, wait/2)
	gt.Same(t, ended(), nil)
	runJobsAfter(t, g, wait/2)
	gt.Same(t, ended(), []string{"abandoned"})
	runJobsAfter(t, g, 24*time.Hour)
	gt.Same(t, ended(), []string{"abandoned"})
	gt.Same(t, g.CountRows(t, "credentials"), 0)
}

// Whoever stops the browser after the click never gets the answer, and works on in the session that they had.
func TestAClickWhoseAnswerIsLostEndsNoOdooSession(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	b, own := mountedBrowser(t, g, g.Odoo.NewUser(t))
	asking := b.Get(t, gt.AppsPath).Submit(t, useOdoosPage, nil)

	b.Jar = frozenJar{b.Jar}
	asking.Submit(t, "Continue to Odoo", nil)
	runJobsAfter(t, g, 24*time.Hour)
	gt.Same(t, odooHasSession(t, g, own), true)
}

// frozenJar takes no more cookies.
type frozenJar struct{ http.CookieJar }

func (frozenJar) SetCookies(*url.URL, []*http.Cookie) {}

func TestARestoreEndsNoOdooSessionThatHasComeBack(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	user := g.Odoo.NewUser(t)
	b, own := mountedBrowser(t, g, user)
	_, login := mountedLeave(t, b)
	backup := filepath.Join(t.TempDir(), "backup.db")
	gt.Must(t, g.Store.Backup(t.Context(), backup))
	mountedLogIn(t, b, login, user).Expect(t, http.StatusOK, "Connected apps")

	runJobsAfter(t, g.RestoreElsewhere(t, backup), 24*time.Hour)
	gt.Same(t, odooHasSession(t, g, own), true)
}

// sendSlowRequest has the tab make a request that Odoo handles at once, and whose answer waits in the tap for deliver.
func (b mountedTab) sendSlowRequest(tap *gt.Tap, path, fetchOptions string) (deliver func()) {
	b.t.Helper()
	const mark = "slow-answer"
	handled, released := make(chan struct{}), make(chan struct{})
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != mark {
			tap.Odoo.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		tap.Odoo.ServeHTTP(answer, r)
		close(handled)
		select {
		case <-released:
		case <-b.t.Context().Done():
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	})
	b.Evaluate(fmt.Sprintf(`(fetch(%q, %s).then(answer => answer.text()), "")`, path+"?"+mark, fetchOptions))
	select {
	case <-handled:
	case <-time.After(90 * time.Second):
		b.t.Fatal("the request did not reach Odoo")
	}
	return func() {
		close(released)
		b.AwaitAnswer(mark)
	}
}

// Odoo opens a session for each request that has none. If the gateway left the browser without one, even between two
// redirects, a late answer to such a request would replace the session that the login form belongs to.
func TestSignInOnOdoosPageOutlastsALateAnswer(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	b := startMountedTab(t, tap.Upstream(t))
	other, user := b.newTab(), b.g.Odoo.NewUser(t)
	other.logInToOdoo(user)
	b.askForOdoosPage()

	// The browser stops between the gateway's redirect and Odoo's login page.
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Query().Get("redirect"), gt.SignInPath) {
			_, _ = w.Write([]byte("on the way"))
		} else {
			tap.Odoo.ServeHTTP(w, r)
		}
	})
	b.Click("Continue to Odoo")
	b.See("on the way")
	deliver := other.sendSlowRequest(tap, "/web/login", "{}")
	b.Open(b.URL())
	b.awaitLoginPage()
	deliver()
	b.logIn(user)
	b.See("Make a key")
}

// An open tab of Odoo 14 always waits for the answer to a poll, which sets the cookie that it was sent with.
func TestAnOpenOdooTabCostsNobodyTheirSession(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	b := startMountedTab(t, tap.Upstream(t))
	other, user := b.newTab(), b.g.Odoo.NewUser(t)
	other.logInToOdoo(user)
	own := b.odooSession()
	b.askForOdoosPage()
	deliver := other.sendSlowRequest(tap, "/web/session/check",
		`{method: "POST", headers: {"Content-Type": "application/json"}, body: "{}"}`)
	b.Click("Continue to Odoo")
	b.awaitLoginPage()
	deliver()
	b.logIn(user)

	if b.g.Odoo.Major <= 15 {
		b.See("invalid CSRF token")
		for range 2 {
			if b.Back(); localetest.Says(b.Text(), "signin.session_brought_back") {
				break
			}
		}
		localetest.Want(t, b.Text(), "signin.session_brought_back")
		b.Screenshot("session-brought-back")
		b.Click(useOdoosPage)
		b.Click("Continue to Odoo")
		b.logIn(user)
	}
	b.See("Make a key")
	runJobsAfter(t, b.g, 24*time.Hour)
	gt.Same(t, []string{other.odooLogin(), b.odooSession()}, []string{user.Login, own})
}

func TestTheFormForOdoosPageIsNeverStored(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	page := g.Browser(t).Get(t, gt.SignInPath)
	gt.Same(t, page.Submit(t, useOdoosPage, nil).URL.Path, "/web/login")
	gt.Same(t, g.CountRows(t, "forms"), 0)
	// A stored form would get its first answer again.
	page.Submit(t, useOdoosPage, nil).Expect(t, http.StatusOK, "already started")
}
