package oauth

import (
	"errors"
	"net/http"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
)

var refusedPage = web.BarePage(templates, "templates/refused.html")

// closed is the cause of a refusal that only an administrator can lift.
// Its text leaves out the setting, which is for apps and logs.
type closed string

func (c closed) Error() string { return string(c) }

// mark adds the cause to a fault, beside its error code.
func (c closed) mark(err error) error {
	failure := fault.From(err)
	return failure.Because(errors.Join(failure.Cause, c))
}

// advise answers a request that cannot go on to consent. The page says what to do first, and the detail below it.
func (s *Service) advise(w http.ResponseWriter, r *http.Request, err error) {
	failure := s.Gateway.Explain(r.Context(), err)
	status := gateway.Status(w.Header(), failure)
	view := struct{ Advice, Detail string }{"Wait a moment, then reload this page.", failure.Error()}
	if reason, ok := errors.AsType[closed](failure); ok {
		view.Advice, view.Detail = "Ask your administrator to let this app connect, and show them this page.",
			string(reason)
	} else if status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
		view.Advice = "Go back to your AI app and connect again. If you copied this link, copy all of it: it may " +
			"have been cut off. " +
			"If that does not help, show this page to your administrator."
	}
	if err := refusedPage.Render(w, status, web.Frame{}, "That did not work", view); err != nil {
		web.Fail(w, http.StatusInternalServerError, web.Frame{}, s.Gateway.Explain(r.Context(), err))
	}
}
