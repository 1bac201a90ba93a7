package settings

import (
	"errors"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store/secrets"
)

const (
	appSecret = "a-secret-of-enough-length"
	oneApp    = "apps: [{name: Flow, client_id: flow, redirect_uris: [https://flow.example/cb], "
)

func applyApps(c *Config, file string) error {
	if err := c.Merge([]byte(file)); err != nil {
		return err
	}
	return c.normalize()
}

func configWithApps(t *testing.T, files ...string) *Config {
	t.Helper()
	c := &Config{Settings: Defaults()}
	for _, file := range files {
		if err := applyApps(c, file); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func TestAppSecretIsHashedAndSurvivesExport(t *testing.T) {
	file := oneApp + "secret: " + appSecret + "}]"
	c := configWithApps(t, file)
	stored, _ := yaml.Marshal(c)
	exported, _ := c.Export()
	if strings.Contains(string(stored), appSecret) || strings.Contains(string(exported), secrets.Digest(appSecret)) {
		t.Errorf("stored:\n%s\nexported:\n%s", stored, exported)
	}
	if app := configWithApps(t, file, string(exported)).App("flow"); app.SecretHash != secrets.Digest(appSecret) {
		t.Errorf("after export and apply: %+v", app)
	}
	if app := configWithApps(t, string(exported)).App("flow"); !app.Confidential || app.SecretHash != "" {
		t.Errorf("in a new store: %+v", app)
	}
	if app := configWithApps(t, file, oneApp+"confidential: false}]").App("flow"); app.Confidential ||
		app.SecretHash != "" {
		t.Errorf("made public: %+v", app)
	}
}

func TestAppKeepsItsGeneratedClientID(t *testing.T) {
	const file = "apps: [{name: Flow, redirect_uris: 'https://flow.example/cb'}]"
	c := configWithApps(t, file)
	first := c.Apps[0]
	if err := applyApps(c, file); err != nil || first.ClientID == "" || c.Apps[0].ClientID != first.ClientID {
		t.Errorf("%v: %+v, then %+v", err, first, c.Apps[0])
	}
}

func TestAppThatComesBackRevivesNoConnection(t *testing.T) {
	for _, away := range []string{oneApp + "deactivated: true}]", "apps: []"} {
		c := configWithApps(t, oneApp+"}]")
		c.Apps[0].ActiveSince = 1
		connected := time.Now().Add(-time.Minute)
		for i, file := range []string{oneApp + "}]", "settings: {logging: false}", away, oneApp + "}]"} {
			if err := applyApps(c, file); err != nil || c.AppMayCall("flow", connected) != (i < 2) {
				t.Errorf("step %d, %s: %v, %+v", i, file, err, c.Apps)
			}
		}
	}
}

func TestRegisterApp(t *testing.T) {
	c := configWithApps(t)
	id, err := c.RegisterApp("Flow", []string{"https://flow.example/cb"})
	if err != nil {
		t.Fatal(err)
	}
	if secret, err := c.NewAppSecret(id); err != nil || !c.App(id).Confidential ||
		c.App(id).SecretHash != secrets.Digest(secret) {
		t.Errorf("with a secret: %v, %+v", err, c.Apps)
	}
	if err := errors.Join(c.MakeAppPublic(id), c.normalize()); err != nil || c.App(id).Confidential {
		t.Errorf("made public: %v, %+v", err, c.Apps)
	}
	if _, err := c.RegisterApp("Other", []string{"app://other/cb"}); !fault.Has(err, "redirect.no_match") {
		t.Errorf("a URI outside the patterns: %v", err)
	}
}
