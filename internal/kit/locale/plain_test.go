package locale_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings"
)

// Any failure may end up on a page, so this reads every message there is.
func TestPlainMessagesNameNoFlagAndNoSetting(t *testing.T) {
	names := []string{`--[a-z]`, `\bthe setting\b`, `odoo_mcpd\.`, `ODOO_MCPD`, `config apply`, `web\.base\.url`}
	for _, setting := range settings.Declarations {
		if strings.Contains(setting.Key, "_") { // the others are ordinary words
			names = append(names, `\b`+setting.Key+`\b`)
		}
	}
	forOperators := regexp.MustCompile(strings.Join(names, "|"))
	for code, format := range locale.English() {
		// These are shown only to administrators, or only as an argument that plain.yaml leaves out.
		if slices.ContainsFunc([]string{"admin.", "settings.", "redirect.no_match", "odoo.base_url_advice"},
			func(prefix string) bool { return strings.HasPrefix(string(code), prefix) }) {
			continue
		}
		message := locale.New(code, slices.Repeat([]any{"x"}, locale.Arity(format))...)
		if text := message.Plain().String(); forOperators.MatchString(text) || strings.Contains(text, "%!") {
			t.Errorf("%s needs a sound entry in en/plain.yaml: a page would say %q", code, text)
		}
	}
}

func TestPlainReachesIntoArguments(t *testing.T) {
	detailed := locale.New("fault.within", "Sign-in", locale.New("odoo.no_such_database", "typo", "production"))
	want := locale.New("fault.within", "Sign-in", locale.New("plain.odoo.no_such_database"))
	if got := detailed.Plain(); !got.Equal(want) || !detailed.Has("odoo.no_such_database") {
		t.Errorf("got %q, from what is now %q", got, detailed)
	}
}
