package web

import (
	"net/http"

	"odoo-mcpd/internal/kit/fault"
)

var (
	failurePage     = Page(templates, "templates/failure.html")
	bareFailurePage = BarePage(templates, "templates/failure.html")
)

// Fail answers with a page that explains err: inside the navigation if someone is signed in.
// It shows only what [fault.From] allows, and logs nothing.
func Fail(w http.ResponseWriter, status int, frame Frame, err error) {
	failure, page := fault.From(err), failurePage
	if frame.Login == "" {
		page = bareFailurePage
	}
	if page.Render(w, status, frame, headline(failure.Kind), failure.Error()) != nil {
		http.Error(w, failure.Error(), status)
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
