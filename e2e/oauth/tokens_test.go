// Package oauth tests the authorization server, against a real Odoo.
package oauth

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
)

func TestOAuthTokens(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthtest.Config)
	user := g.Odoo.NewUser(t)
	person := g.SignIn(t, user)
	run := func(name string, test func(*testing.T, *oauthtest.Client)) {
		t.Run(name, func(t *testing.T) { test(t, oauthtest.NewClient(t, g, "known")) })
	}

	run("a code needs its own app, verifier, URI and resource", func(t *testing.T, s *oauthtest.Client) {
		code := s.Allow(person, nil)
		for _, c := range []struct {
			change url.Values
			want   string
			code   locale.Code
		}{
			{url.Values{"code_verifier": {strings.Repeat("x", 43)}}, "invalid_grant", "oauth.verifier_mismatch"},
			{url.Values{"code_verifier": nil}, "invalid_grant", "oauth.bad_verifier"},
			{url.Values{"redirect_uri": {oauthtest.Callback + "/"}}, "invalid_grant", "oauth.redirect_uri_mismatch"},
			{
				url.Values{"client_id": {"secret"}, "client_secret": {oauthtest.Secret}},
				"invalid_grant", "oauth.unknown_grant",
			},
			{
				url.Values{"grant_type": {"refresh_token"}, "refresh_token": {code}},
				"invalid_grant", "oauth.unknown_grant",
			},
			{url.Values{"resource": {"https://other.example/mcp"}}, "invalid_target", "oauth.wrong_resource"},
			{url.Values{"code": {code, code}}, "invalid_request", "oauth.parameter_twice"},
			{url.Values{"code": nil}, "invalid_request", "oauth.parameter_missing"},
			{url.Values{"grant_type": {"client_credentials"}}, "unsupported_grant_type", "oauth.bad_grant_type"},
		} {
			s.Redeem(code, c.change).ExpectError(t, http.StatusBadRequest, c.code, `"error":"`+c.want)
		}
		s.ExpectUnauthorized(oauthtest.Tokens{Access: code})
		answer := s.Redeem(code)
		tokens := s.ExpectTokens(answer)
		gt.Same(t, []any{
			tokens.Type, tokens.ExpiresIn, answer.Header.Get("Cache-Control"),
		}, []any{"Bearer", 3600, "no-store"})
		s.ExpectWorking(tokens)
		s.ExpectUnauthorized(oauthtest.Tokens{Access: tokens.Refresh})
	})

	run("a confidential app needs its secret", func(t *testing.T, s *oauthtest.Client) {
		s.ID = "secret"
		code := s.Allow(person, nil)
		for _, s.BasicSecret = range []string{"", "wrong"} {
			gt.Contains(t, s.Redeem(code).ExpectError(t, http.StatusUnauthorized,
				"oauth.wrong_secret", "invalid_client").Header.Get("WWW-Authenticate"), "Basic")
		}
		s.BasicSecret = url.QueryEscape(oauthtest.Secret)
		s.Redeem(code, url.Values{"client_id": {"known"}}).
			ExpectError(t, http.StatusUnauthorized, "oauth.client_mismatch", "invalid_client")
		s.Redeem(code, url.Values{"code_verifier": nil}).
			ExpectError(t, http.StatusBadRequest, "oauth.bad_verifier", "invalid_grant")
		tokens := s.ExpectTokens(s.Redeem(code))
		s.BasicSecret = ""
		s.Refresh(tokens.Refresh).ExpectError(t, http.StatusUnauthorized, "oauth.wrong_secret", "invalid_client")
		s.ExpectWorking(s.ExpectTokens(s.Refresh(tokens.Refresh, url.Values{"client_secret": {oauthtest.Secret}})))
	})

	run("bodies are forms of at most 256 KiB", func(t *testing.T, s *oauthtest.Client) {
		s.Refresh(strings.Repeat("x", 255<<10)).ExpectError(t, http.StatusBadRequest,
			"oauth.unknown_grant", "invalid_grant")
		s.Refresh(strings.Repeat("x", 256<<10)).ExpectError(t, http.StatusRequestEntityTooLarge,
			"oauth.request_too_large")
		s.At(s.Server.Token).Send(t, http.MethodPost, `{"grant_type":"refresh_token"}`).
			ExpectError(t, http.StatusBadRequest, "oauth.wrong_content_type", "x-www-form-urlencoded")
		s.Get(s.Server.Token).ExpectError(t, http.StatusMethodNotAllowed, "oauth.wrong_method")
	})

	run("a code lives 60 s", func(t *testing.T, s *oauthtest.Client) {
		code := s.Allow(person, nil)
		advanceClock(t, g, 40*time.Second)
		s.ExpectTokens(s.Redeem(code))
		code = s.Allow(person, nil)
		advanceClock(t, g, 60*time.Second)
		s.Redeem(code).ExpectError(t, http.StatusBadRequest, "oauth.unknown_grant", "invalid_grant")
	})

	run("reuse of a code ends its connection and no other", func(t *testing.T, s *oauthtest.Client) {
		other := s.Connect(person)
		for _, delay := range []time.Duration{0, 10 * time.Minute} {
			code := s.Allow(person, nil)
			tokens := s.ExpectTokens(s.Redeem(code))
			advanceClock(t, g, delay)
			g.Server.RunJobs(t.Context())
			s.Redeem(code).ExpectError(t, http.StatusBadRequest, "oauth.grant_reused", "invalid_grant")
			s.ExpectRevoked(tokens)
		}
		s.ExpectWorking(other)
	})

	run("whoever has seen only a used code cannot end its connection", func(t *testing.T, s *oauthtest.Client) {
		code := s.Allow(person, nil)
		tokens := s.ExpectTokens(s.Redeem(code))
		s.Redeem(code, url.Values{"code_verifier": {strings.Repeat("x", 43)}}).
			ExpectError(t, http.StatusBadRequest, "oauth.verifier_mismatch", "invalid_grant")
		s.ExpectWorking(tokens)
	})

	run("a code presented in parallel leaves no working token", func(t *testing.T, s *oauthtest.Client) {
		code := s.Allow(person, nil)
		answers := gt.AtOnce(6, func() gt.Response { return s.Redeem(code) })
		won := slices.DeleteFunc(answers, func(answer gt.Response) bool {
			return answer.Status == http.StatusBadRequest
		})
		if len(won) > 1 {
			t.Fatalf("not refused: %v", won)
		}
		for _, answer := range won {
			s.ExpectRevoked(s.ExpectTokens(answer))
		}
	})

	run("a refresh token may be reused for 60 s, and ends the connection after",
		func(t *testing.T, s *oauthtest.Client) {
			first := s.Connect(person)
			second := s.ExpectTokens(s.Refresh(first.Refresh))
			if second.Refresh == first.Refresh || second.Access == first.Access {
				t.Error("the tokens did not rotate")
			}
			advanceClock(t, g, 40*time.Second)
			sibling := s.ExpectTokens(s.Refresh(first.Refresh))
			advanceClock(t, g, 21*time.Second)
			s.ExpectWorking(second)
			s.Refresh(first.Refresh).ExpectError(t, http.StatusBadRequest, "oauth.grant_reused", "invalid_grant")
			s.ExpectRevoked(second)
			s.ExpectRevoked(sibling)
		})

	run("access tokens live 60 minutes, and refresh tokens 30 days from their issue",
		func(t *testing.T, s *oauthtest.Client) {
			tokens := s.Connect(person)
			advanceClock(t, g, 58*time.Minute)
			s.ExpectWorking(tokens)
			advanceClock(t, g, 2*time.Minute)
			s.ExpectUnauthorized(tokens)
			for range 2 {
				advanceClock(t, g, 29*24*time.Hour)
				tokens = s.ExpectTokens(s.Refresh(tokens.Refresh))
				s.ExpectWorking(tokens)
			}
			advanceClock(t, g, 30*24*time.Hour)
			s.ExpectRevoked(tokens)
		})

	run("the job removes what has expired", func(t *testing.T, s *oauthtest.Client) {
		g.Server.RunJobs(t.Context())
		tokens := s.Connect(person)
		s.Allow(person, nil)
		gt.Same(t, g.CountRows(t, "grants"), 3)
		advanceClock(t, g, 25*time.Hour)
		g.Server.RunJobs(t.Context())
		gt.Same(t, g.CountRows(t, "grants"), 1)
		s.ExpectWorking(s.ExpectTokens(s.Refresh(tokens.Refresh)))
	})

	run("revoking", func(t *testing.T, s *oauthtest.Client) {
		tokens := s.Connect(person)
		stranger := oauthtest.NewClient(t, g, "secret")
		stranger.BasicSecret = oauthtest.Secret
		stranger.Revoke(tokens.Access)
		stranger.Revoke(tokens.Refresh)
		s.Revoke("unknown")
		s.ExpectWorking(tokens)
		s.Revoke(tokens.Access)
		s.ExpectUnauthorized(tokens)
		tokens = s.ExpectTokens(s.Refresh(tokens.Refresh))
		s.ExpectWorking(tokens)
		s.Revoke(tokens.Refresh)
		s.ExpectRevoked(tokens)
	})

	run("no secret is stored or logged", func(t *testing.T, s *oauthtest.Client) {
		s.BasicSecret = s.Register(gt.Args{
			"client_name": "Logged app", "redirect_uris": []string{oauthtest.Callback},
		}).Secret
		code := s.Allow(person, nil)
		tokens := s.ExpectTokens(s.Redeem(code))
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
		gt.Lacks(t, everything, code, tokens.Access, tokens.Refresh, s.BasicSecret, oauthtest.Secret)
	})

	run("the lifetimes are settings", func(t *testing.T, s *oauthtest.Client) {
		g.Apply(t, "settings: {access_token_minutes: 5, refresh_token_days: 1, refresh_grace_seconds: 0}")
		first := s.Connect(person)
		gt.Same(t, first.ExpiresIn, 300)
		second := s.ExpectTokens(s.Refresh(first.Refresh))
		s.Refresh(first.Refresh).ExpectError(t, http.StatusBadRequest, "oauth.grant_reused")
		s.ExpectRevoked(second)
		third := s.Connect(person)
		advanceClock(t, g, 24*time.Hour)
		s.ExpectRevoked(third)
	})
}

