package signin

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/store/secrets"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

// sessionRotator gives one Odoo session new ids on demand, as Odoo 19 does every three hours.
type sessionRotator struct {
	odoo http.Handler

	mu sync.Mutex
	// actual is Odoo's id. The gateway should use current, and may use previous.
	actual, current, previous string
	devices                   map[string]bool
	renewals                  int
}

func (o *sessionRotator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	cookie, err := r.Cookie("session_id")
	if err != nil || r.URL.Path == "/web/session/check" { // the check of the database has a session of its own
		o.odoo.ServeHTTP(w, r)
		return
	}
	o.mu.Lock()
	if o.actual == "" {
		o.actual, o.current = cookie.Value, cookie.Value
	}
	o.devices[r.Header.Get("X-Forwarded-For")+" "+r.UserAgent()] = true
	if strings.HasSuffix(r.URL.Path, "get_session_info") {
		o.renewals++
	}
	if r.Header.Del("Cookie"); cookie.Value == o.current || cookie.Value == o.previous {
		r.AddCookie(&http.Cookie{Name: "session_id", Value: o.actual})
	}
	next := o.current
	o.mu.Unlock()

	answer := httptest.NewRecorder()
	o.odoo.ServeHTTP(answer, r)
	maps.Copy(w.Header(), answer.Header())
	w.Header().Set("Set-Cookie", "session_id="+next)
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w)
}

func (o *sessionRotator) locked(work func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	work()
}

func (o *sessionRotator) rotate() {
	o.locked(func() { o.previous, o.current = o.current, rand.Text() })
}
func (o *sessionRotator) retire() { o.locked(func() { o.previous = "" }) }

// odooHasSession reports whether someone is signed in to Odoo on a session.
func odooHasSession(t *testing.T, g *gt.Gateway, sessionID string) bool {
	t.Helper()
	direct := &gt.App{Endpoint: g.Odoo.URL + "/web/session/get_session_info", Header: http.Header{
		"Content-Type": {"application/json"}, "Cookie": {"session_id=" + sessionID},
	}}
	return gt.Decode[struct{ Result struct{ UID int } }](t,
		direct.Request(t, "call", nil).Expect(t, http.StatusOK).Body).Result.UID != 0
}

func TestSignInSessionsAreRotatedKeptAliveAndDestroyed(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	user := g.Odoo.NewUser(t)
	b := g.SignIn(t, user)
	app := b.Connect(t, false)
	elsewhere := startReplica(t, g, tap.Upstream(t)).App(app.Token())
	rotor := &sessionRotator{odoo: tap.Odoo, devices: map[string]bool{}}
	tap.Inject(rotor.ServeHTTP)
	b.Get(t, gt.AppsPath).Submit(t, "Sign out", nil)

	rotor.rotate()
	var calls sync.WaitGroup
	for _, each := range []*gt.App{app, app, elsewhere, elsewhere} {
		calls.Go(func() { each.ExpectStatus(t, http.StatusOK, user.Login) })
	}
	calls.Wait()
	rotor.retire()
	elsewhere.ExpectStatus(t, http.StatusOK, user.Login)

	rotor.rotate()
	g.Server.RunJobs(t.Context())
	g.Server.RunJobs(t.Context())
	rotor.retire()
	elsewhere.ExpectStatus(t, http.StatusOK, user.Login)

	// A slow call's id is retired while it waits. That rejects the call, and not the session.
	waiting, proceed := make(chan struct{}), make(chan struct{})
	first := make(chan bool, 1)
	first <- true
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-first:
			close(waiting)
			<-proceed
		default:
		}
		rotor.ServeHTTP(w, r)
	})
	calls.Go(func() {
		// It succeeds if a call beside it has brought the new id.
		if text, failed := app.Try(t, "get_current_context", nil); failed {
			localetest.Want(t, text, "identity.session_renewed")
		}
	})
	<-waiting
	rotor.rotate()
	elsewhere.ExpectStatus(t, http.StatusOK, user.Login)
	rotor.retire()
	close(proceed)
	calls.Wait()
	app.ExpectStatus(t, http.StatusOK, user.Login)

	rotor.locked(func() {
		gt.Same(t, rotor.renewals, 1)
		gt.Same(t, rotor.devices, map[string]bool{b.Header.Get("X-Forwarded-For") + " odoo-mcpd": true})
		gt.Lacks(t, storedBytes(t, g)+g.Output(), rotor.actual, rotor.current)
	})
	gt.Same(t, odooHasSession(t, g, rotor.actual), true)
	gt.Must(t, g.Server.Identity().EndUser(t.Context(), user.ID))
	gt.Same(t, odooHasSession(t, g, rotor.actual), false)
}

