// Package approvals is the pages on which a person decides on changes, looks back on them and undoes them.
package approvals

import (
	"cmp"
	"embed"
	"net/http"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

// Path is the page of waiting proposals.
const Path = web.Root + "/approvals"

const (
	historyPath = web.Root + "/history"
	// formAllowance is the room beside a file for the rest of its form.
	formAllowance = 1 << 20
)

//go:embed templates
var files embed.FS

var (
	parts = []string{"templates/parts.html", "templates/entries.html", "templates/bulk.html", "templates/import.html"}

	listTemplate     = web.Page(files, "templates/list.html", parts...)
	proposalTemplate = web.Page(files, "templates/proposal.html", parts...)
	historyTemplate  = web.Page(files, "templates/history.html")
)

type pages struct {
	changes  *changes.Service
	identity *identity.Service
}

// Mount adds the pages to mux.
func Mount(mux *http.ServeMux, people *signin.Service, service *changes.Service, identities *identity.Service) {
	p := pages{service, identities}
	mux.Handle("GET "+Path, people.Page(p.list))
	mux.Handle("POST "+Path, people.Page(p.decideMany))
	mux.Handle("GET "+Path+"/{id}", people.Page(p.proposal))
	mux.Handle("POST "+Path+"/{id}", people.Page(p.decideOne, signin.BodyLimit(change.MaxFileBytes+formAllowance)))
	mux.Handle("POST "+Path+"/{id}/undo", people.Page(p.takeBack(service.Undo)))
	mux.Handle("POST "+Path+"/{id}/archive", people.Page(p.takeBack(service.Archive)))
	mux.Handle("GET "+Path+"/{id}/file", people.Page(p.file))
	mux.Handle("GET "+historyPath, people.Page(p.history))
	mux.Handle("GET "+Path+"/{id}/records", people.Page(p.csvOf("records.csv", service.ListOf)))
	mux.Handle("GET "+Path+"/{id}/report", people.Page(p.csvOf("invalid-rows.csv", service.ReportOf)))
	p.mountImport(mux, people)
}

// group is the waiting proposals of one connection.
type group struct {
	ID, App string
	Cards   []card
}

// Choices names all of the group's proposals that can be approved from the list.
func (t group) Choices() (choices []string) {
	for _, c := range t.Cards {
		if c.IsReady() {
			choices = append(choices, c.Choice())
		}
	}
	return choices
}

func (p pages) list(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	waiting, err := p.changes.Waiting(r.Context(), req.User.ID)
	if err != nil {
		return err
	}
	var groups []group
	for _, proposal := range waiting {
		at := slices.IndexFunc(groups, func(t group) bool { return t.ID == proposal.ConnectionID })
		if at < 0 {
			at, groups = len(groups), append(groups, group{ID: proposal.ConnectionID, App: proposal.App})
		}
		groups[at].Cards = append(groups[at].Cards, card{Proposal: proposal, InList: true}.laidOut(req.Frame))
	}
	return listTemplate.Render(w, http.StatusOK, req.Frame, "Approvals", groups)
}

func (p pages) proposal(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	return p.showProposal(w, r, req, nil)
}

// showProposal shows the proposal that the path names, with the reason why the person's last step failed, if it did.
func (p pages) showProposal(w http.ResponseWriter, r *http.Request, req *signin.Request, failure error) error {
	proposal, err := p.changes.Find(r.Context(), req.User.ID, r.PathValue("id"))
	if err != nil {
		return err
	}
	shown, status := newCard(req.Frame, proposal), http.StatusOK
	if fault.Is(failure, fault.Internal) {
		return failure
	} else if failure != nil {
		shown.Error, status = req.Frame.Describe(failure), http.StatusConflict
		shown.Paused = fault.Is(failure, fault.Paused)
	}
	if shown.Waits() && failure == nil {
		shown.Paused, err = p.identity.IsPaused(r.Context(), req.Caller, proposal.ConnectionID, proposal.Created)
		if err != nil {
			return err
		}
	}
	for i, step := range shown.Steps {
		if step.FilePath != "" {
			data, err := p.changes.FileOf(r.Context(), proposal, step.Step)
			if err != nil {
				return err
			}
			shown.Steps[i].Picture = pictureType(data) != ""
		}
	}
	if proposal.IsRunning() || proposal.IsBetweenUndoSteps() {
		w.Header().Set("Refresh", "1; url="+shown.Path())
	}
	return proposalTemplate.Render(w, status, req.Frame, shown.Heading, shown)
}

// pictureType is the media type of a picture that cannot hold a script, and "" for any other file.
func pictureType(data []byte) string {
	if found := http.DetectContentType(data); slices.Contains([]string{
		"image/png", "image/jpeg", "image/gif", "image/webp",
	}, found) {
		return found
	}
	return ""
}

// file serves the very bytes that a proposal would store, as a download.
func (p pages) file(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	proposal, step, err := p.findStep(r, req)
	if err != nil {
		return err
	}
	data, err := p.changes.FileOf(r.Context(), proposal, step)
	if err == nil {
		download(w, step.Request.File.Name, cmp.Or(pictureType(data), "application/octet-stream"), data)
	}
	return err
}
