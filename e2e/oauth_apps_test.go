package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/api/oauth"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestOAuthRegistrationRefusals(t *testing.T) {
	t.Parallel()
	s := newOAuthScript(t, gt.Start(t, oauthConfig), "")
	var uris []string
	for i := range 11 {
		uris = append(uris, fmt.Sprint(oauthCallback, i))
	}
	long := oauthCallback + strings.Repeat("x", 2048-len(oauthCallback))
	s.register(oauthPublicApp(uris[:10]...))
	s.register(oauthPublicApp(long))
	for _, uris := range [][]string{
		nil, uris, {oauthCallback, long + "x"}, {
			"http://app.example/", "javascript://x/", oauthCallback + "#x", "other://app/",
		},
	} {
		s.tryRegister(oauthPublicApp(uris...)).Expect(t, http.StatusBadRequest, "invalid_redirect_uri")
	}
	for key, value := range (gt.Args{
		"token_endpoint_auth_method": "tls_client_auth", "grant_types": []string{"implicit"},
		"response_types": []string{"token"}, "redirect_uris": oauthCallback,
	}) {
		metadata := oauthPublicApp(oauthCallback)
		metadata[key] = value
		s.tryRegister(metadata).Expect(t, http.StatusBadRequest, "invalid_client_metadata")
	}
	s.tryRegister(gt.Args{"client_name": strings.Repeat("x", 16<<10)}).Expect(t, http.StatusRequestEntityTooLarge,
		"16 KiB")
	gt.Same(t, s.register(gt.Args{"client_name": strings.Repeat("é", 5000), "redirect_uris": uris[:1]}).Name,
		strings.Repeat("é", 100))
	gt.Same(t, oauthRows(t, s.g, "self_registered_apps"), 3)
}

func TestOAuthRegistrationLimits(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthConfig)
	g.Apply(t, "settings: {max_self_registered_apps: 13}")
	person, metadata := g.SignIn(t, g.Odoo.NewUser(t)), oauthPublicApp(oauthCallback)
	busy, used, unused := newOAuthScript(t, g, ""), newOAuthScript(t, g, ""), newOAuthScript(t, g, "")

	answers := oauthAtOnce(14, func() gt.Response { return busy.tryRegister(metadata) })
	gt.Same(t, len(slices.DeleteFunc(answers, func(answer gt.Response) bool {
		return answer.Status != http.StatusCreated
	})), 10)
	used.register(metadata)
	tokens := used.connect(person)
	unused.register(metadata)
	oauthLater(t, g, 55*time.Minute)
	busy.tryRegister(metadata).Expect(t, http.StatusTooManyRequests, "Too many app registrations from this address")
	oauthLater(t, g, 5*time.Minute)
	busy.register(metadata)

	oauthLater(t, g, 70*time.Hour)
	busy.tryRegister(metadata).Expect(t, http.StatusTooManyRequests, "max_self_registered_apps")
	person.Get(t, unused.request()).Expect(t, http.StatusOK)
	// At 72 hours an unused app is gone, whether or not the job has run.
	oauthLater(t, g, time.Hour)
	busy.register(metadata)
	person.Get(t, unused.request()).Expect(t, http.StatusBadRequest, "not registered")
	g.Server.RunJobs(t.Context())
	gt.Same(t, oauthRows(t, g, "self_registered_apps"), 3)
	used.works(used.granted(used.refresh(tokens.Refresh)))
}

func TestOAuthAppsCountOnlyWhileTheyAreUsed(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	g := gt.Start(t, oauthConfig)
	g.Apply(t, "settings: {max_self_registered_apps: 1}")
	person, metadata := g.SignIn(t, g.Odoo.NewUser(t)), oauthPublicApp(oauthCallback)
	first, second := newOAuthScript(t, g, ""), newOAuthScript(t, g, "")
	first.register(metadata)
	first.connect(person)
	oauthLater(t, g, 29*day)
	second.tryRegister(metadata).Expect(t, http.StatusTooManyRequests, "max_self_registered_apps")
	g.Server.RunJobs(t.Context())

	// Its refresh token has run out, but it may still come back with its client id.
	oauthLater(t, g, 4*day)
	second.register(metadata)
	oauthLater(t, g, 360*day)
	g.Server.RunJobs(t.Context())
	person.Get(t, first.request()).Expect(t, http.StatusOK)
	oauthLater(t, g, day)
	g.Server.RunJobs(t.Context())
	gt.Same(t, oauthRows(t, g, "self_registered_apps"), 0)
}

func TestOAuthDeactivationEndsConnections(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthConfig)
	person := g.SignIn(t, g.Odoo.NewUser(t))
	known, self := newOAuthScript(t, g, "known"), newOAuthScript(t, g, "")
	self.register(oauthPublicApp(oauthCallback))
	knownTokens, selfTokens := known.connect(person), self.connect(person)

	g.Apply(t, strings.Replace(oauthApps, "client_id: known,", "client_id: known, deactivated: true,", 1))
	known.unauthorized(knownTokens)
	known.refresh(knownTokens.Refresh).Expect(t, http.StatusUnauthorized, "invalid_client")
	person.Get(t, known.request()).Expect(t, http.StatusBadRequest, "deactivated")
	g.Apply(t, oauthApps)
	known.ended(knownTokens)
	knownTokens = known.connect(person)
	g.Server.RunJobs(t.Context())
	gt.Same(t, oauthRows(t, g, "connections WHERE app_id = 'known'"), 1)
	self.works(selfTokens)

	apps := oauth.NewApps(g.Store, g.Server.Identity())
	gt.Must(t, apps.SetDeactivated(t.Context(), self.id, true))
	person.Get(t, self.request()).Expect(t, http.StatusBadRequest, "deactivated")
	gt.Must(t, apps.SetDeactivated(t.Context(), self.id, false))
	self.ended(selfTokens)
	known.works(knownTokens)

	// An export that is applied elsewhere brings a confidential app without its secret.
	g.Apply(t, strings.Replace(oauthApps, "client_id: known,", "client_id: known, confidential: true,", 1))
	known.refresh(knownTokens.Refresh).Expect(t, http.StatusUnauthorized, "no secret yet")
}
