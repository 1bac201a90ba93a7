package oauth

import (
	"regexp"
	"testing"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/settings/redirect"
)

func FuzzRegistration(f *testing.F) {
	f.Add(
		`{"client_name":"An \u202eapp\u0000","redirect_uris":["https://a.example/cb","http://a.example/"],` +
			`"token_endpoint_auth_method":"none"}`,
	)
	f.Add(`{"redirect_uris":["é\"\\"],"grant_types":null}`)
	f.Add(`[]`)
	config := &settings.Config{Settings: settings.Defaults()}
	invisible, describable := regexp.MustCompile(`\p{Cc}|\p{Cf}`), regexp.MustCompile(`^[ !#-\[\]-~]+$`)
	f.Fuzz(func(t *testing.T, body string) {
		granted, err := parseRegistration([]byte(body), config)
		if err != nil {
			failure := fault.From(err)
			if code := codeOf(failure); code != invalidClientMetadata && code != invalidRedirectURI ||
				!describable.MatchString(description(failure)) {
				t.Errorf("refused with %s: %q", code, description(failure))
			}
			return
		}
		if length := utf8.RuneCountInString(granted.Name); length == 0 || length > settings.MaxAppName ||
			invisible.MatchString(granted.Name) {
			t.Errorf("the name is %q", granted.Name)
		}
		if count := len(granted.RedirectURIs); count == 0 || count > redirect.MaxURIs {
			t.Errorf("%d redirect URIs", count)
		}
		for _, uri := range granted.RedirectURIs {
			if _, err := config.AllowRedirect(uri); err != nil {
				t.Error(err)
			}
		}
	})
}
