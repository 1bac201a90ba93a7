package gatewaytest

import (
	"net/http"
	"net/url"
	"testing"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/policy"
)

// PresetForm is what an administrator ticks to get some presets at a level or, without keys, all of them.
func PresetForm(level policy.Level, keys ...string) url.Values {
	if len(keys) == 0 {
		for _, preset := range catalog.Presets(func(string) bool { return true }) {
			keys = append(keys, preset.Key)
		}
	}
	return url.Values{"level": {string(level)}, "presets": keys}
}

// AddPresets adds those of PresetForm, as the administrator who is signed in.
func (b *Browser) AddPresets(t testing.TB, level policy.Level, keys ...string) {
	t.Helper()
	b.Get(t, AdminPath+"/setup/data?from=groups").Submit(t, "Add presets", PresetForm(level, keys...)).
		Expect(t, http.StatusOK, "Presets saved")
}
