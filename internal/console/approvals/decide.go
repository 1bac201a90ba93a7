package approvals

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

// decision is what a person decided on a proposal, with the proposal as it was afterwards.
type decision struct {
	card
	approved bool
}

// cameTooLate reports whether the proposal had been decided otherwise before, such as in another tab.
func (d decision) cameTooLate() bool { return d.approved == (d.Status == change.Rejected) }

// cameAbout reports whether all happened that the person decided on.
func (d decision) cameAbout() bool {
	return !d.cameTooLate() && (!d.approved || d.Status == change.Applied && !d.first().Partial())
}

// word is how a tally names the decision.
func (d decision) word() string {
	switch {
	case !d.cameTooLate():
		return d.StatusLabel().Word
	case d.approved:
		return "Not approved, since it had been rejected"
	}
	return "Not rejected, since it was no longer waiting"
}

// decide approves or rejects a proposal.
func (p pages) decide(r *http.Request, req *signin.Request, verb string, approval changes.Approval) (decision, error) {
	var proposal *changes.Proposal
	var err error
	switch verb {
	case "approve":
		proposal, err = p.changes.Approve(r.Context(), req.Caller, approval)
	case "reject":
		proposal, err = p.changes.Reject(r.Context(), req.Caller, approval.ID)
	default:
		err = fault.New(fault.Invalid, "console.no_decision")
	}
	return decision{card{Proposal: proposal}, verb == "approve"}, err
}

func (p pages) decideOne(w http.ResponseWriter, r *http.Request, req *signin.Request) (err error) {
	approval := changes.Approval{ID: r.PathValue("id"), Fingerprint: r.PostFormValue("seal")}
	if approval.Uploads, err = uploaded(r); err != nil {
		return err
	}
	decided, err := p.decide(r, req, r.PostFormValue("decision"), approval)
	switch {
	case err != nil:
		return p.showProposal(w, r, req, err)
	case decided.cameTooLate():
		web.Redirect(w, decided.Path(), decided.word()+".")
	case r.PostFormValue("from") == "list" && decided.cameAbout():
		web.Redirect(w, Path, tally([]decision{decided}))
	default:
		web.Redirect(w, decided.Path(), "")
	}
	return nil
}

func uploaded(r *http.Request) (uploads []changes.Upload, err error) {
	if r.MultipartForm == nil {
		return nil, nil
	}
	for _, header := range r.MultipartForm.File["file"] {
		file, err := header.Open()
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		uploads = append(uploads, changes.Upload{Name: header.Filename, Data: data})
	}
	return uploads, nil
}

// decideMany takes the proposals in the order in which the page showed them, which is that in which they were made.
func (p pages) decideMany(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	verb, choices := r.PostFormValue("decision"), r.PostForm["proposal"]
	if verb == "approve all" {
		verb, choices = "approve", r.PostForm["shown"]
	}
	if len(choices) == 0 {
		web.Redirect(w, Path, "Nothing was selected.")
		return nil
	}
	var all []decision
	next := Path
	for _, choice := range choices {
		id, fingerprint, _ := strings.Cut(choice, ".")
		decided, err := p.decide(r, req, verb, changes.Approval{ID: id, Fingerprint: fingerprint})
		if err != nil && all == nil {
			return err
		} else if err != nil {
			req.AllowRetry()
			web.Redirect(w, Path, tally(all)+" The others still wait. "+req.Frame.Describe(err))
			return nil
		}
		if all = append(all, decided); !decided.cameAbout() {
			next = historyPath // which shows what went wrong
		}
	}
	web.Redirect(w, next, tally(all))
	return nil
}

// tally sums up decisions, as in "Applied: 2 changes. Stale: 1 change."
func tally(decisions []decision) string {
	counts := map[string]int{}
	var parts []string
	for _, decided := range decisions {
		if counts[decided.word()]++; counts[decided.word()] == 1 {
			parts = append(parts, decided.word())
		}
	}
	for i, word := range parts {
		parts[i] = fmt.Sprintf("%s: %s.", word, web.Count(counts[word], "change"))
	}
	return strings.Join(parts, " ")
}

// takeBack serves Undo and Archive.
func (p pages) takeBack(run func(context.Context, *identity.Caller, string) (*changes.Proposal, error)) signin.Handler {
	return func(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
		proposal, err := run(r.Context(), req.Caller, r.PathValue("id"))
		if err != nil {
			return p.showProposal(w, r, req, err)
		}
		web.Redirect(w, card{Proposal: proposal}.Path(), "")
		return nil
	}
}
