package signin

import (
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

// expectRefusal fails the test unless a page has the status, the message of the code, and each of the arguments.
func expectRefusal(t *testing.T, page gt.Page, status int, code locale.Code, args ...string) gt.Page {
	t.Helper()
	localetest.Want(t, page.Expect(t, status).Text(), code, args...)
	return page
}

// expectAppRefused is expectRefusal for an app's next request.
func expectAppRefused(t *testing.T, app *gt.App, status int, code locale.Code) {
	t.Helper()
	localetest.Want(t, app.ExpectStatus(t, status).Body, code)
}
