package oauth

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"odoo-mcpd/internal/content/outbound"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/settings/redirect"
)

const (
	maxDocumentBytes = 32 << 10
	maxDocuments     = 256
	documentTimeout  = 5 * time.Second
	documentTTL      = 10 * time.Minute
)

// fetchRate bounds the fetches that one address can cause, for anyone can name a document.
var fetchRate = throttle.Rate{Count: 30, Per: time.Minute}

// clientMetadata is a client ID metadata document.
type clientMetadata struct {
	registration
	ClientID string         `json:"client_id"`
	Methods  []string       `json:"token_endpoint_auth_methods_supported"`
	Secret   string         `json:"client_secret"`
	KeysURL  string         `json:"jwks_uri"`
	Keys     jsontext.Value `json:"jwks"`
}

func (m *clientMetadata) allows(method string) bool {
	return cmp.Or(m.Method, methodNone) == method || slices.Contains(m.Methods, method)
}

func parseClientMetadata(body []byte, id string) (*clientMetadata, error) {
	var m clientMetadata
	switch err := json.Unmarshal(body, &m); {
	case err != nil:
		return nil, invalidClient.because("oauth.document_not_json")
	case m.ClientID != id:
		return nil, invalidClient.because("oauth.document_id_mismatch")
	case m.Secret != "" || !m.allows(methodNone) && !m.allows(methodPrivateKeyJWT):
		return nil, invalidClient.because("oauth.document_has_secret", methodNone, methodPrivateKeyJWT)
	}
	return &m, nil
}

func (s *Service) documentClient(ctx context.Context, info gateway.RequestInfo, id string) (*Client, error) {
	address, err := trustedURL(info, id)
	if err != nil {
		return nil, err
	}
	m, err := fetch(ctx, s.documents, info, address, documentTTL, func(body []byte) (*clientMetadata, error) {
		return parseClientMetadata(body, id)
	})
	if err != nil {
		return nil, err
	}
	return &Client{
		ID: id, Name: displayName(cmp.Or(m.Name, address.Host)), Host: address.Host,
		redirectURIs: m.RedirectURIs, public: m.allows(methodNone), document: m,
	}, nil
}

// trustedURL parses the address of an app's document or keys, if that may be fetched.
func trustedURL(info gateway.RequestInfo, text string) (*url.URL, error) {
	switch address, err := redirect.Parse(text); {
	case !info.Config.ClientMetadataDocuments:
		return nil, needsAdministrator(invalidClient.because("oauth.documents_off"))
	case err != nil:
		return nil, invalidClient.because("oauth.document_bad_address", err)
	case !info.Config.TrustsDocumentAt(address):
		return nil, needsAdministrator(invalidClient.because("oauth.document_host_untrusted", address.Host))
	case len(address.Path) <= 1:
		return nil, invalidClient.because("oauth.document_no_path")
	default:
		return address, nil
	}
}

// documentCache fetches what apps publish about themselves, and keeps it for a while.
type documentCache struct {
	web      outbound.Client
	cache    *lru.Cache[string, document]
	fetching singleflight.Group
	fetches  *throttle.Limiter[netip.Prefix]
}

type document struct {
	body    []byte
	fetched time.Time
}

func newDocumentCache(web outbound.Client) *documentCache {
	cache, _ := lru.New[string, document](maxDocuments) // fails only for a size below one
	return &documentCache{web: web, cache: cache, fetches: throttle.NewLimiter[netip.Prefix]("documents for", nil)}
}

// fetch returns a parsed document that is at most maxAge old. One that does not parse is not kept.
func fetch[T any](
	ctx context.Context, d *documentCache, info gateway.RequestInfo, address *url.URL, maxAge time.Duration,
	parse func([]byte) (T, error),
) (parsed T, err error) {
	key := address.String()
	if known, ok := d.cache.Get(key); ok && info.Time.Sub(known.fetched) < maxAge {
		return parse(known.body)
	}
	// Others may be waiting for this fetch, so it outlasts a caller who hangs up.
	body, err, _ := d.fetching.Do(key, func() (any, error) {
		return d.download(context.WithoutCancel(ctx), info.Address, address)
	})
	if err != nil {
		return parsed, err
	}
	if parsed, err = parse(body.([]byte)); err == nil {
		d.cache.Add(key, document{body.([]byte), info.Time})
	}
	return parsed, err
}

func (d *documentCache) download(ctx context.Context, from netip.Addr, address *url.URL) ([]byte, error) {
	if err := d.fetches.Allow(ctx, throttle.Network(from), fetchRate, "oauth.too_many_documents"); err != nil {
		return nil, err
	}
	response, err := d.web.Get(ctx, outbound.Request{
		URL: address, Header: http.Header{"Accept": {"application/json"}},
		MaxBytes: maxDocumentBytes, Timeout: documentTimeout,
	})
	if err != nil {
		// The failure may be temporary, and must not make the client give up its tokens.
		failure := fault.From(err)
		return nil, fault.New(fault.Unavailable, "oauth.document_not_fetched", failure).Because(failure.Cause)
	}
	return response.Body, nil
}