func TestOAuthRefreshAsksOdoo(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, oauthtest.Config, tap.Upstream(t))
	group := g.Odoo.NewGroup(t)
	user := g.Odoo.NewUser(t, group)
	// With no grace, a refresh token that was spent by a failed attempt would end the connection.
	g.Apply(t, "settings: {refresh_grace_seconds: 0, user_group: "+group+"}")
	s := oauthtest.NewClient(t, g, "known")
	person := g.SignIn(t, user)
	tokens, throttled := s.Connect(person), s.Connect(person)

	tap.Inject(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	s.Refresh(tokens.Refresh).ExpectError(t, http.StatusServiceUnavailable,
		"odoo.no_usable_answer", "temporarily_unavailable")
	var last gt.Response
	for i := 0; i < 400 && last.Status != http.StatusTooManyRequests; i++ {
		last = s.Refresh(throttled.Refresh)
	}
	last.ExpectError(t, http.StatusTooManyRequests, "oauth.too_many_refreshes", "temporarily_unavailable")
	tap.Inject(nil)

	g.Odoo.RemoveFromGroup(t, user, group)
	s.Refresh(tokens.Refresh).ExpectError(t, http.StatusBadRequest, "identity.not_in_group", "invalid_grant")
	g.Odoo.AddToGroup(t, user, group)

	g.Apply(t, "blocked_users: ["+user.Login+"]")
	s.Refresh(tokens.Refresh).ExpectError(t, http.StatusBadRequest, "identity.blocked", "invalid_grant")
	g.Apply(t, "blocked_users: []")

	tokens = s.ExpectTokens(s.Refresh(tokens.Refresh))
	s.ExpectWorking(tokens)
	g.Odoo.Admin().Write(t, "res.users", user.ID, gt.Args{"password": "another-password"})
	gt.ExpectPaused(t, g.App(s.ExpectTokens(s.Refresh(tokens.Refresh)).Access))
}

