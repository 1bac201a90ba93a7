package oauth

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

const maxBodyBytes = 256 << 10

func readBody(r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.Invalid, "oauth.request_too_large", limit>>10).Because(err)
	} else if err != nil {
		return nil, invalidRequest.because("oauth.request_broke_off")
	}
	return body, nil
}

// readForm reads parameters from the body alone: a credential in an address would end up in logs.
func readForm(r *http.Request) (url.Values, error) {
	const formType = "application/x-www-form-urlencoded"
	body, err := readBody(r, maxBodyBytes)
	if err != nil {
		return nil, err
	}
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // a malformed one is no form either
	form, err := url.ParseQuery(string(body))
	if err != nil || mediaType != formType {
		return nil, invalidRequest.because("oauth.wrong_content_type", formType)
	}
	return form, checkNoDuplicates(form)
}

// checkNoDuplicates refuses a parameter that is given twice, except resource, which RFC 8707 lets repeat.
func checkNoDuplicates(parameters url.Values) error {
	for name, values := range parameters {
		if len(values) > 1 && name != "resource" {
			return invalidRequest.because("oauth.parameter_twice", name)
		}
	}
	return nil
}

// checkResource refuses to issue a token for anything but the MCP endpoint. An app that names nothing gets that.
func (s *Service) checkResource(parameters url.Values) error {
	for _, resource := range parameters["resource"] {
		if resource != "" && !s.isEndpoint(resource) {
			return invalidTarget.because("oauth.wrong_resource", s.issuer+mcpPath)
		}
	}
	return nil
}

func (s *Service) isEndpoint(resource string) bool {
	address, err := url.Parse(resource)
	return err == nil && !strings.ContainsAny(resource, "?#@") && settings.Origin(address) == s.issuer &&
		slices.Contains([]string{mcpPath, mcpPath + "/", mcpPath + "/rpc"}, address.Path)
}

const (
	scopeAll   = "mcp"
	scopeRead  = "mcp:read"
	scopeWrite = "mcp:write"
)

var allScopes = []string{scopeAll, scopeRead, scopeWrite}

func grantedScope(readOnly bool) string {
	if readOnly {
		return scopeRead
	}
	return strings.Join(allScopes, " ")
}
