package e2e

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestOAuthTokens(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthConfig)
	user := g.Odoo.NewUser(t)
	person := g.SignIn(t, user)
	run := func(name string, test func(*testing.T, *oauthScript)) {
		t.Run(name, func(t *testing.T) { test(t, newOAuthScript(t, g, "known")) })
	}

	run("a code needs its own app, verifier, URI and resource", func(t *testing.T, s *oauthScript) {
		code := s.allow(person, nil)
		for _, c := range []struct {
			change url.Values
			want   string
		}{
			{url.Values{"code_verifier": {strings.Repeat("x", 43)}}, "invalid_grant"},
			{url.Values{"code_verifier": nil}, "invalid_grant"},
			{url.Values{"redirect_uri": {oauthCallback + "/"}}, "invalid_grant"},
			{url.Values{"client_id": {"secret"}, "client_secret": {oauthSecret}}, "invalid_grant"},
			{url.Values{"grant_type": {"refresh_token"}, "refresh_token": {code}}, "invalid_grant"},
			{url.Values{"resource": {"https://other.example/mcp"}}, "invalid_target"},
			{url.Values{"code": {code, code}}, "invalid_request"},
			{url.Values{"code": nil}, "invalid_request"},
			{url.Values{"grant_type": {"client_credentials"}}, "unsupported_grant_type"},
		} {
			s.redeem(code, c.change).Expect(t, http.StatusBadRequest, `"error":"`+c.want)
		}
		s.unauthorized(oauthTokens{Access: code})
		answer := s.redeem(code)
		tokens := s.granted(answer)
		gt.Same(t, []any{
			tokens.Type, tokens.ExpiresIn, answer.Header.Get("Cache-Control"),
		}, []any{"Bearer", 3600, "no-store"})
		s.works(tokens)
		s.unauthorized(oauthTokens{Access: tokens.Refresh})
	})

	run("a confidential app needs its secret", func(t *testing.T, s *oauthScript) {
		s.id = "secret"
		code := s.allow(person, nil)
		for _, s.basic = range []string{"", "wrong"} {
			gt.Contains(t, s.redeem(code).Expect(t, http.StatusUnauthorized,
				"invalid_client").Header.Get("WWW-Authenticate"), "Basic")
		}
		s.basic = url.QueryEscape(oauthSecret)
		s.redeem(code, url.Values{"client_id": {"known"}}).Expect(t, http.StatusUnauthorized, "invalid_client")
		s.redeem(code, url.Values{"code_verifier": nil}).Expect(t, http.StatusBadRequest, "invalid_grant")
		tokens := s.granted(s.redeem(code))
		s.basic = ""
		s.refresh(tokens.Refresh).Expect(t, http.StatusUnauthorized, "invalid_client")
		s.works(s.granted(s.refresh(tokens.Refresh, url.Values{"client_secret": {oauthSecret}})))
	})

	run("bodies are forms of at most 256 KiB", func(t *testing.T, s *oauthScript) {
		s.refresh(strings.Repeat("x", 255<<10)).Expect(t, http.StatusBadRequest, "invalid_grant")
		s.refresh(strings.Repeat("x", 256<<10)).Expect(t, http.StatusRequestEntityTooLarge)
		s.at(s.server.Token).Send(t, http.MethodPost, `{"grant_type":"refresh_token"}`).Expect(t, http.StatusBadRequest,
			"x-www-form-urlencoded")
		s.get(s.server.Token).Expect(t, http.StatusMethodNotAllowed)
	})

	run("a code lives 60 s", func(t *testing.T, s *oauthScript) {
		code := s.allow(person, nil)
		oauthLater(t, g, 40*time.Second)
		s.granted(s.redeem(code))
		code = s.allow(person, nil)
		oauthLater(t, g, 60*time.Second)
		s.redeem(code).Expect(t, http.StatusBadRequest, "invalid_grant")
	})

	run("reuse of a code ends its connection and no other", func(t *testing.T, s *oauthScript) {
		other := s.connect(person)
		for _, delay := range []time.Duration{0, 10 * time.Minute} {
			code := s.allow(person, nil)
			tokens := s.granted(s.redeem(code))
			oauthLater(t, g, delay)
			g.Server.RunJobs(t.Context())
			s.redeem(code).Expect(t, http.StatusBadRequest, "invalid_grant")
			s.ended(tokens)
		}
		s.works(other)
	})

	run("whoever has seen only a used code cannot end its connection", func(t *testing.T, s *oauthScript) {
		code := s.allow(person, nil)
		tokens := s.granted(s.redeem(code))
		s.redeem(code, url.Values{"code_verifier": {strings.Repeat("x", 43)}}).Expect(t, http.StatusBadRequest,
			"invalid_grant")
		s.works(tokens)
	})

	run("a code presented in parallel leaves no working token", func(t *testing.T, s *oauthScript) {
		code := s.allow(person, nil)
		answers := oauthAtOnce(6, func() gt.Response { return s.redeem(code) })
		won := slices.DeleteFunc(answers, func(answer gt.Response) bool {
			return answer.Status == http.StatusBadRequest
		})
		if len(won) > 1 {
			t.Fatalf("not refused: %v", won)
		}
		for _, answer := range won {
			s.ended(s.granted(answer))
		}
	})

	run("a refresh token may be reused for 60 s, and ends the connection after", func(t *testing.T, s *oauthScript) {
		first := s.connect(person)
		second := s.granted(s.refresh(first.Refresh))
		if second.Refresh == first.Refresh || second.Access == first.Access {
			t.Error("the tokens did not rotate")
		}
		oauthLater(t, g, 40*time.Second)
		sibling := s.granted(s.refresh(first.Refresh))
		oauthLater(t, g, 21*time.Second)
		s.works(second)
		s.refresh(first.Refresh).Expect(t, http.StatusBadRequest, "invalid_grant", "used before")
		s.ended(second)
		s.ended(sibling)
	})

	run("access tokens live 60 minutes, and refresh tokens 30 days from their issue",
		func(t *testing.T, s *oauthScript) {
			tokens := s.connect(person)
			oauthLater(t, g, 58*time.Minute)
			s.works(tokens)
			oauthLater(t, g, 2*time.Minute)
			s.unauthorized(tokens)
			for range 2 {
				oauthLater(t, g, 29*24*time.Hour)
				tokens = s.granted(s.refresh(tokens.Refresh))
				s.works(tokens)
			}
			oauthLater(t, g, 30*24*time.Hour)
			s.ended(tokens)
		})

	run("the job removes what has expired", func(t *testing.T, s *oauthScript) {
		g.Server.RunJobs(t.Context())
		tokens := s.connect(person)
		s.allow(person, nil)
		gt.Same(t, oauthRows(t, g, "grants"), 3)
		oauthLater(t, g, 25*time.Hour)
		g.Server.RunJobs(t.Context())
		gt.Same(t, oauthRows(t, g, "grants"), 1)
		s.works(s.granted(s.refresh(tokens.Refresh)))
	})

	run("revoking", func(t *testing.T, s *oauthScript) {
		tokens := s.connect(person)
		stranger := newOAuthScript(t, g, "secret")
		stranger.basic = oauthSecret
		stranger.revoke(tokens.Access)
		stranger.revoke(tokens.Refresh)
		s.revoke("unknown")
		s.works(tokens)
		s.revoke(tokens.Access)
		s.unauthorized(tokens)
		tokens = s.granted(s.refresh(tokens.Refresh))
		s.works(tokens)
		s.revoke(tokens.Refresh)
		s.ended(tokens)
	})

	run("no secret is stored or logged", func(t *testing.T, s *oauthScript) {
		s.basic = s.register(gt.Args{"client_name": "Logged app", "redirect_uris": []string{oauthCallback}}).Secret
		code := s.allow(person, nil)
		tokens := s.granted(s.redeem(code))
		for i, tool := range []string{"oauth/token", "oauth/authorize"} {
			entry := g.Log(t)[i]
			gt.Same(t, []string{
				entry.Event, entry.Tool, entry.Login, entry.App,
			}, []string{"auth_success", tool, user.Login, "Logged app"})
		}
		// brings PostgreSQL's rows there too
		gt.Must(t, g.Store.Backup(t.Context(), filepath.Join(g.Data, "backup.db")))
		files, err := filepath.Glob(filepath.Join(g.Data, "*.db*"))
		gt.Must(t, err)
		everything := g.Output()
		for _, file := range files {
			content, err := os.ReadFile(file)
			gt.Must(t, err)
			everything += string(content)
		}
		gt.Contains(t, everything, "Logged app")
		gt.Lacks(t, everything, code, tokens.Access, tokens.Refresh, s.basic, oauthSecret)
	})

	run("the lifetimes are settings", func(t *testing.T, s *oauthScript) {
		g.Apply(t, "settings: {access_token_minutes: 5, refresh_token_days: 1, refresh_grace_seconds: 0}")
		first := s.connect(person)
		gt.Same(t, first.ExpiresIn, 300)
		second := s.granted(s.refresh(first.Refresh))
		s.refresh(first.Refresh).Expect(t, http.StatusBadRequest, "used before")
		s.ended(second)
		third := s.connect(person)
		oauthLater(t, g, 24*time.Hour)
		s.ended(third)
	})
}

