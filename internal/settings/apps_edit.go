package settings

import (
	"odoo-mcpd/internal/store/secrets"
)

// These edits are made inside Source.Update, which checks the result.

// RegisterApp adds a public app, and returns its client id.
func (c *Config) RegisterApp(name string, redirectURIs []string) (clientID string, err error) {
	before := *c
	clientID = newClientID()
	c.Apps = append(c.Apps, App{Name: name, ClientID: clientID, RedirectURIs: redirectURIs})
	return clientID, c.checkNewRedirects(&before)
}

// NewAppSecret makes an app confidential, with a secret that replaces any earlier one and cannot be shown again.
func (l *AppList) NewAppSecret(clientID string) (string, error) {
	secret := secrets.New("client")
	return secret, l.edit(clientID, func(app *App) { app.Confidential, app.SecretHash = true, secrets.Digest(secret) })
}

// MakeAppPublic takes an app's secret away, so that it relies on PKCE alone.
func (l *AppList) MakeAppPublic(clientID string) error {
	return l.edit(clientID, func(app *App) { app.Confidential, app.SecretHash = false, "" })
}

// SetAppDeactivated turns an app off or on. The connections that it had never work again.
func (l *AppList) SetAppDeactivated(clientID string, deactivated bool) error {
	return l.edit(clientID, func(app *App) { app.Deactivated = deactivated })
}

func (l *AppList) edit(clientID string, change func(*App)) error {
	app := l.App(clientID)
	if app == nil {
		return invalid("settings.no_such_app")
	}
	change(app)
	return nil
}
