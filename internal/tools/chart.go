package tools

import (
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/records"
)

// chartHints tell views.Chart how to show a table. The figures themselves are only in the result's text.
type chartHints struct {
	Lang             string `json:"lang"`
	records.Headings `json:",inline"`
	// Chart is empty where the view is to choose.
	Chart string `json:"chart,omitzero"`
	// Offset is how many rows come before the page.
	Offset int `json:"offset,omitzero"`
	// Ordered is true if the order of the rows was asked for, and Sifted if a condition has left out some groups.
	Ordered bool `json:"ordered,omitzero"`
	Sifted  bool `json:"sifted,omitzero"`
}

// chartArgument is an argument of every tool that has views.Chart.
type chartArgument struct {
	Chart string `arg:"chart" aliases:"chart_type view" help:"bar, line, table or none"`
}

// chartAliases are the other words that models use. What the view cannot draw becomes the nearest that it can.
var chartAliases = map[string]string{
	"": "", "auto": "", "default": "", "true": "", "false": "none", "no": "none", "off": "none",
	"column": "bar", "histogram": "bar", "pie": "bar", "donut": "bar", "area": "line", "trend": "line", "list": "table",
}

// chartHints starts the hints for a page of a table.
func (c *Call) chartHints(asked chartArgument, offset int) (chartHints, error) {
	chart, err := asked.chart()
	return chartHints{Lang: locale.Tag(c.User.Lang).String(), Chart: chart, Offset: offset}, err
}

func (a chartArgument) chart() (string, error) {
	word := strings.TrimRight(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(a.Chart)), "chart"), " _-s")
	if meant, ok := chartAliases[word]; ok {
		return meant, nil
	}
	if meant, ok := suggest.Match(word, []string{"bar", "line", "table", "none"}); ok {
		return meant, nil
	}
	return "", fault.Within("chart", fault.New(fault.Invalid, "view.unknown_chart", a.Chart))
}
