package approvals

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

// decide approves or rejects the proposal that a choice names.
func (p pages) decide(
	r *http.Request, v *signin.Request, decision, choice string, upload []byte,
) (*changes.Proposal, error) {
	id, fingerprint, _ := strings.Cut(choice, ".")
	switch decision {
	case "approve":
		approval := changes.Approval{ID: id, Fingerprint: fingerprint, Upload: upload}
		return p.changes.Approve(r.Context(), v.Caller, approval)
	case "reject":
		return p.changes.Reject(r.Context(), v.Caller, id)
	}
	return nil, fault.New(fault.Invalid, "console.no_decision")
}

func (p pages) decideOne(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
	upload, err := uploaded(r)
	if err != nil {
		return err
	}
	proposal, err := p.decide(r, v, r.PostFormValue("decision"), r.PathValue("id")+"."+r.PostFormValue("seal"), upload)
	switch {
	case err != nil:
		return p.showProposal(w, r, v, err)
	case r.PostFormValue("from") == "list" && (card{Proposal: proposal}).asDecided():
		web.Redirect(w, Path, tally([]*changes.Proposal{proposal}))
	default:
		web.Redirect(w, card{Proposal: proposal}.Path(), "")
	}
	return nil
}

func uploaded(r *http.Request) ([]byte, error) {
	file, _, err := r.FormFile("file")
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // reading reports what matters
	return io.ReadAll(file)
}

// decideMany takes the proposals in the order in which the page showed them, which is that in which they were made.
func (p pages) decideMany(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
	decision, choices := r.PostFormValue("decision"), r.PostForm["proposal"]
	if decision == "approve all" {
		decision, choices = "approve", r.PostForm["shown"]
	}
	if len(choices) == 0 {
		web.Redirect(w, Path, "Nothing was selected.")
		return nil
	}
	var decided []*changes.Proposal
	next := Path
	for _, choice := range choices {
		proposal, err := p.decide(r, v, decision, choice, nil)
		if err != nil && decided == nil {
			return err
		} else if err != nil {
			v.AllowRetry()
			web.Redirect(w, Path, tally(decided)+" The others still wait. "+v.Frame.Describe(err))
			return nil
		}
		if decided = append(decided, proposal); !(card{Proposal: proposal}).asDecided() {
			next = historyPath // which shows what went wrong
		}
	}
	web.Redirect(w, next, tally(decided))
	return nil
}

// tally sums up decisions, as in "Applied: 2 changes. Stale: 1 change."
func tally(proposals []*changes.Proposal) string {
	counts := map[string]int{}
	var parts []string
	for _, proposal := range proposals {
		word := card{Proposal: proposal}.StatusLabel().Word
		if counts[word]++; counts[word] == 1 {
			parts = append(parts, word)
		}
	}
	for i, word := range parts {
		parts[i] = fmt.Sprintf("%s: %s.", word, web.Count(counts[word], "change"))
	}
	return strings.Join(parts, " ")
}

// takeBack serves Undo and Archive.
func (p pages) takeBack(run func(context.Context, *identity.Caller, string) (*changes.Proposal, error)) signin.Handler {
	return func(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
		proposal, err := run(r.Context(), v.Caller, r.PathValue("id"))
		if err != nil {
			return p.showProposal(w, r, v, err)
		}
		web.Redirect(w, card{Proposal: proposal}.Path(), "")
		return nil
	}
}
