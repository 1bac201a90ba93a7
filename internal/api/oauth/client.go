package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

// The client authentication methods of the token endpoint.
const (
	methodNone          = "none"
	methodBasic         = "client_secret_basic"
	methodPost          = "client_secret_post"
	methodPrivateKeyJWT = "private_key_jwt"
)

// Client is an OAuth client: registered by an administrator, by itself, or through a metadata document.
type Client struct {
	ID, Name string
	// Registered is true if an administrator registered the client.
	Registered bool
	// Host is where the app's metadata document is, if it has one.
	Host string

	redirectURIs []string
	// A public client needs no proof but PKCE.
	public     bool
	secretHash string
	document   *clientMetadata
}

func (s *Service) findClient(ctx context.Context, info gateway.RequestInfo, id string) (*Client, error) {
	switch app := info.Config.App(id); {
	case id == "":
		return nil, invalidClient.because("oauth.client_id_missing")
	case strings.HasPrefix(id, settings.DocumentPrefix):
		return s.documentClient(ctx, info, id)
	case app == nil:
		return s.selfRegisteredClient(ctx, info, id)
	case app.Deactivated:
		return nil, errDeactivated
	default:
		return &Client{
			ID: id, Name: app.Name, Registered: true, redirectURIs: app.RedirectURIs, public: !app.Confidential,
			secretHash: app.SecretHash,
		}, nil
	}
}

var (
	errDeactivated = needsAdministrator(invalidClient.because("oauth.deactivated"))
	errUnknownApp  = invalidClient.because("oauth.unknown_client")
)

func (s *Service) selfRegisteredClient(ctx context.Context, info gateway.RequestInfo, id string) (*Client, error) {
	if !selfRegisteredID.MatchString(id) {
		return nil, errUnknownApp
	}
	switch app, err := s.Store.SelfRegisteredApp(ctx, id, abandonedBefore(info.Config, info.Time)); {
	case errors.Is(err, store.ErrNotFound):
		return nil, errUnknownApp
	case err != nil:
		return nil, err
	case app.Deactivated:
		return nil, errDeactivated
	default:
		return &Client{
			ID: id, Name: app.Name, redirectURIs: app.RedirectURIs, public: app.SecretHash == "",
			secretHash: app.SecretHash,
		}, nil
	}
}

// authenticate returns the app behind a request to the token or the revocation endpoint.
func (s *Service) authenticate(r *http.Request, info gateway.RequestInfo, form url.Values) (*Client, error) {
	if form.Get("client_assertion") != "" {
		return s.authenticateByAssertion(r.Context(), info, form)
	}
	id, secret, err := presentedSecret(r, form)
	if err != nil {
		return nil, err
	}
	switch app, err := s.findClient(r.Context(), info, id); {
	case err != nil || app.public:
		return app, err
	case app.document != nil:
		return nil, invalidClient.because("oauth.assertion_required", methodPrivateKeyJWT)
	case app.secretHash == "":
		return nil, invalidClient.because("oauth.no_secret_yet")
	case !app.hasSecret(secret):
		return nil, invalidClient.because("oauth.wrong_secret")
	default:
		return app, nil
	}
}

// presentedSecret reads the client id and the secret from Basic authentication, or else from the form.
func presentedSecret(r *http.Request, form url.Values) (id, secret string, err error) {
	user, password, basic := r.BasicAuth()
	if !basic {
		return form.Get("client_id"), form.Get("client_secret"), nil
	}
	if id, err = url.QueryUnescape(user); err != nil || cmp.Or(form.Get("client_id"), id) != id {
		return "", "", invalidClient.because("oauth.client_mismatch")
	}
	return id, password, nil
}

// hasSecret takes a secret form-encoded, as RFC 6749 wants it in a Basic header, and as it is, which many apps send.
func (c *Client) hasSecret(secret string) bool {
	decoded, _ := url.QueryUnescape(secret) // "" is no app's secret
	return secrets.Equal(secrets.Digest(secret), c.secretHash) || secrets.Equal(secrets.Digest(decoded), c.secretHash)
}

// displayName is what an app calls itself, without the invisible characters that could disguise the text around it.
func displayName(claimed string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) {
			return r
		}
		return -1
	}, claimed)
	return cmp.Or(fmt.Sprintf("%.*s", settings.MaxAppName, strings.Join(strings.Fields(visible), " ")), "Unnamed app")
}