func TestOAuthRefreshAsksOdoo(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, oauthConfig, tap.Upstream(t))
	group := g.Odoo.NewGroup(t)
	user := g.Odoo.NewUser(t, group)
	// With no grace, a refresh token that was spent by a failed attempt would end the connection.
	g.Apply(t, "settings: {refresh_grace_seconds: 0, user_group: "+group+"}")
	s := newOAuthScript(t, g, "known")
	person := g.SignIn(t, user)
	tokens, restless := s.connect(person), s.connect(person)

	tap.Inject(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	s.refresh(tokens.Refresh).Expect(t, http.StatusServiceUnavailable, "temporarily_unavailable")
	var last gt.Response
	for i := 0; i < 400 && last.Status != http.StatusTooManyRequests; i++ {
		last = s.refresh(restless.Refresh)
	}
	last.Expect(t, http.StatusTooManyRequests, "temporarily_unavailable")
	tap.Inject(nil)

	g.Odoo.RemoveFromGroup(t, user, group)
	s.refresh(tokens.Refresh).Expect(t, http.StatusBadRequest, "invalid_grant", "is not in the Odoo group")
	g.Odoo.AddToGroup(t, user, group)

	g.Apply(t, "blocked_users: ["+user.Login+"]")
	s.refresh(tokens.Refresh).Expect(t, http.StatusBadRequest, "invalid_grant", "blocked")
	g.Apply(t, "blocked_users: []")

	tokens = s.granted(s.refresh(tokens.Refresh))
	s.works(tokens)
	g.Odoo.Admin().Write(t, "res.users", user.ID, gt.Args{"password": "another-password"})
	pauseExpect(t, g.App(s.granted(s.refresh(tokens.Refresh)).Access))
}

