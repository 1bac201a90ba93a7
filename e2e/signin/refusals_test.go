package signin

import (
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

// expectAppRefused fails the test unless an app's next request gets the status and the message of the code.
func expectAppRefused(t *testing.T, app *gt.App, status int, code locale.Code) {
	t.Helper()
	localetest.Want(t, app.ExpectStatus(t, status).Body, code)
}
