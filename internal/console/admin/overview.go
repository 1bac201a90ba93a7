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

func overview(r *request) error {
	shown := periods[max(0, slices.IndexFunc(periods, func(p period) bool { return p.Key == r.value("span") }))]
	starts := shown.starts(time.Now().In(r.frame.Location()))
	events, err := r.Store.EventTallies(r.ctx(), starts[0])
	if err != nil {
		return err
	}
	rankings := []ranking{
		{Title: "Busiest users", Facet: store.ByLogin},
		{Title: "Busiest apps", Facet: store.ByApp},
		{Title: "Busiest models", Facet: store.ByModel},
	}
	for i := range rankings {
		if rankings[i].Rows, err = r.Store.Busiest(r.ctx(), rankings[i].Facet, starts[0], busiestShown); err != nil {
			return err
		}
	}
	server, err := r.Odoo.Server(r.ctx())
	if err != nil {
		return err
	}
	warnings, err := r.warnings(server.Database)
	if err != nil {
		return err
	}
	refusals, err := r.commonestRefusals(starts[0])
	if err != nil {
		return err
	}
	return r.render(overviewPage, "Overview", struct {
		Config                     *settings.Config
		URL, Odoo, Major, Database string
		Warnings                   []warning
		Periods                    []period
		Period                     period
		Chart                      chart
		Rankings                   []ranking
		RankedSince                time.Time
		Refusals                   []remedy
	}{
		r.config, r.mcpURL(), r.Odoo.URL(), server.Version.Name, server.Database, warnings,
		periods, shown, chartOf(shown, starts, events), rankings, store.TallyDay(starts[0]), refusals,
	})
}

func switchServer(r *request) error {
	on := r.value("to") == "on"
	if !on && !r.confirmed() {
		return r.confirm(confirmation{
			Question: "Switch the server off?", Button: "Switch off",
			Consequence: "No AI app can connect or call until you switch it on again. " +
				"Connections and settings are kept.",
		})
	}
	if err := r.configure(func(c *settings.Config) error { c.Enabled = on; return nil }); err != nil {
		return err
	}
	if on {
		return r.redirect("", "The server is on.")
	}
	return r.redirect("", "The server is off.")
}