func TestOAuthGrantsOutliveAFailedExchange(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, oauthConfig, tap.Upstream(t))
	g.Apply(t, "settings: {refresh_grace_seconds: 0}")
	s, person := newOAuthScript(t, g, "known"), g.SignIn(t, g.Odoo.NewUser(t))
	without := func(table string, request func()) {
		_, err := g.SQL(t).ExecContext(t.Context(), "ALTER TABLE "+table+" RENAME TO away")
		gt.Must(t, err)
		request()
		_, err = g.SQL(t).ExecContext(t.Context(), "ALTER TABLE away RENAME TO "+table)
		gt.Must(t, err)
	}

	code := s.allow(person, nil)
	without("tokens", func() { s.redeem(code).Expect(t, http.StatusInternalServerError, "server_error") })
	tokens := s.granted(s.redeem(code))
	without("tokens", func() { s.refresh(tokens.Refresh).Expect(t, http.StatusInternalServerError, "server_error") })
	without("log_inbox", func() { tokens = s.granted(s.refresh(tokens.Refresh)) })
	s.works(tokens)

	released := make(chan struct{})
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		<-released
		tap.Odoo.ServeHTTP(w, r)
	})
	late := s.refresh(tokens.Refresh)
	close(released)
	late.Expect(t, http.StatusServiceUnavailable, "temporarily_unavailable", "Odoo is slow to answer")
	s.works(s.granted(s.refresh(tokens.Refresh)))
}
