package home

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/approvals"
	"odoo-mcpd/internal/console/logview"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
)

// This file puts a person's entries of the audit log into their own words.

// event is an entry of the log, or those of several steps of one plan.
type event struct {
	logview.Row
	// Says starts the sentence. Subject ends it, if it is about a proposal, and Path leads to that if it is still kept.
	Says, Subject, Path string
	// AppTitle is the app's title for a plan.
	AppTitle, Remark string
	Badge, BadgeTone string
	Steps            []string
}

// decisions are a person's own, by the tool that the log names for them.
var decisions = map[string]struct{ made, tried string }{
	"approve": {"You approved", "Your approval did not go through for"},
	"reject":  {"You rejected", "You could not reject"},
	"undo":    {"You undid", "You could not undo"},
	"archive": {"You archived what came of", "You could not archive what came of"},
}

// accountEvents say what a person did about an app or a key, by the tool that the log names for it.
var accountEvents = map[string]string{
	"oauth/authorize": "You connected %s", "make-key": "You made the key %s", "resume": "You resumed %s",
	"disconnect": "You disconnected %s",
}

func (p Pages) activity(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	// The login is indexed. The id leaves out anyone who had the same login before.
	own := store.LogQuery{UserID: req.User.ID, Where: map[store.LogFacet]string{store.ByLogin: req.User.Login}}
	page, err := logview.Load(r.Context(), p.Store, r.URL, own)
	if err != nil {
		return err
	}
	proposals, err := p.proposalsOf(r.Context(), req.User.ID, page.Rows)
	if err != nil {
		return err
	}
	return activityPage.Render(w, http.StatusOK, req.Frame, "Activity", struct {
		logview.Page
		Events  []event
		Logging bool
	}{page, events(req.Frame, page.Rows, proposals), req.Config.Logging})
}

// proposalsOf finds the proposals that some entries name, by id. One that is no longer kept is nil.
func (p Pages) proposalsOf(
	ctx context.Context, userID int64, rows []logview.Row,
) (map[string]*changes.Proposal, error) {
	proposals := map[string]*changes.Proposal{}
	for _, row := range rows {
		logged, ok := loggedIn(row)
		if _, known := proposals[logged.ID]; !ok || known {
			continue
		}
		proposal, err := p.Changes.Find(ctx, userID, logged.ID)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		proposals[logged.ID] = proposal
	}
	return proposals, nil
}

func succeeded(row logview.Row) bool { return row.Outcome == "ok" }

func isDecision(row logview.Row) bool {
	return row.App == identity.ConsoleApp && decisions[row.Tool].made != ""
}

// loggedIn reads what an entry says of a proposal. A call that failed says nothing, since its reason may quote the app.
func loggedIn(row logview.Row) (changes.Logged, bool) {
	logged, ok := changes.ParseAudit(row.Detail)
	return logged, ok && (succeeded(row) || logged.Step > 0 || isDecision(row))
}

// events words some entries, the newest first. Steps of a plan that follow each other become one event.
func events(frame web.Frame, rows []logview.Row, proposals map[string]*changes.Proposal) (all []event) {
	for _, row := range rows {
		logged, ok := loggedIn(row)
		if !ok {
			all = append(all, plainEvent(row))
			continue
		}
		e := proposalEvent(frame, row, logged, proposals[logged.ID])
		last := len(all) - 1
		for last > 0 && all[last].Path == e.Path && all[last].Event == string(audit.ModelAccess) {
			last-- // an app checks on a plan while it runs
		}
		if last >= 0 && e.Steps != nil && e.Path != "" && all[last].Path == e.Path && all[last].Says == e.Says {
			all[last].Steps = slices.Concat(e.Steps, all[last].Steps)
		} else {
			all = append(all, e)
		}
	}
	return all
}

// plainEvent words an entry that names no proposal.
func plainEvent(row logview.Row) event {
	e := event{Row: row, Remark: row.Summary(), Badge: row.Label(), BadgeTone: row.Tone()}
	if !succeeded(row) { // the log has the start of the reason, and none of its values
		reason, _, _ := strings.Cut(row.Detail, "\n")
		e.Remark = strings.TrimRight(reason, ": …")
	}
	switch isAccess := row.Event == string(audit.AuthSuccess); {
	case isDecision(row) && !succeeded(row):
		e.Says = decisions[row.Tool].tried + " a change"
	case isAccess && row.Tool == "sign-in":
		e.Says = "You signed in"
	case isAccess && row.Tool == "sign-out":
		e.Says = "You were signed out"
	case isAccess && accountEvents[row.Tool] != "":
		e.Says = fmt.Sprintf(accountEvents[row.Tool], row.App)
	case row.App == identity.ConsoleApp:
		e.Says = "In this console: " + cmp.Or(row.Tool, row.Label())
	case row.Tool == "":
		e.Says = cmp.Or(row.App, "An app") + " made a request"
	default:
		e.Says = cmp.Or(row.App, "An app") + " called " + row.Tool
	}
	return e
}

// proposalEvent words an entry about a proposal, which is nil if it is no longer kept.
func proposalEvent(frame web.Frame, row logview.Row, logged changes.Logged, proposal *changes.Proposal) event {
	e := event{Row: row, Subject: "a change that is no longer kept"}
	if proposal != nil {
		e.Subject, e.AppTitle = approvals.Heading(frame, proposal), proposal.Title
		e.Path = approvals.Path + "/" + proposal.ID
	}
	if e.Badge, e.BadgeTone = approvals.Badge(logged.Status); logged.Partial {
		e.Badge, e.BadgeTone = "Partly applied", "warn"
	}
	if logged.Step > 0 {
		step := fmt.Sprint("Step ", logged.Step)
		if proposal != nil && logged.Step <= len(proposal.Steps) {
			step += ": " + proposal.Steps[logged.Step-1].Summary.Title.In(frame.Language)
		}
		e.Steps = []string{step + " · " + e.Badge}
	}
	decided := decisions[row.Tool].made
	if isDecision(row) && !succeeded(row) {
		decided, e.Badge, e.BadgeTone = decisions[row.Tool].tried, row.Label(), row.Tone()
	}
	switch {
	case isDecision(row) && logged.Step > 0:
		e.Says = decided + " steps of"
	case isDecision(row) && logged.Status == change.Approved: // its steps have entries of their own
		e.Says, e.Badge, e.BadgeTone = decided, "Approved", ""
	case isDecision(row):
		e.Says = decided
	case logged.Step > 0:
		e.Says = "Progress of"
	case row.Event != string(audit.WriteOperation):
		e.Says, e.Badge, e.BadgeTone = row.App+" checked on", row.Label(), row.Tone()
	case logged.Status == change.Pending:
		e.Says, e.Badge, e.BadgeTone = row.App+" proposed", "Proposal", ""
	case proposal != nil && proposal.Automatic:
		e.Says, e.Remark = row.App+" sent", "It needed no approval."
	default:
		e.Says = row.App + " asked for"
	}
	return e
}