func TestSignInOutlastsOutagesAndCooldowns(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	user := g.Odoo.NewUser(t)
	b, key := g.SignIn(t, user), gt.NewKey(t, user)
	apps := []*gt.App{b.Connect(t, false), g.App(key)}
	apps[1].ExpectStatus(t, http.StatusOK)
	visitor := g.Browser(t)

	for code, answer := range map[locale.Code]http.HandlerFunc{
		"odoo.no_usable_answer": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"odoo.connection_broke": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"odoo.not_the_api": func(w http.ResponseWriter, _ *http.Request) { // a proxy's own refusal
			http.SetCookie(w, &http.Cookie{Name: "session_id", Value: "of-the-proxy"})
			w.WriteHeader(http.StatusUnauthorized)
		},
		"odoo.login_cooldown": func(w http.ResponseWriter, r *http.Request) {
			raised := `{"name":"odoo.exceptions.AccessDenied",
				"message":"Too many login failures, please wait a bit before trying again."}`
			if strings.HasPrefix(r.URL.Path, "/json/2/") {
				http.Error(w, raised, http.StatusForbidden)
			} else {
				fmt.Fprintf(w, `{"jsonrpc":"2.0","error":{"data":%s}}`, raised)
			}
		},
	} {
		t.Log(code)
		tap.Inject(answer)
		for _, app := range apps {
			app.Fails(t, "get_current_context", nil, code)
		}
		b.Get(t, "/mcp/console").Expect(t, http.StatusServiceUnavailable)
		b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "Odoo is not answering")
		for range 2 {
			visitor.SignIn(t, user.Login, user.Password).Expect(t, http.StatusServiceUnavailable)
		}
		g.Server.RunJobs(t.Context())
	}

	tap.Inject(nil)
	for _, app := range apps {
		app.ExpectStatus(t, http.StatusOK, user.Login)
	}
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "Test app")
	visitor.SignIn(t, user.Login, user.Password).Expect(t, http.StatusOK, "Test app")

	// Signing in anew could meet the cooldown, so a stored key does not, even after a restart.
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if body := peekBody(t, r); strings.Contains(body, `"authenticate"`) {
			t.Errorf("a stored key signed in again")
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	startReplica(t, g, tap.Upstream(t)).App(key).ExpectStatus(t, http.StatusOK, user.Login)
}

func TestSignInTellsOdoosCooldownFromAWrongPassword(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy, gt.ConfirmedOdoo)
	user := g.Odoo.NewUser(t)
	b := g.SignIn(t, user)
	app := b.Connect(t, false)
	// Someone at the browser's address fails at Odoo itself. Each of its workers counts to ten.
	neighbour := &gt.App{Endpoint: g.Odoo.URL + "/web/session/authenticate", Header: http.Header{
		"Content-Type": {"application/json"}, "X-Forwarded-For": b.Header["X-Forwarded-For"], "X-Forwarded-Host": {
			gt.ParseURL(t, g.Odoo.URL).Host,
		},
	}}
	page := b.Get(t, gt.AppsPath)
	for round := 0; round < 5 && page.Status == http.StatusOK; round++ {
		for range 30 {
			neighbour.Request(t, "call", gt.Args{"db": g.Odoo.DB, "login": "nobody", "password": "wrong"})
		}
		page = b.SignIn(t, user.Login, user.Password)
	}
	page.ExpectError(t, http.StatusServiceUnavailable, "odoo.login_cooldown")
	gt.Same(t, page.Header.Get("Retry-After"), "60")
	app.ExpectStatus(t, http.StatusOK, user.Login)
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "Test app")
}

func peekBody(t *testing.T, r *http.Request) string {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		t.Error(err)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

// personOf is the person who is signed in in a browser.
func personOf(t *testing.T, g *gt.Gateway, b *gt.Browser) *identity.Caller {
	t.Helper()
	person, _, err := g.Server.Identity().Person(t.Context(), g.Config(t), b.Cookie(t, "mcpd_session"), netip.Addr{})
	gt.Must(t, err)
	return person
}

func TestSignInJobsRemoveWhatHasEnded(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	user, people := g.Odoo.NewUser(t), g.Server.Identity()
	expectCredentials := func(want bool) {
		t.Helper()
		_, err := g.Store.AnyCredential(t.Context())
		gt.Same(t, err == nil, want)
	}

	b := g.SignIn(t, user)
	lapsed, err := people.Connect(t.Context(), personOf(t, g, b), identity.Terms{App: "Abandoned", Expires: time.Now()})
	gt.Must(t, err)
	_, err = people.Find(t.Context(), lapsed.ID)
	gt.Same(t, fault.Is(err, fault.Unauthenticated), true)
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "No app is connected").Submit(t, "Sign out", nil)
	expectCredentials(true)
	g.Server.RunJobs(t.Context())
	expectCredentials(false)

	app := g.Connect(t, user)
	keyFile := filepath.Join(g.Data, secrets.KeyFile)
	info, err := os.Stat(keyFile)
	gt.Must(t, err)
	gt.Same(t, info.Mode().Perm(), 0o600)
	for content, problem := range map[string]string{
		"": "no such file", "short": "64 hexadecimal digits", strings.Repeat("ab", 32): "not the key that sealed",
	} {
		data := t.TempDir()
		if content != "" {
			gt.Must(t, os.WriteFile(filepath.Join(data, secrets.KeyFile), []byte(content), 0o600))
		}
		_, err := identity.Open(t.Context(), identity.Options{Store: g.Store, Data: data})
		gt.Contains(t, fmt.Sprint(err), secrets.KeyFile, problem, "--data")
	}

	g.Odoo.Admin().Write(t, "res.users", user.ID, gt.Args{"active": false})
	g.Server.RunJobs(t.Context())
	g.Odoo.Admin().Write(t, "res.users", user.ID, gt.Args{"active": true})
	gt.ExpectPaused(t, app)
}
