package consent

import (
	"errors"
	"net/http"

	"odoo-mcpd/internal/api/oauth"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
)

var refusedPage = web.BarePage(templates, "templates/refused.html")

// refuse answers a request that cannot go on to consent. The page says what to do first, and the detail below it.
func (p Pages) refuse(w http.ResponseWriter, r *http.Request, err error) {
	failure := p.Gateway.ExplainOnPage(r.Context(), err)
	status := gateway.Status(w.Header(), failure)
	view := struct{ Advice, Detail string }{"Wait a moment, then reload this page.", web.Frame{}.Describe(failure)}
	if errors.Is(failure, oauth.ErrNeedsAdministrator) {
		view.Advice = "Ask your administrator to let this app connect, and show them this page."
	} else if status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
		view.Advice = "Go back to your AI app and connect again. " +
			"If you copied this link, copy all of it: it may have been cut off. " +
			"If that does not help, show this page to your administrator."
	}
	if err := refusedPage.Render(w, status, web.Frame{}, "That did not work", view); err != nil {
		web.Fail(w, http.StatusInternalServerError, web.Frame{}, p.Gateway.Explain(r.Context(), err))
	}
}
