package settings

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings/redirect"
	"odoo-mcpd/internal/store/secrets"
)

// A client id tells by its beginning how its app was registered. Any other belongs to the list of apps.
const (
	SelfRegisteredPrefix = "self_"
	DocumentPrefix       = "https://"
)

// MaxAppName is the most characters in an app's name.
const MaxAppName = 100

// minSecret keeps out secrets that could be found from their plain hash.
const minSecret = 20

var clientIDForm = regexp.MustCompile(`^[\w.-]{1,100}$`)

// AppList is the apps that administrators have registered.
type AppList struct {
	Apps []App `yaml:"apps"`
}

// App is an app that an administrator has registered.
type App struct {
	Name string `yaml:"name"`
	// ClientID is generated if it is left out.
	ClientID     string `yaml:"client_id"`
	RedirectURIs List   `yaml:"redirect_uris"`
	// A Confidential app authenticates with its secret. Until it has one, it cannot connect.
	Confidential bool `yaml:"confidential,omitempty"`
	Deactivated  bool `yaml:"deactivated,omitempty"`
	// Secret is replaced by SecretHash before the app is stored.
	Secret     string `yaml:"secret,omitempty" secret:"true"`
	SecretHash string `yaml:"secret_sha256,omitempty" secret:"true"`
	// ActiveSince, in Unix milliseconds, keeps an app that comes back from reviving the
	// connections that it had before. It is left out of an export, as secrets are.
	ActiveSince int64 `yaml:"active_since,omitempty" secret:"true"`
}

func newClientID() string { return "app_" + strings.ToLower(rand.Text()) }

// App returns the app with a client id, or nil.
func (l *AppList) App(clientID string) *App {
	return l.find(func(app App) bool { return app.ClientID == clientID })
}

func (l *AppList) find(wanted func(App) bool) *App {
	if i := slices.IndexFunc(l.Apps, wanted); i >= 0 {
		return &l.Apps[i]
	}
	return nil
}

// Revokes reports whether a connection belongs to an app of this list that has been removed or deactivated since it
// began.
func (l *AppList) Revokes(clientID string, connected time.Time) bool {
	if strings.HasPrefix(clientID, SelfRegisteredPrefix) || strings.HasPrefix(clientID, DocumentPrefix) {
		return false
	}
	app := l.App(clientID)
	return app == nil || app.Deactivated || connected.UnixMilli() < app.ActiveSince
}

func (l *AppList) inheritFrom(before *Config) {
	for i := range l.Apps {
		app := &l.Apps[i]
		old := before.find(func(old App) bool {
			return old.ClientID == app.ClientID || app.ClientID == "" && old.Name == strings.TrimSpace(app.Name)
		})
		if old == nil {
			app.ActiveSince = 0
			continue
		}
		app.ClientID, app.ActiveSince = old.ClientID, old.ActiveSince
		if app.Confidential && app.SecretHash == "" {
			app.SecretHash = old.SecretHash
		}
	}
}

func (l *AppList) check() error {
	var problems []error
	for i := range l.Apps {
		app := &l.Apps[i]
		err := app.normalize()
		if err == nil && slices.ContainsFunc(l.Apps[:i], func(a App) bool {
			return a.Name == app.Name || a.ClientID == app.ClientID
		}) {
			err = invalid("settings.app_taken")
		}
		problems = append(problems, fault.Within(locale.New("settings.at_app", i+1, app.Name), err))
	}
	return fault.Join(problems...)
}

func (a *App) normalize() error {
	if a.Name = strings.TrimSpace(a.Name); a.ClientID == "" {
		a.ClientID = newClientID()
	}
	if a.Secret != "" {
		if len(a.Secret) < minSecret {
			return invalid("settings.short_secret", minSecret)
		}
		a.Secret, a.SecretHash = "", secrets.Digest(a.Secret)
	}
	a.Confidential = a.Confidential || a.SecretHash != ""
	if a.Deactivated {
		a.ActiveSince = 0
	} else if a.ActiveSince == 0 {
		a.ActiveSince = time.Now().UnixMilli()
	}
	switch hash, err := hex.DecodeString(a.SecretHash); {
	case a.Name == "" || utf8.RuneCountInString(a.Name) > MaxAppName:
		return invalid("settings.app_name", MaxAppName)
	case !clientIDForm.MatchString(a.ClientID) || strings.HasPrefix(a.ClientID, SelfRegisteredPrefix):
		return invalid("settings.bad_client_id", SelfRegisteredPrefix)
	case a.SecretHash != "" && (err != nil || len(hash) != sha256.Size):
		return invalid("settings.bad_secret_hash")
	case len(a.RedirectURIs) == 0 || len(a.RedirectURIs) > redirect.MaxURIs:
		return invalid("settings.redirect_uri_count", redirect.MaxURIs)
	}
	a.SecretHash = strings.ToLower(a.SecretHash)
	for _, uri := range a.RedirectURIs {
		if _, err := redirect.Parse(uri); err != nil {
			return invalid("redirect.uri", uri, err)
		}
	}
	return nil
}

// checkNewRedirects refuses to give an app a URI that the patterns forbid. One that it had
// before may stay, unusable, so that narrowing the patterns never has to wait.
func (c *Config) checkNewRedirects(before *Config) error {
	var problems []error
	for _, app := range c.Apps {
		old := before.App(app.ClientID)
		for _, uri := range app.RedirectURIs {
			if _, err := c.AllowRedirect(uri); err != nil && (old == nil || !slices.Contains(old.RedirectURIs, uri)) {
				problems = append(problems, fault.Within(locale.New("settings.at_named_app", app.Name), err))
			}
		}
	}
	return fault.Join(problems...)
}