func TestOAuthGrantsOutliveAFailedExchange(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, oauthtest.Config, tap.Upstream(t))
	g.Apply(t, "settings: {refresh_grace_seconds: 0}")
	s, person := oauthtest.NewClient(t, g, "known"), g.SignIn(t, g.Odoo.NewUser(t))
	without := func(table string, request func()) {
		_, err := g.SQL(t).ExecContext(t.Context(), "ALTER TABLE "+table+" RENAME TO away")
		gt.Must(t, err)
		request()
		_, err = g.SQL(t).ExecContext(t.Context(), "ALTER TABLE away RENAME TO "+table)
		gt.Must(t, err)
	}

	code := s.Allow(person, nil)
	without("tokens", func() {
		s.Redeem(code).ExpectError(t, http.StatusInternalServerError, "fault.internal", "server_error")
	})
	tokens := s.ExpectTokens(s.Redeem(code))
	without("tokens", func() {
		s.Refresh(tokens.Refresh).ExpectError(t, http.StatusInternalServerError, "fault.internal", "server_error")
	})
	without("log_inbox", func() { tokens = s.ExpectTokens(s.Refresh(tokens.Refresh)) })
	s.ExpectWorking(tokens)

	released := make(chan struct{})
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		<-released
		tap.Odoo.ServeHTTP(w, r)
	})
	late := s.Refresh(tokens.Refresh)
	close(released)
	late.ExpectError(t, http.StatusServiceUnavailable, "oauth.odoo_slow", "temporarily_unavailable")
	s.ExpectWorking(s.ExpectTokens(s.Refresh(tokens.Refresh)))
}
