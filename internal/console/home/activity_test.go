package home

import (
	"strings"
	"testing"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/logview"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/store"
)

func TestEventsSayWhoDidWhat(t *testing.T) {
	step := func(title string) *changes.Step {
		return &changes.Step{Summary: change.Summary{Title: locale.Text(title)}}
	}
	proposals := map[string]*changes.Proposal{
		"one":  {ID: "one", Steps: []*changes.Step{step("New quotation")}},
		"auto": {ID: "auto", Automatic: true, Steps: []*changes.Step{step("New quotation")}},
	}
	const write = "write_operation"
	for want, entry := range map[string][5]string{
		"Claude proposed New quotation [Proposal]": {
			"Claude", "create_record", write, "ok", "create: proposal one is pending",
		},
		"Claude sent New quotation [Applied]": {
			"Claude", "create_record", write, "ok", "create: proposal auto is applied",
		},
		"Claude checked on New quotation [Read]": {
			"Claude", "get_proposal", "model_access", "ok", "create: proposal one is applied",
		},
		"You approved New quotation [Partly applied]": {
			"Console", "approve", write, "ok", "update: proposal one is applied in part, proposed by Claude",
		},
		"You rejected a change that is no longer kept [Rejected]": {
			"Console", "reject", write, "ok", "create: proposal gone is rejected, proposed by Claude",
		},
		"Your approval did not go through for New quotation [Error]": {
			"Console", "approve", "error", "invalid", "create: proposal one is stale, proposed by Claude. It changed.",
		},
		"You could not undo a change [Error]": {"Console", "undo", "error", "invalid", "Odoo refused: …"},
		// Neither the name of a custom tool nor the text of a failure makes an event the person's own.
		"Claude called approve [Error]":  {"Claude", "approve", "error", "invalid", "create: proposal one is applied"},
		"You connected Claude [Sign-in]": {"Claude", "oauth/authorize", "auth_success", "ok", ""},
	} {
		row := logview.Row{LogEntry: store.LogEntry{
			App: entry[0], Tool: entry[1], Event: entry[2], Outcome: entry[3], Detail: entry[4],
		}}
		e := events(web.Frame{}, []logview.Row{row}, proposals)[0]
		if got := strings.TrimSpace(e.Says+" "+e.Subject) + " [" + e.Badge + "]"; got != want {
			t.Errorf("%q reads %q, want %q", entry, got, want)
		}
	}
}
