package oauth

import (
	"errors"
	"net/http"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
)

var refusedPage = web.BarePage(templates, "templates/refused.html")

var errClosed = errors.New("only an administrator can lift this refusal")

// closed marks a refusal that trying again does not mend. Its error code stays.
func closed(err error) error {
	failure := fault.From(err)
	return failure.Because(errors.Join(failure.Cause, errClosed))
}

// advise answers a request that cannot go on to consent. The page says what to do first, and the detail below it.
func (s *Service) advise(w http.ResponseWriter, r *http.Request, err error) {
	failure := s.Gateway.ExplainOnPage(r.Context(), err)
	status := gateway.Status(w.Header(), failure)
	view := struct{ Advice, Detail string }{"Wait a moment, then reload this page.", web.Frame{}.Describe(failure)}
	if errors.Is(failure, errClosed) {
		view.Advice = "Ask your administrator to let this app connect, and show them this page."
	} else if status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
		view.Advice = "Go back to your AI app and connect again. If you copied this link, copy all of it: it may " +
			"have been cut off. " +
			"If that does not help, show this page to your administrator."
	}
	if err := refusedPage.Render(w, status, web.Frame{}, "That did not work", view); err != nil {
		web.Fail(w, http.StatusInternalServerError, web.Frame{}, s.Gateway.Explain(r.Context(), err))
	}
}
