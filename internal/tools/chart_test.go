package tools

import (
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/testkit/localetest"
)

func TestChartsAsModelsNameThem(t *testing.T) {
	for given, want := range map[string]string{
		"": "", "auto": "", "bar": "bar", "Bars": "bar", "Bar Chart": "bar", "column_chart": "bar", "pie": "bar",
		"LineChart": "line", "area": "line", "table": "table", "none": "none", "false": "none",
	} {
		if got, err := (chartArgument{given}).chart(); got != want || err != nil {
			t.Errorf("%q is %q (%v), want %q", given, got, err, want)
		}
	}
	_, err := chartArgument{"radar"}.chart()
	localetest.WantError(t, err, fault.Invalid, "view.unknown_chart", "radar")
}
