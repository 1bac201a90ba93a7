package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

type oauthKey struct{ jose.SigningKey }

func newOAuthKey(t *testing.T) oauthKey {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	gt.Must(t, err)
	return oauthKey{jose.SigningKey{Algorithm: jose.RS256, Key: key}}
}

func (k oauthKey) set() jose.JSONWebKeySet {
	return jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: k.Key.(*rsa.PrivateKey).Public(), Use: "sig"}}}
}

// assert returns the parameters of private_key_jwt, which needs no client_id.
func (k oauthKey) assert(s *oauthScript, changes gt.Args) url.Values {
	s.t.Helper()
	claims := gt.Args{
		"iss": s.id, "sub": s.id, "aud": s.server.Token, "jti": rand.Text(),
		"exp": time.Now().Add(5 * time.Minute).Unix(),
	}
	maps.Copy(claims, changes)
	signer, err := jose.NewSigner(k.SigningKey, nil)
	gt.Must(s.t, err)
	assertion, err := jwt.Signed(signer).Claims(claims).Serialize()
	gt.Must(s.t, err)
	return url.Values{
		"client_id": nil, "client_assertion": {assertion}, "client_assertion_type": {
			"urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
		},
	}
}

func TestOAuthDocuments(t *testing.T) {
	t.Parallel()
	web := newOAuthWeb(t)
	g := gt.Start(t, oauthConfig, web.option)
	person, sound := g.SignIn(t, g.Odoo.NewUser(t)), oauthPublicApp(oauthCallback)
	run := func(name string, test func(*testing.T, *oauthScript)) {
		t.Run(name, func(t *testing.T) { test(t, newOAuthScript(t, g, "")) })
	}

	run("only trusted addresses are fetched", func(t *testing.T, s *oauthScript) {
		for _, s.id = range []string{
			"https://other.example/c", "https://claude.ai.other.example/c", "https://x.claude.ai/c",
			"https://claude.ai:8443/c",
			"https://claude.ai@other.example/c", "http://claude.ai/c", "https://claude.ai/", "https://claude.ai/a/../c",
			"https://claude.ai/c#x",
		} {
			person.Get(t, s.request()).Expect(t, http.StatusBadRequest)
		}
		gt.Same(t, web.requests.Load(), 0)
	})

	run("an unsound document is refused, and not kept", func(t *testing.T, s *oauthScript) {
		for want, change := range map[string]gt.Args{
			"own address":  {"client_id": "https://claude.ai/other"},
			"no secret":    {"client_secret": "x"},
			"name the":     {"token_endpoint_auth_method": "client_secret_basic"},
			"JSON object":  {"redirect_uris": 1},
			"plain http":   {"redirect_uris": []string{"http://app.example/"}},
			"redirect_uri": {"redirect_uris": nil},
		} {
			s.id = web.describe(t, "https://claude.ai/"+rand.Text(), sound, change)
			person.Get(t, s.request(url.Values{"redirect_uri": nil})).Expect(t, http.StatusBadRequest, want)
		}
		s.id = "https://claude.ai/mended"
		web.publish(s.id, "<html>")
		person.Get(t, s.request()).Expect(t, http.StatusBadRequest)
		web.describe(t, s.id, sound)
		before := web.requests.Load()
		gt.Contains(t, person.Get(t, s.request()).Text(), "Some app", "claude.ai")
		s.works(s.connect(person))
		gt.Same(t, web.requests.Load()-before, 1)
		person.Get(t, s.request(url.Values{"response_type": {"token"}})).Expect(t, http.StatusBadRequest)
	})

	run("a fetch is bounded, and its failure is no invalid_client", func(t *testing.T, s *oauthScript) {
		s.id = web.describe(t, "https://claude.ai/large", sound, gt.Args{"logo_uri": strings.Repeat("x", 32<<10)})
		s.refresh("any").Expect(t, http.StatusServiceUnavailable, "temporarily_unavailable", "32 KiB")
		s.id = "https://claude.ai/moved"
		web.describe(t, "https://claude.ai/target", sound, gt.Args{"client_id": s.id})
		web.pages.Store(s.id, http.RedirectHandler("/target", http.StatusFound))
		s.refresh("any").Expect(t, http.StatusServiceUnavailable, "redirects")
		var last gt.Response
		for i := 0; i < 100 && last.Status != http.StatusTooManyRequests; i++ {
			s.id = fmt.Sprint("https://claude.ai/absent/", i)
			last = s.refresh("any")
		}
		last.Expect(t, http.StatusTooManyRequests, "temporarily_unavailable")
	})

	run("private_key_jwt", func(t *testing.T, s *oauthScript) {
		const keysURL = "https://chatgpt.com/keys"
		key, next := newOAuthKey(t), newOAuthKey(t)
		web.publish(keysURL, gt.JSON(t, key.set()))
		signed := gt.Args{"token_endpoint_auth_method": "private_key_jwt"}
		s.id = web.describe(t, "https://chatgpt.com/signed", sound, signed, gt.Args{"jwks_uri": keysURL})
		code, now := s.allow(person, nil), time.Now().Unix()
		for _, proof := range []url.Values{
			nil, next.assert(s, nil), oauthKey{
				jose.SigningKey{Algorithm: jose.HS256, Key: make([]byte, 32)},
			}.assert(s, nil),
			key.assert(s, gt.Args{"aud": "https://other.example"}), key.assert(s, gt.Args{"iss": "other"}),
			key.assert(s, gt.Args{"sub": "known"}),
			key.assert(s, gt.Args{"jti": ""}), key.assert(s, gt.Args{"exp": nil}), key.assert(s,
				gt.Args{"exp": now - 120}), key.assert(s, gt.Args{"exp": now + 7200}),
		} {
			s.redeem(code, proof).Expect(t, http.StatusUnauthorized, "invalid_client")
		}
		proof := key.assert(s, gt.Args{"aud": g.URL})
		tokens := s.granted(s.redeem(code, proof))
		s.refresh(tokens.Refresh, proof).Expect(t, http.StatusUnauthorized, "used before")
		web.publish(keysURL, gt.JSON(t, next.set()))
		s.works(s.granted(s.refresh(tokens.Refresh, next.assert(s, nil))))

		s.id = web.describe(t, "https://chatgpt.com/inline", sound, signed, gt.Args{"jwks": key.set()})
		s.works(s.granted(s.redeem(s.allow(person, nil), key.assert(s, nil))))
		s.id = web.describe(t, "https://chatgpt.com/astray", sound, signed, gt.Args{
			"jwks_uri": "https://other.example/keys",
		})
		s.refresh("any", key.assert(s, nil)).Expect(t, http.StatusUnauthorized, "client_metadata_hosts")

		gt.Same(t, oauthRows(t, g, "client_assertions"), 3)
		oauthLater(t, g, 10*time.Minute)
		g.Server.RunJobs(t.Context())
		gt.Same(t, oauthRows(t, g, "client_assertions"), 0)
	})

	run("a host that is no longer trusted loses its connections' use", func(t *testing.T, s *oauthScript) {
		s.id = web.describe(t, "https://claude.ai/dropped", sound)
		tokens := s.connect(person)
		g.Apply(t, "settings: {client_metadata_hosts: chatgpt.com}")
		s.unauthorized(tokens)
		s.refresh(tokens.Refresh).Expect(t, http.StatusUnauthorized, "client_metadata_hosts")
	})
}
