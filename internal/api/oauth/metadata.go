package oauth

import (
	"fmt"
	"net/http"

	"github.com/go-jose/go-jose/v4"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/settings"
)

// Challenge is the WWW-Authenticate header of the MCP endpoint's 401. It names both scopes,
// because apps are poor at asking for more later; the person can still withhold writing.
func (s *Service) Challenge(config *settings.Config) string {
	if !config.OAuthOn {
		return `Bearer realm="odoo-mcpd"`
	}
	return fmt.Sprintf(`Bearer resource_metadata="%s", scope="%s %s"`,
		s.issuer+resourceMetadataPath+mcpPath, scopeRead, scopeWrite)
}

// serveResourceMetadata answers with the metadata of RFC 9728.
func (s *Service) serveResourceMetadata(w http.ResponseWriter, _ *http.Request, _ gateway.RequestInfo) error {
	gateway.WriteJSON(w, http.StatusOK, struct {
		Resource      string   `json:"resource"`
		Name          string   `json:"resource_name"`
		Servers       []string `json:"authorization_servers"`
		Scopes        []string `json:"scopes_supported"`
		BearerMethods []string `json:"bearer_methods_supported"`
	}{s.issuer + mcpPath, "Odoo", []string{s.issuer}, allScopes, []string{"header"}})
	return nil
}

// serverMetadata is the document of RFC 8414.
type serverMetadata struct {
	Issuer               string                    `json:"issuer"`
	Authorization        string                    `json:"authorization_endpoint"`
	Token                string                    `json:"token_endpoint"`
	Revocation           string                    `json:"revocation_endpoint"`
	Registration         string                    `json:"registration_endpoint,omitempty"`
	Scopes               []string                  `json:"scopes_supported"`
	ResponseTypes        []string                  `json:"response_types_supported"`
	ResponseModes        []string                  `json:"response_modes_supported"`
	GrantTypes           []string                  `json:"grant_types_supported"`
	ChallengeMethods     []string                  `json:"code_challenge_methods_supported"`
	TokenMethods         []string                  `json:"token_endpoint_auth_methods_supported"`
	TokenAlgorithms      []jose.SignatureAlgorithm `json:"token_endpoint_auth_signing_alg_values_supported,omitempty"`
	RevocationMethods    []string                  `json:"revocation_endpoint_auth_methods_supported"`
	RevocationAlgorithms []jose.SignatureAlgorithm `json:"revocation_endpoint_auth_signing_alg_values_supported,omitempty"`
	SendsIssuer          bool                      `json:"authorization_response_iss_parameter_supported"`
	Documents            bool                      `json:"client_id_metadata_document_supported,omitzero"`
}

func (s *Service) serveServerMetadata(w http.ResponseWriter, _ *http.Request, info gateway.RequestInfo) error {
	m := serverMetadata{
		Issuer: s.issuer, Authorization: s.issuer + AuthorizePath, Token: s.issuer + tokenPath,
		Revocation: s.issuer + revokePath, Scopes: allScopes,
		ResponseTypes: []string{"code"}, ResponseModes: []string{"query"},
		GrantTypes: []string{codeGrant, refreshGrant}, ChallengeMethods: []string{"S256"},
		TokenMethods: []string{methodNone, methodBasic, methodPost},
		SendsIssuer:  true, Documents: info.Config.ClientMetadataDocuments,
	}
	if info.Config.DynamicRegistration {
		m.Registration = s.issuer + registerPath
	}
	if m.Documents {
		m.TokenMethods, m.TokenAlgorithms = append(m.TokenMethods, methodPrivateKeyJWT), assertionAlgorithms
	}
	m.RevocationMethods, m.RevocationAlgorithms = m.TokenMethods, m.TokenAlgorithms
	gateway.WriteJSON(w, http.StatusOK, m)
	return nil
}
