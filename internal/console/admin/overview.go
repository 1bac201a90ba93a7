package admin

import (
	"slices"
	"time"

	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

var overviewPage = page("overview")

const busiestShown = 5

// ranking is the users, apps or models with the most calls.
type ranking struct {
	Title string
	Facet store.LogFacet
	Rows  []store.Tally
}

// Share is a row's calls as a percentage of the first row's.
func (r ranking) Share(row store.Tally) int64 { return max(1, 100*row.Entries/r.Rows[0].Entries) }

func overview(v *visit) error {
	shown := spans[max(0, slices.IndexFunc(spans, func(s span) bool { return s.Key == v.text("span") }))]
	starts := shown.starts(time.Now().In(v.frame.Location()))
	events, err := v.Store.EventTallies(v.ctx(), starts[0])
	if err != nil {
		return err
	}
	rankings := []ranking{
		{
			Title: "Busiest users", Facet: store.ByLogin,
		}, {Title: "Busiest apps", Facet: store.ByApp}, {Title: "Busiest models", Facet: store.ByModel},
	}
	for i := range rankings {
		if rankings[i].Rows, err = v.Store.Busiest(v.ctx(), rankings[i].Facet, starts[0], busiestShown); err != nil {
			return err
		}
	}
	server, err := v.Odoo.Server(v.ctx())
	if err != nil {
		return err
	}
	warnings, err := v.warnings(server.Database)
	if err != nil {
		return err
	}
	return v.show(overviewPage, "Overview", struct {
		Config                     *settings.Config
		URL, Odoo, Major, Database string
		Warnings                   []warning
		Spans                      []span
		Span                       span
		Chart                      chart
		Rankings                   []ranking
		RankedSince                time.Time
	}{
		v.config, v.mcpURL(), v.Odoo.URL(), server.Version.Name, server.Database, warnings,
		spans, shown, chartOf(shown, starts, events), rankings, store.TallyDay(starts[0]),
	})
}

func switchServer(v *visit) error {
	on := v.text("to") == "on"
	if !on && !v.confirmed() {
		return v.confirm(confirmation{
			Question: "Switch the server off?", Button: "Switch off",
			Consequence: "No AI app can connect or call until you switch it on again. " +
				"Connections and settings are kept.",
		})
	}
	if err := v.configure(func(c *settings.Config) error { c.Enabled = on; return nil }); err != nil {
		return err
	}
	if on {
		return v.done("", "The server is on.")
	}
	return v.done("", "The server is off.")
}
