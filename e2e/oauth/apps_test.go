package oauth

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/api/oauth"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
)

func TestOAuthRegistrationRefusals(t *testing.T) {
	t.Parallel()
	s := oauthtest.NewClient(t, gt.Start(t, oauthtest.Config), "")
	var uris []string
	for i := range 11 {
		uris = append(uris, fmt.Sprint(oauthtest.Callback, i))
	}
	long := oauthtest.Callback + strings.Repeat("x", 2048-len(oauthtest.Callback))
	s.Register(oauthtest.PublicApp(uris[:10]...))
	s.Register(oauthtest.PublicApp(long))
	for _, uris := range [][]string{
		nil, uris, {oauthtest.Callback, long + "x"}, {
			"http://app.example/", "javascript://x/", oauthtest.Callback + "#x", "other://app/",
		},
	} {
		s.TryRegister(oauthtest.PublicApp(uris...)).Expect(t, http.StatusBadRequest, "invalid_redirect_uri")
	}
	for key, value := range (gt.Args{
		"token_endpoint_auth_method": "tls_client_auth", "grant_types": []string{"implicit"},
		"response_types": []string{"token"}, "redirect_uris": oauthtest.Callback,
	}) {
		metadata := oauthtest.PublicApp(oauthtest.Callback)
		metadata[key] = value
		s.TryRegister(metadata).Expect(t, http.StatusBadRequest, "invalid_client_metadata")
	}
	s.TryRegister(gt.Args{"client_name": strings.Repeat("x", 16<<10)}).
		ExpectError(t, http.StatusRequestEntityTooLarge, "oauth.request_too_large", "16")
	gt.Same(t, s.Register(gt.Args{"client_name": strings.Repeat("é", 5000), "redirect_uris": uris[:1]}).Name,
		strings.Repeat("é", 100))
	gt.Same(t, s.Gateway.CountRows(t, "self_registered_apps"), 3)
}

func TestOAuthRegistrationLimits(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthtest.Config)
	g.Apply(t, "settings: {max_self_registered_apps: 13}")
	person, metadata := g.SignIn(t, g.Odoo.NewUser(t)), oauthtest.PublicApp(oauthtest.Callback)
	busy, used, unused := oauthtest.NewClient(t, g, ""), oauthtest.NewClient(t, g, ""), oauthtest.NewClient(t, g, "")

	answers := gt.AtOnce(14, func() gt.Response { return busy.TryRegister(metadata) })
	gt.Same(t, len(slices.DeleteFunc(answers, func(answer gt.Response) bool {
		return answer.Status != http.StatusCreated
	})), 10)
	used.Register(metadata)
	tokens := used.Connect(person)
	unused.Register(metadata)
	advanceClock(t, g, 55*time.Minute)
	busy.TryRegister(metadata).ExpectError(t, http.StatusTooManyRequests, "oauth.too_many_registrations")
	advanceClock(t, g, 5*time.Minute)
	busy.Register(metadata)

	advanceClock(t, g, 70*time.Hour)
	busy.TryRegister(metadata).ExpectError(t, http.StatusTooManyRequests, "oauth.too_many_clients")
	person.Get(t, unused.AuthorizeURL()).Expect(t, http.StatusOK)
	// At 72 hours an unused app is gone, whether or not the job has run.
	advanceClock(t, g, time.Hour)
	busy.Register(metadata)
	person.Get(t, unused.AuthorizeURL()).ExpectError(t, http.StatusBadRequest, "oauth.unknown_client")
	g.Server.RunJobs(t.Context())
	gt.Same(t, g.CountRows(t, "self_registered_apps"), 3)
	used.ExpectWorking(used.ExpectTokens(used.Refresh(tokens.Refresh)))
}

func TestOAuthAppsCountOnlyWhileTheyAreUsed(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	g := gt.Start(t, oauthtest.Config)
	g.Apply(t, "settings: {max_self_registered_apps: 1}")
	person, metadata := g.SignIn(t, g.Odoo.NewUser(t)), oauthtest.PublicApp(oauthtest.Callback)
	first, second := oauthtest.NewClient(t, g, ""), oauthtest.NewClient(t, g, "")
	first.Register(metadata)
	first.Connect(person)
	advanceClock(t, g, 29*day)
	second.TryRegister(metadata).ExpectError(t, http.StatusTooManyRequests, "oauth.too_many_clients")
	g.Server.RunJobs(t.Context())

	// Its refresh token has run out, but it may still come back with its client id.
	advanceClock(t, g, 4*day)
	second.Register(metadata)
	advanceClock(t, g, 360*day)
	g.Server.RunJobs(t.Context())
	person.Get(t, first.AuthorizeURL()).Expect(t, http.StatusOK)
	advanceClock(t, g, day)
	g.Server.RunJobs(t.Context())
	gt.Same(t, g.CountRows(t, "self_registered_apps"), 0)
}

func TestOAuthDeactivationEndsConnections(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthtest.Config)
	person := g.SignIn(t, g.Odoo.NewUser(t))
	known, self := oauthtest.NewClient(t, g, "known"), oauthtest.NewClient(t, g, "")
	self.Register(oauthtest.PublicApp(oauthtest.Callback))
	knownTokens, selfTokens := known.Connect(person), self.Connect(person)

	g.Apply(t, strings.Replace(oauthtest.Apps, "client_id: known,", "client_id: known, deactivated: true,", 1))
	known.ExpectUnauthorized(knownTokens)
	known.Refresh(knownTokens.Refresh).ExpectError(t, http.StatusUnauthorized, "oauth.deactivated", "invalid_client")
	person.Get(t, known.AuthorizeURL()).ExpectError(t, http.StatusBadRequest, "oauth.deactivated")
	g.Apply(t, oauthtest.Apps)
	known.ExpectRevoked(knownTokens)
	knownTokens = known.Connect(person)
	g.Server.RunJobs(t.Context())
	gt.Same(t, g.CountRows(t, "connections WHERE app_id = 'known'"), 1)
	self.ExpectWorking(selfTokens)

	apps := oauth.NewApps(g.Store, g.Server.Identity())
	gt.Must(t, apps.SetDeactivated(t.Context(), self.ID, true))
	person.Get(t, self.AuthorizeURL()).ExpectError(t, http.StatusBadRequest, "oauth.deactivated")
	gt.Must(t, apps.SetDeactivated(t.Context(), self.ID, false))
	self.ExpectRevoked(selfTokens)
	known.ExpectWorking(knownTokens)

	// An export that is applied elsewhere brings a confidential app without its secret.
	g.Apply(t, strings.Replace(oauthtest.Apps, "client_id: known,", "client_id: known, confidential: true,", 1))
	known.Refresh(knownTokens.Refresh).ExpectError(t, http.StatusUnauthorized, "oauth.no_secret_yet")
}
