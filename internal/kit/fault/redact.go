package fault

import (
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"time"
)

// Safe is an argument of a message that logs may hold: the program's own words, or the name of a model, a field or a
// rule that is known to exist. It is never what a caller sent or what a record holds.
type Safe string

// technicalName is how Odoo spells models, methods and reports: lower-case words joined by dots or underscores,
// without long numbers.
var technicalName = regexp.MustCompile(`^_?[a-z]+\d{0,2}[a-z]*([._][a-z]+\d{0,2}[a-z]*){1,9}$`)

// IsName reports whether a text is spelt like the technical name of a model, a method or a report.
func IsName(text string) bool { return technicalName.MatchString(text) }

// Name is the argument for a model, a method or a report that a caller named, and that may not exist.
// It is Safe only if it is spelt like one.
func Name(sent string) any {
	if IsName(sent) {
		return Safe(sent)
	}
	return sent
}

// Redacted is the message as logs may hold it: its words, with an ellipsis for each argument that is not Safe.
// A new message therefore puts no value in a log unless its author marks one.
func (e *Error) Redacted() string {
	args := make([]any, len(e.args))
	for i, arg := range e.args {
		switch arg := arg.(type) {
		case Safe, time.Duration:
			args[i] = fmt.Sprint(arg)
		case *Error:
			args[i] = arg.Redacted()
		default:
			args[i] = ellipsis{}
		}
	}
	return fmt.Sprintf(e.code.Format(), args...)
}

// LogValue implements slog.LogValuer, so that a failure given to the server log is redacted too.
func (e *Error) LogValue() slog.Value {
	if e.Cause == nil {
		return slog.StringValue(e.Redacted())
	}
	return slog.StringValue(fmt.Sprintf("%s (%s)", e.Redacted(), slog.AnyValue(e.Cause).Resolve()))
}

// ellipsis prints the same under every verb.
type ellipsis struct{}

func (ellipsis) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "…") }
