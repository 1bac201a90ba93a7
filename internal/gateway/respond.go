package gateway

import (
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/fault"
)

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

// WriteJSON answers with a value, in which a broken character is replaced rather than fatal.
func WriteJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, jsontext.AllowInvalidUTF8(true)) // fails only if the client has gone
}
