package oauth

import (
	"errors"
	"net/http"
	"strings"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// errorCode is an error code of RFC 6749, RFC 7591 or RFC 8707.
type errorCode string

const (
	accessDenied            errorCode = "access_denied"
	invalidClient           errorCode = "invalid_client"
	invalidClientMetadata   errorCode = "invalid_client_metadata"
	invalidGrant            errorCode = "invalid_grant"
	invalidRedirectURI      errorCode = "invalid_redirect_uri"
	invalidRequest          errorCode = "invalid_request"
	invalidTarget           errorCode = "invalid_target"
	serverError             errorCode = "server_error"
	temporarilyUnavailable  errorCode = "temporarily_unavailable"
	unsupportedGrantType    errorCode = "unsupported_grant_type"
	unsupportedResponseType errorCode = "unsupported_response_type"
)

// errMethod is the cause of a request with the wrong HTTP method.
var errMethod = errors.New("method not allowed")

// ErrNeedsAdministrator is among the causes of a refusal that trying again does not mend.
var ErrNeedsAdministrator = errors.New("only an administrator can lift this refusal")

// needsAdministrator adds ErrNeedsAdministrator to a failure's causes. Its error code stays.
func needsAdministrator(err error) error {
	failure := fault.From(err)
	return failure.Because(errors.Join(failure.Cause, ErrNeedsAdministrator))
}

func (c errorCode) Error() string { return string(c) }

// because returns a fault that carries the code as its cause.
func (c errorCode) because(code locale.Code, args ...any) error {
	kind := fault.Invalid
	if c == invalidClient || c == invalidGrant {
		kind = fault.Unauthenticated
	}
	return fault.New(kind, code, args...).Because(c)
}

// codeOf never gives invalid_grant or invalid_client for a temporary failure, since clients throw their tokens away on
// those.
func codeOf(failure *fault.Error) errorCode {
	if code, ok := errors.AsType[errorCode](failure); ok {
		return code
	}
	switch failure.Kind {
	case fault.Unauthenticated, fault.Barred:
		return invalidGrant
	case fault.RateLimited, fault.Unavailable, fault.Unanswered, fault.OdooFailed:
		return temporarilyUnavailable
	case fault.Invalid, fault.Denied, fault.NotFound, fault.SwitchedOff:
		return invalidRequest
	default:
		return serverError
	}
}

// description keeps to the characters that RFC 6749 allows in error_description.
func description(failure *fault.Error) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '"':
			return '\''
		case r < ' ' || r > '~' || r == '\\':
			return '?'
		}
		return r
	}, failure.Error())
}

// writeError answers a failure as RFC 6749 asks.
func writeError(w http.ResponseWriter, err error) {
	failure := fault.From(err)
	code, status := codeOf(failure), gateway.Status(w.Header(), failure)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](failure); {
	case tooLarge:
		status = http.StatusRequestEntityTooLarge
	case errors.Is(failure, errMethod):
		status = http.StatusMethodNotAllowed
	case code == invalidGrant:
		status = http.StatusBadRequest
	case code == invalidClient:
		w.Header().Set("WWW-Authenticate", `Basic realm="odoo-mcpd"`)
	}
	gateway.WriteJSON(w, status, struct {
		Code        errorCode `json:"error"`
		Description string    `json:"error_description"`
	}{code, description(failure)})
}
