package oauth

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

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
)

type signingKey struct{ jose.SigningKey }

func newSigningKey(t *testing.T) signingKey {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	gt.Must(t, err)
	return signingKey{jose.SigningKey{Algorithm: jose.RS256, Key: key}}
}

func (k signingKey) set() jose.JSONWebKeySet {
	return jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: k.Key.(*rsa.PrivateKey).Public(), Use: "sig"}}}
}

// assert returns the parameters of private_key_jwt, which needs no client_id.
func (k signingKey) assert(s *oauthtest.Client, changes gt.Args) url.Values {
	s.T.Helper()
	claims := gt.Args{
		"iss": s.ID, "sub": s.ID, "aud": s.Server.Token, "jti": rand.Text(),
		"exp": time.Now().Add(5 * time.Minute).Unix(),
	}
	maps.Copy(claims, changes)
	signer, err := jose.NewSigner(k.SigningKey, nil)
	gt.Must(s.T, err)
	assertion, err := jwt.Signed(signer).Claims(claims).Serialize()
	gt.Must(s.T, err)
	return url.Values{
		"client_id": nil, "client_assertion": {assertion}, "client_assertion_type": {
			"urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
		},
	}
}

func TestOAuthDocuments(t *testing.T) {
	t.Parallel()
	web := newDocumentHosts(t)
	g := gt.Start(t, oauthtest.Config, web.option)
	person, valid := g.SignIn(t, g.Odoo.NewUser(t)), oauthtest.PublicApp(oauthtest.Callback)
	run := func(name string, test func(*testing.T, *oauthtest.Client)) {
		t.Run(name, func(t *testing.T) { test(t, oauthtest.NewClient(t, g, "")) })
	}

	run("only trusted addresses are fetched", func(t *testing.T, s *oauthtest.Client) {
		for code, ids := range map[locale.Code][]string{
			"plain.oauth.document_host_untrusted": {
				"https://other.example/c", "https://claude.ai.other.example/c", "https://x.claude.ai/c",
				"https://claude.ai:8443/c",
			},
			"oauth.document_bad_address": {
				"https://claude.ai@other.example/c", "https://claude.ai/a/../c", "https://claude.ai/c#x",
			},
			"oauth.document_no_path": {"https://claude.ai/"},
			"oauth.unknown_client":   {"http://claude.ai/c"},
		} {
			for _, s.ID = range ids {
				person.Get(t, s.AuthorizeURL()).ExpectError(t, http.StatusBadRequest, code)
			}
		}
		gt.Same(t, web.requests.Load(), 0)
	})

	run("an invalid document is refused, and not kept", func(t *testing.T, s *oauthtest.Client) {
		for want, change := range map[string]gt.Args{
			"own address":  {"client_id": "https://claude.ai/other"},
			"no secret":    {"client_secret": "x"},
			"name the":     {"token_endpoint_auth_method": "client_secret_basic"},
			"JSON object":  {"redirect_uris": 1},
			"plain http":   {"redirect_uris": []string{"http://app.example/"}},
			"redirect_uri": {"redirect_uris": nil},
		} {
			s.ID = web.describe(t, "https://claude.ai/"+rand.Text(), valid, change)
			person.Get(t, s.AuthorizeURL(url.Values{"redirect_uri": nil})).Expect(t, http.StatusBadRequest, want)
		}
		s.ID = "https://claude.ai/mended"
		web.publish(s.ID, "<html>")
		person.Get(t, s.AuthorizeURL()).ExpectError(t, http.StatusBadRequest, "oauth.document_not_json")
		web.describe(t, s.ID, valid)
		before := web.requests.Load()
		gt.Contains(t, person.Get(t, s.AuthorizeURL()).Text(), "Some app", "claude.ai")
		s.ExpectWorking(s.Connect(person))
		gt.Same(t, web.requests.Load()-before, 1)
		person.Get(t, s.AuthorizeURL(url.Values{"response_type": {"token"}})).
			ExpectError(t, http.StatusBadRequest, "oauth.bad_response_type")
	})

	run("a fetch is bounded, and its failure is no invalid_client", func(t *testing.T, s *oauthtest.Client) {
		s.ID = web.describe(t, "https://claude.ai/large", valid, gt.Args{"logo_uri": strings.Repeat("x", 32<<10)})
		s.Refresh("any").ExpectError(t, http.StatusServiceUnavailable,
			"content.response_too_large", "temporarily_unavailable", "32")
		s.ID = "https://claude.ai/moved"
		web.describe(t, "https://claude.ai/target", valid, gt.Args{"client_id": s.ID})
		web.pages.Store(s.ID, http.RedirectHandler("/target", http.StatusFound))
		s.Refresh("any").ExpectError(t, http.StatusServiceUnavailable, "content.too_many_redirects")
		var last gt.Response
		for i := 0; i < 100 && last.Status != http.StatusTooManyRequests; i++ {
			s.ID = fmt.Sprint("https://claude.ai/absent/", i)
			last = s.Refresh("any")
		}
		last.ExpectError(t, http.StatusTooManyRequests, "oauth.too_many_documents", "temporarily_unavailable")
	})

	run("private_key_jwt", func(t *testing.T, s *oauthtest.Client) {
		const keysURL = "https://chatgpt.com/keys"
		key, next := newSigningKey(t), newSigningKey(t)
		web.publish(keysURL, gt.JSON(t, key.set()))
		signed := gt.Args{"token_endpoint_auth_method": "private_key_jwt"}
		s.ID = web.describe(t, "https://chatgpt.com/signed", valid, signed, gt.Args{"jwks_uri": keysURL})
		code, now := s.Allow(person, nil), time.Now().Unix()
		for _, proof := range []url.Values{
			nil, next.assert(s, nil), signingKey{
				jose.SigningKey{Algorithm: jose.HS256, Key: make([]byte, 32)},
			}.assert(s, nil),
			key.assert(s, gt.Args{"aud": "https://other.example"}), key.assert(s, gt.Args{"iss": "other"}),
			key.assert(s, gt.Args{"sub": "known"}),
			key.assert(s, gt.Args{"jti": ""}), key.assert(s, gt.Args{"exp": nil}), key.assert(s,
				gt.Args{"exp": now - 120}), key.assert(s, gt.Args{"exp": now + 7200}),
		} {
			s.Redeem(code, proof).Expect(t, http.StatusUnauthorized, "invalid_client")
		}
		proof := key.assert(s, gt.Args{"aud": g.URL})
		tokens := s.ExpectTokens(s.Redeem(code, proof))
		s.Refresh(tokens.Refresh, proof).ExpectError(t, http.StatusUnauthorized, "oauth.assertion_replayed")
		web.publish(keysURL, gt.JSON(t, next.set()))
		s.ExpectWorking(s.ExpectTokens(s.Refresh(tokens.Refresh, next.assert(s, nil))))

		s.ID = web.describe(t, "https://chatgpt.com/inline", valid, signed, gt.Args{"jwks": key.set()})
		s.ExpectWorking(s.ExpectTokens(s.Redeem(s.Allow(person, nil), key.assert(s, nil))))
		s.ID = web.describe(t, "https://chatgpt.com/astray", valid, signed, gt.Args{
			"jwks_uri": "https://other.example/keys",
		})
		s.Refresh("any", key.assert(s, nil)).ExpectError(t, http.StatusUnauthorized, "oauth.document_host_untrusted")

		gt.Same(t, g.CountRows(t, "client_assertions"), 3)
		advanceClock(t, g, 10*time.Minute)
		g.Server.RunJobs(t.Context())
		gt.Same(t, g.CountRows(t, "client_assertions"), 0)
	})

	run("a host that is no longer trusted loses its connections' use", func(t *testing.T, s *oauthtest.Client) {
		s.ID = web.describe(t, "https://claude.ai/dropped", valid)
		tokens := s.Connect(person)
		g.Apply(t, "settings: {client_metadata_hosts: chatgpt.com}")
		s.ExpectUnauthorized(tokens)
		s.Refresh(tokens.Refresh).ExpectError(t, http.StatusUnauthorized, "oauth.document_host_untrusted")
	})
}
