package admin

import (
	"net/url"
	"slices"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

var (
	appPage    = page("app")
	newAppPage = page("newapp")
)

func appPath(clientID string) string { return "/apps/app?id=" + url.QueryEscape(clientID) }

func showNewApp(r *request) error { return r.newAppForm(nil) }

func (r *request) newAppForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	return newAppPage.Render(r.w, p.status, r.frame, "Register an app", struct {
		problem
		Name, RedirectURIs string
		Confidential       bool
	}{p, r.value("name"), r.value("redirect_uris"), r.value("confidential") != ""})
}

func registerApp(r *request) error {
	var clientID, secret string
	err := r.configure(func(config *settings.Config) (err error) {
		if clientID, err = config.RegisterApp(r.value("name"), r.lines("redirect_uris")); err == nil &&
			r.value("confidential") != "" {
			secret, err = config.NewAppSecret(clientID)
		}
		return err
	})
	switch {
	case err != nil:
		return r.newAppForm(err)
	case secret != "":
		return r.appDetails(clientID, secret)
	}
	return r.redirect(appPath(clientID), "App registered.")
}

func findApp(config *settings.Config, clientID string) (*settings.App, error) {
	app := config.App(clientID)
	if app == nil {
		return nil, fault.New(fault.NotFound, "admin.no_such_client")
	}
	return app, nil
}

func showApp(r *request) error { return r.appDetails(r.value("id"), "") }

// appDetails answers a form with the page itself when there is a secret, which no redirect could carry safely.
func (r *request) appDetails(clientID, secret string) error {
	config, err := r.Settings.Current(r.ctx())
	if err != nil {
		return err
	}
	app, err := findApp(config, clientID)
	if err != nil {
		return err
	}
	return r.render(appPage, app.Name, struct {
		appRow
		Secret, Version, URL string
	}{r.registeredRow(*app), secret, web.Version(*app), r.mcpURL()})
}

// editApp changes the app that the request names, after a confirmation. It reports whether it got that far.
// The version also keeps a reloaded page from replacing the secret that it has just shown.
func (r *request) editApp(
	c confirmation, edit func(config *settings.Config, clientID string) error,
) (done bool, _ error) {
	app, err := findApp(r.config, r.value("id"))
	if err != nil {
		return false, err
	}
	if !r.confirmed() {
		c.Items, c.Back = []string{app.Name}, appPath(app.ClientID)
		return false, r.confirm(c)
	}
	err = r.configureApps(func(config *settings.Config) error {
		if now := config.App(app.ClientID); now == nil || web.Version(*now) != r.value("version") {
			return fault.New(fault.Invalid, "admin.client_changed")
		}
		return edit(config, app.ClientID)
	})
	return err == nil, err
}

func newAppSecret(r *request) error {
	var secret string
	done, err := r.editApp(confirmation{
		Question: "Generate a secret?", Button: "Generate",
		Consequence: "The app cannot connect or renew its access until you give it the new secret. " +
			"Any earlier secret stops working.",
	}, func(config *settings.Config, clientID string) (err error) {
		secret, err = config.NewAppSecret(clientID)
		return err
	})
	if !done {
		return err
	}
	return r.appDetails(r.value("id"), secret)
}

func makeAppPublic(r *request) error {
	done, err := r.editApp(confirmation{
		Question: "Make this app public?", Button: "Make public",
		Consequence: "Its secret is deleted, and it no longer needs one. People still have to sign in and allow it.",
	}, (*settings.Config).MakeAppPublic)
	if !done {
		return err
	}
	return r.redirect(appPath(r.value("id")), "The app is public now.")
}

func deleteApp(r *request) error {
	done, err := r.editApp(confirmation{
		Question: "Delete this app?", Button: "Delete", Consequence: "Everyone's connections through it end for good.",
	}, func(config *settings.Config, clientID string) error {
		config.Apps = slices.DeleteFunc(config.Apps, func(app settings.App) bool { return app.ClientID == clientID })
		return nil
	})
	if !done {
		return err
	}
	return r.redirect("/apps", "App deleted.")
}
