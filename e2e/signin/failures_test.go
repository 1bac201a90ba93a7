package signin

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// Some minutes after a rotation, Odoo 19 deletes a session's files and writes the current one anew.
// A call that arrives in between is told that the session has expired.
func TestSignInSurvivesOneFalseExpiry(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	user := g.Odoo.NewUser(t)
	app := g.Connect(t, user)
	var missing atomic.Bool
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Forwarded-For") != "" && missing.Swap(false) { // only a person's session has an address
			r.Header.Del("Cookie")
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	missing.Store(true)
	app.ExpectStatus(t, http.StatusOK, user.Login)
	missing.Store(true)
	g.Server.RunJobs(t.Context())
	gt.Same(t, missing.Load(), false)
	app.ExpectStatus(t, http.StatusOK, user.Login)
}

// Where Odoo has several databases, it has no routes for a session that it does not know.
func TestSignInTellsALostSessionFromAnOutageAmongSeveralDatabases(t *testing.T) {
	t.Parallel()
	user, several := odootest.Open(t).NewUser(t), gt.ParseURL(t, os.Getenv("ODOO_TEST_MULTIDB_URL"))
	// Without this header, Odoo 19 chooses the database as 16 to 18 do.
	for _, ignored := range []string{"nothing", "X-Odoo-Database"} {
		t.Log("Odoo ignores", ignored)
		tap := gt.NewTap(t)
		g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t),
			func(_ *server.Options, o *odoo.Options) { o.URL = several })
		b := g.SignIn(t, user)
		calling, idle := g.Connect(t, user), g.Connect(t, user)
		var sessionID atomic.Value
		inject := func(fault http.HandlerFunc) {
			tap.Inject(func(w http.ResponseWriter, r *http.Request) {
				r.Header.Del(ignored)
				if cookie, err := r.Cookie("session_id"); err == nil {
					sessionID.Store(cookie.Value)
				}
				fault(w, r)
			})
		}

		// While the database is down, only the routes that need none answer.
		inject(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				http.NotFound(w, r)
				return
			}
			if r.Header.Get("Cookie") != "" {
				t.Errorf("%s would make Odoo sign the session out", r.URL)
			}
			tap.Odoo.ServeHTTP(w, r)
		})
		calling.Fails(t, "get_current_context", nil, "odoo.http_404")
		g.Server.RunJobs(t.Context())
		inject(tap.Odoo.ServeHTTP)
		calling.ExpectStatus(t, http.StatusOK, user.Login)

		if g.Odoo.Major >= 16 {
			// A call during an outage makes Odoo 16 and 17 strike the database from its session.
			file := sessionFile(t, sessionID.Load().(string))
			content, err := os.ReadFile(file)
			gt.Must(t, err)
			session := gt.Decode[gt.Args](t, string(content))
			session["db"] = nil
			gt.Must(t, os.WriteFile(file, []byte(gt.JSON(t, session)), 0o600))
			calling.ExpectStatus(t, http.StatusOK, user.Login)
		}

		lose := func(use func()) {
			use()
			gt.Must(t, os.Remove(sessionFile(t, sessionID.Load().(string))))
		}
		lose(func() { calling.ExpectStatus(t, http.StatusOK) })
		gt.ExpectPaused(t, calling)
		lose(func() { b.Get(t, "/mcp/console/connect") })
		b.ExpectSignedOut(t)
		lose(func() { idle.ExpectStatus(t, http.StatusOK) })
		g.Server.RunJobs(t.Context())
		gt.Same(t, g.CountRows(t, "connections WHERE paused IS NULL"), 0)
	}
}

// sessionFile is where the test Odoo keeps a session.
func sessionFile(t *testing.T, id string) string {
	t.Helper()
	folder := os.Getenv("ODOO_TEST_SESSIONS")
	if odootest.Open(t).Major < 16 {
		return filepath.Join(folder, "werkzeug_"+id+".sess")
	}
	return filepath.Join(folder, id[:2], id)
}

func TestSignInRenewsTheOtherSessionsWhenOneFails(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	user := g.Odoo.NewUser(t)
	apps := []*gt.App{g.Connect(t, user), g.Connect(t, user)}
	var renewals atomic.Int64
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "get_session_info") && renewals.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	g.Server.RunJobs(t.Context())
	gt.Same(t, g.CountRows(t, "credentials WHERE kept_alive IS NOT NULL"), 1)
	for _, app := range apps {
		app.ExpectStatus(t, http.StatusOK, user.Login)
	}
}

// Odoo counts a wrong password whether or not anyone waits for its answer.
func TestSignInCountsTheGuessOfOneWhoHangsUp(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	b := g.Browser(t)
	b.Get(t, gt.SignInPath)
	b.Header.Set("Cookie", "mcpd_sign_in="+b.Cookie(t, "mcpd_sign_in"))
	for range 5 {
		ctx, hangUp := context.WithCancel(t.Context())
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/web/session/authenticate" {
				hangUp()
			}
			tap.Odoo.ServeHTTP(w, r)
		})
		submitSignIn(ctx, g, b, "impatient", "wrong")
		hangUp()
	}
	b.SignIn(t, "impatient", "wrong").ExpectError(t, http.StatusTooManyRequests, "identity.too_many_wrong_passwords")
}

func TestSignInReadsLittleOfAStrangersUpload(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	const size = 4 << 20
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		for _, path := range []string{
			gt.SignInPath, gt.SignInPath + "/code", gt.SignInPath + "/return", "/mcp/console/sign-out", gt.KeysPath,
		} {
			file := strings.NewReader(strings.Repeat("x", size))
			head := strings.NewReader("--edge\r\nContent-Disposition: form-data; name=\"f\"; filename=\"f\"\r\n\r\n")
			request := httptest.NewRequestWithContext(t.Context(), method, g.URL+path, io.MultiReader(head, file))
			request.Header.Set("Content-Type", "multipart/form-data; boundary=edge")
			g.Server.ServeHTTP(httptest.NewRecorder(), request)
			if read := size - file.Len(); read > 256<<10 {
				t.Errorf("%s %s read %d bytes", method, path, read)
			}
		}
	}
}

// Before Odoo 19, a key is proven anew when another of its user's keys has gone.
func TestSignInKeepsAKeyThatOdooFailsToJudge(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	user, b := g.Odoo.NewUser(t), g.Browser(t)
	b.SignIn(t, user.Login, user.NewAPIKey(t)).Expect(t, http.StatusOK)
	app := b.Connect(t, false)
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		switch body := peekBody(t, r); {
		case strings.Contains(body, "res.users.apikeys"):
			fmt.Fprint(w, `{"jsonrpc":"2.0","result":[2000000000]}`)
		case strings.Contains(body, `"authenticate"`):
			fmt.Fprint(w, `{"jsonrpc":"2.0","result":false}`)
		case strings.Contains(body, "not-a-key"):
			fmt.Fprint(
				w,
				`{"jsonrpc":"2.0","error":{"data":{"name":"psycopg2.OperationalError","message":"too many clients"}}}`,
			)
		default:
			tap.Odoo.ServeHTTP(w, r)
		}
	})
	if g.Odoo.Major < 19 {
		app.Fails(t, "get_current_context", nil, "odoo.failed", "OperationalError")
	}
	tap.Inject(nil)
	app.ExpectStatus(t, http.StatusOK, user.Login)
}
