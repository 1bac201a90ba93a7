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

func showNewApp(v *visit) error { return v.newAppForm(nil) }

func (v *visit) newAppForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	return newAppPage.Render(v.w, p.status, v.frame, "Register an app", struct {
		problem
		Name, RedirectURIs string
		Confidential       bool
	}{p, v.text("name"), v.text("redirect_uris"), v.text("confidential") != ""})
}

func registerApp(v *visit) error {
	var clientID, secret string
	err := v.configure(func(config *settings.Config) (err error) {
		if clientID, err = config.RegisterApp(v.text("name"), v.lines("redirect_uris")); err == nil &&
			v.text("confidential") != "" {
			secret, err = config.NewAppSecret(clientID)
		}
		return err
	})
	switch {
	case err != nil:
		return v.newAppForm(err)
	case secret != "":
		return v.appDetails(clientID, secret)
	}
	return v.done(appPath(clientID), "App registered.")
}

func findApp(config *settings.Config, clientID string) (*settings.App, error) {
	app := config.App(clientID)
	if app == nil {
		return nil, fault.New(fault.NotFound, "admin.no_such_client")
	}
	return app, nil
}

func showApp(v *visit) error { return v.appDetails(v.text("id"), "") }

// appDetails answers a form with the page itself when there is a secret, which no redirect could carry safely.
func (v *visit) appDetails(clientID, secret string) error {
	config, err := v.Settings.Current(v.ctx())
	if err != nil {
		return err
	}
	app, err := findApp(config, clientID)
	if err != nil {
		return err
	}
	return v.show(appPage, app.Name, struct {
		appRow
		Secret, Version, URL string
	}{v.registeredRow(*app), secret, web.Version(*app), v.mcpURL()})
}

// editApp changes the app that the request names, after a confirmation. It reports whether it got that far.
// The version also keeps a reloaded page from replacing the secret that it has just shown.
func (v *visit) editApp(
	c confirmation, edit func(config *settings.Config, clientID string) error,
) (done bool, _ error) {
	app, err := findApp(v.config, v.text("id"))
	if err != nil {
		return false, err
	}
	if !v.confirmed() {
		c.Items, c.Back = []string{app.Name}, appPath(app.ClientID)
		return false, v.confirm(c)
	}
	err = v.configureApps(func(config *settings.Config) error {
		if now := config.App(app.ClientID); now == nil || web.Version(*now) != v.text("version") {
			return fault.New(fault.Invalid, "admin.client_changed")
		}
		return edit(config, app.ClientID)
	})
	return err == nil, err
}

func newAppSecret(v *visit) error {
	var secret string
	done, err := v.editApp(confirmation{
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
	return v.appDetails(v.text("id"), secret)
}

func makeAppPublic(v *visit) error {
	done, err := v.editApp(confirmation{
		Question: "Make this app public?", Button: "Make public",
		Consequence: "Its secret is deleted, and it no longer needs one. People still have to sign in and allow it.",
	}, (*settings.Config).MakeAppPublic)
	if !done {
		return err
	}
	return v.done(appPath(v.text("id")), "The app is public now.")
}

func deleteApp(v *visit) error {
	done, err := v.editApp(confirmation{
		Question: "Delete this app?", Button: "Delete", Consequence: "Everyone's connections through it end for good.",
	}, func(config *settings.Config, clientID string) error {
		config.Apps = slices.DeleteFunc(config.Apps, func(app settings.App) bool { return app.ClientID == clientID })
		return nil
	})
	if !done {
		return err
	}
	return v.done("/apps", "App deleted.")
}
