package web

import (
	"net/http"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

var (
	failurePage     = Page(templates, "templates/failure.html")
	bareFailurePage = BarePage(templates, "templates/failure.html")
)

// Describe puts a failure into words for whoever sees the page. Only an administrator reads of flags and settings.
func (f Frame) Describe(err error) string { return f.Words(fault.From(err).Message) }

// Words is Describe for a message that was stored.
func (f Frame) Words(message locale.Message) string {
	if !f.Administrator {
		message = message.Plain()
	}
	return message.In(f.Language)
}

// Fail answers with a page that explains err: inside the navigation if someone is signed in.
// It shows only what [fault.From] allows, and logs nothing.
func Fail(w http.ResponseWriter, status int, frame Frame, err error) {
	failure, page := fault.From(err), failurePage
	if frame.Login == "" {
		page = bareFailurePage
	}
	if page.Render(w, status, frame, headline(failure.Kind), frame.Describe(failure)) != nil {
		http.Error(w, frame.Describe(failure), status)
	}
}

func headline(kind fault.Kind) string {
	switch kind {
	case fault.NotFound:
		return "Not found"
	case fault.Denied, fault.Barred, fault.OdooDenied, fault.Unauthenticated:
		return "Not allowed"
	case fault.Paused:
		return "Paused"
	case fault.RateLimited:
		return "Please wait a moment"
	case fault.SwitchedOff:
		return "Switched off"
	case fault.Unavailable, fault.Unanswered:
		return "Odoo is not answering"
	case fault.Invalid, fault.OdooRefused:
		return "That did not work"
	default:
		return "Something went wrong"
	}
}
