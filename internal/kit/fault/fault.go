// Package fault holds the failures that may be shown to a caller.
// Any other error is internal: it is logged, and its text goes no further.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/locale"
)

// Kind tells a protocol which status to answer with and the log which event to record.
type Kind string

// The kinds of failure.
const (
	Invalid         Kind = "invalid"         // the input is wrong
	NotFound        Kind = "not_found"       // no such model or record, for this user
	Denied          Kind = "denied"          // policy forbids it
	Unauthenticated Kind = "unauthenticated" // the credential is missing, unknown or rejected by Odoo
	Barred          Kind = "barred"          // the person is known but may not use the gateway
	Paused          Kind = "paused"          // the connection waits for its person to resume it
	RateLimited     Kind = "rate_limited"    // too many requests; see Error.RetryAfter
	SwitchedOff     Kind = "switched_off"    // the master switch is off
	OdooDenied      Kind = "odoo_denied"     // Odoo's own rights forbid it
	OdooRefused     Kind = "odoo_refused"    // a business rule of Odoo forbids it
	OdooFailed      Kind = "odoo_failed"     // Odoo raised something else, and rolled back
	Unavailable     Kind = "unavailable"     // Odoo did not take the request, so nothing happened
	Unanswered      Kind = "unanswered"      // the request was sent and its answer lost
	Internal        Kind = "internal"        // a failure of the gateway itself
)

// Error is a failure whose message names the cause and the fix.
type Error struct {
	Kind       Kind
	Message    locale.Message
	RetryAfter time.Duration
	// Cause is for the operator's log, never for the caller.
	Cause error
	// Remedy says what would let the call pass, for the audit log. A failure that quotes this one inherits it.
	Remedy string

	// code and args are what New was given; see Redacted.
	code locale.Code
	args []any
}

// Error puts the message into English.
func (e *Error) Error() string { return e.Message.String() }
func (e *Error) Unwrap() error { return e.Cause }

// New returns a failure of the given kind. An argument may be another failure.
func New(kind Kind, code locale.Code, args ...any) *Error {
	shown, remedy := slices.Clone(args), ""
	for i, arg := range args {
		if nested, ok := arg.(*Error); ok {
			shown[i], remedy = nested.Message, cmp.Or(remedy, nested.Remedy)
		}
	}
	return &Error{Kind: kind, Message: locale.New(code, shown...), Remedy: remedy, code: code, args: args}
}

// Because attaches the underlying error.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

// Wait returns a RateLimited failure that says when to come back.
func Wait(delay time.Duration, reason locale.Code) *Error {
	delay = max(time.Second, (delay + time.Second - 1).Truncate(time.Second))
	failure := New(RateLimited, "fault.wait", New(RateLimited, reason), delay)
	failure.RetryAfter = delay
	return failure
}

// From returns what a caller may be told about err, which must not be nil.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return New(Internal, "fault.internal").Because(err)
}

// Is reports whether err is a failure of one of the kinds.
func Is(err error, kinds ...Kind) bool {
	for _, kind := range kinds {
		if err != nil && From(err).Kind == kind {
			return true
		}
	}
	return false
}

// IsRefusal tells a no, from Odoo or from a check, from a failure to get an answer.
func IsRefusal(err error) bool {
	return Is(err, Invalid, Denied, NotFound, OdooDenied, OdooRefused, OdooFailed)
}

// Has reports whether err is a failure with a code, in its message or in one that its message quotes.
func Has(err error, code locale.Code) bool { return err != nil && From(err).Message.Has(code) }

// Join returns one failure that says, a line each, what all of errs say. It has the kind of the first.
// It ignores those that are nil, and returns nil if all are.
func Join(errs ...error) error {
	errs = slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil })
	if len(errs) == 0 {
		return nil
	}
	lines := make([]locale.Message, len(errs))
	for i, err := range errs {
		lines[i] = From(err).Message
	}
	first := From(errs[0])
	joined := New(first.Kind, "fault.lines", locale.Join("\n", lines...)).Because(errors.Join(errs...))
	joined.Remedy = first.Remedy
	return joined
}

// identifier is how the names of arguments and fields are spelt.
var identifier = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Within puts the place of a failure before its message. Logs hold the place if it is an argument's or a field's name.
func Within[Place string | locale.Message](place Place, err error) error {
	known, ok := errors.AsType[*Error](err)
	if !ok || !Is(err, Invalid, Denied, NotFound) {
		return err
	}
	if name := fmt.Sprint(place); identifier.MatchString(name) {
		return New(known.Kind, "fault.within", Safe(name), known)
	}
	return New(known.Kind, "fault.within", place, known)
}
