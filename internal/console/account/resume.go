package account

import (
	"net/http"

	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
)

func (p Pages) resume(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
	connection, err := p.Identity.Resume(r.Context(), v.Caller, r.PathValue("id"))
	if err != nil {
		return err
	}
	if err := p.log(r, v, "resume", connection.App); err != nil {
		return err
	}
	web.Redirect(w, AppsPath, "Resumed "+describe(connection, v.Frame)+".")
	return nil
}
