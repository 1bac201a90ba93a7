package oauth

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/settings/redirect"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

const maxRegistrationBytes = 16 << 10

var selfRegisteredID = regexp.MustCompile(`^` + settings.SelfRegisteredPrefix + `\w+$`)

// registration is what an app says of itself (RFC 7591), as far as it matters here.
type registration struct {
	Name          string   `json:"client_name"`
	RedirectURIs  []string `json:"redirect_uris"`
	Method        string   `json:"token_endpoint_auth_method"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
}

// registrationResponse is the client information response of RFC 7591.
type registrationResponse struct {
	registration
	ClientID string `json:"client_id"`
	IssuedAt int64  `json:"client_id_issued_at"`
	Secret   string `json:"client_secret,omitempty"`
	// SecretExpiry goes with a secret, and is zero for never.
	SecretExpiry *int64 `json:"client_secret_expires_at,omitzero"`
}

func (s *Service) register(w http.ResponseWriter, r *http.Request, info gateway.RequestInfo) error {
	config := info.Config
	if !config.DynamicRegistration {
		return fault.New(fault.SwitchedOff, "oauth.registration_off")
	}
	body, err := readBody(r, maxRegistrationBytes)
	if err != nil {
		return err
	}
	response := registrationResponse{
		ClientID: settings.SelfRegisteredPrefix + strings.ToLower(rand.Text()), IssuedAt: info.Time.Unix(),
	}
	if response.registration, err = parseRegistration(body, config); err != nil {
		return err
	}
	app := store.SelfRegisteredApp{
		ClientID: response.ClientID, Name: response.Name, RedirectURIs: response.RedirectURIs,
		Network: throttle.Network(info.Address).String(), Registered: info.Time,
	}
	if response.Method != methodNone {
		response.Secret, response.SecretExpiry = secrets.New("client"), new(int64)
		app.SecretHash = secrets.Digest(response.Secret)
	}
	limits := store.RegistrationLimits{
		PerHour: config.RegistrationsPerHour, Total: config.MaxSelfRegisteredApps,
		Abandoned: abandonedBefore(config, info.Time),
	}
	switch err := s.Store.AddSelfRegisteredApp(r.Context(), app, limits); {
	case errors.Is(err, store.ErrTooManyFromNetwork):
		return fault.Wait(time.Hour, "oauth.too_many_registrations")
	case errors.Is(err, store.ErrTooManyApps):
		return fault.New(fault.RateLimited, "oauth.too_many_clients")
	case err != nil:
		return err
	}
	gateway.WriteJSON(w, http.StatusCreated, response)
	return nil
}

// parseRegistration returns what is granted of a request. It leaves out, rather than refuses, the
// grant types and redirect URIs that cannot be had, since apps ask for all that they could use.
func parseRegistration(body []byte, config *settings.Config) (registration, error) {
	var requested registration
	if json.Unmarshal(body, &requested) != nil {
		return requested, invalidClientMetadata.because("oauth.bad_client_metadata")
	}
	granted := registration{
		Name: displayName(requested.Name), Method: cmp.Or(requested.Method, methodBasic),
		GrantTypes: []string{codeGrant, refreshGrant}, ResponseTypes: []string{"code"},
	}
	switch {
	case !slices.Contains([]string{methodNone, methodBasic, methodPost}, granted.Method):
		return requested, invalidClientMetadata.because("oauth.bad_auth_method", methodNone, methodBasic, methodPost)
	case len(requested.GrantTypes) > 0 && !slices.Contains(requested.GrantTypes, codeGrant),
		len(requested.ResponseTypes) > 0 && !slices.Contains(requested.ResponseTypes, "code"):
		return requested, invalidClientMetadata.because("oauth.only_code_flow", codeGrant)
	case len(requested.RedirectURIs) == 0 || len(requested.RedirectURIs) > redirect.MaxURIs,
		slices.ContainsFunc(requested.RedirectURIs, func(uri string) bool { return len(uri) > redirect.MaxLength }):
		return requested, invalidRedirectURI.because("oauth.redirect_uri_count", redirect.MaxURIs, redirect.MaxLength)
	}
	var firstProblem error
	for _, uri := range requested.RedirectURIs {
		if _, err := config.AllowRedirect(uri); err != nil {
			firstProblem = cmp.Or(firstProblem, err)
		} else if !slices.Contains(granted.RedirectURIs, uri) {
			granted.RedirectURIs = append(granted.RedirectURIs, uri)
		}
	}
	if len(granted.RedirectURIs) == 0 {
		return requested, invalidRedirectURI.because("oauth.no_redirect_uri_allowed", firstProblem)
	}
	return granted, nil
}

// abandonedBefore is the latest registration time at which an app that never connected no longer exists.
func abandonedBefore(config *settings.Config, now time.Time) time.Time {
	return now.Add(-time.Duration(config.UnusedAppHours) * time.Hour)
}
