package gateway

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

// APIHandler serves the routes that apps call: only while the master switch is on, and to no web page
// but those of listed origins. refuse answers in the door's own protocol.
func (g *Gateway) APIHandler(
	refuse func(http.ResponseWriter, error), serve func(http.ResponseWriter, *http.Request, RequestInfo),
) http.Handler {
	ours := settings.Origin(g.parts.PublicURL)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Vary", "Origin")
		info, err := g.Inspect(r)
		switch origin := r.Header.Get("Origin"); {
		case err != nil:
			refuse(w, err)
		case !info.Config.Enabled:
			refuse(w, fault.New(fault.SwitchedOff, "gateway.switched_off", ours))
		case origin == "" || origin == ours:
			serve(w, r, info)
		case !slices.Contains(info.Config.AllowedOrigins, origin):
			refuse(w, fault.New(fault.Denied, "gateway.origin_not_allowed"))
		case !share(w, r, origin):
			serve(w, r, info)
		}
	})
}

// share lets a listed origin read the answer, and reports whether the request was only its preflight.
func share(w http.ResponseWriter, r *http.Request, origin string) (answered bool) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After, X-Request-Id")
	if r.Method != http.MethodOptions {
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST")
	header.Set("Access-Control-Allow-Headers",
		"Authorization, Content-Type, Accept, Mcp-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id")
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// Status returns the HTTP status of a failure, and sets the headers that go with it.
func Status(header http.Header, failure *fault.Error) int {
	if failure.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(int(failure.RetryAfter/time.Second)))
	}
	switch failure.Kind {
	case fault.Invalid, fault.OdooRefused:
		return http.StatusBadRequest
	case fault.Unauthenticated:
		return http.StatusUnauthorized
	case fault.Denied, fault.Barred, fault.Paused, fault.OdooDenied:
		return http.StatusForbidden
	case fault.NotFound, fault.SwitchedOff:
		return http.StatusNotFound
	case fault.RateLimited:
		return http.StatusTooManyRequests
	case fault.Unavailable, fault.Unanswered, fault.OdooFailed:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Refuse answers a failure with a line of text.
func Refuse(w http.ResponseWriter, err error) {
	failure := fault.From(err)
	http.Error(w, failure.Error(), Status(w.Header(), failure))
}

// BearerToken is the token in a request's Authorization header, or "".
func BearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
