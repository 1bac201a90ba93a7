package knowledge

import (
	"net/http"
	"slices"
	"strconv"

	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/kit/fault"
)

var memoryPage = web.Page(files, "templates/memory.html", "templates/editor.html")

// noteList is one owner's notes.
type noteList struct {
	Notes []memory.Note
	// Action is where its forms go; it is empty if the visitor may only read.
	Action string
	Shared bool
	// Draft is a note that was refused for Problem.
	Draft   memory.Note
	Problem string
}

// MaxLength is that of a note.
func (noteList) MaxLength() int { return memory.MaxLength }

// Editor is the form of a note. It is open, with what was typed, if that was refused.
func (s noteList) Editor(note memory.Note) editor {
	form := editor{
		Action: s.Action, KeyField: "id", Key: strconv.FormatInt(note.ID, 10),
		Label: "Note", Text: note.Text, Version: web.Version(note.Text), MaxLength: memory.MaxLength,
	}
	if note.ID == s.Draft.ID {
		form.Text, form.Open = s.Draft.Text, true
	}
	return form
}

func (p Pages) showMemory(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	return p.renderMemory(w, r, req, memory.Note{}, "")
}

func (p Pages) renderMemory(
	w http.ResponseWriter, r *http.Request, req *signin.Request, draft memory.Note, problem string,
) error {
	notes, err := p.Memory.Search(r.Context(), req.User.ID, "")
	if err != nil {
		return err
	}
	own, shared := &noteList{Action: memoryPath}, &noteList{Shared: true}
	if req.Frame.Administrator {
		shared.Action = memoryPath + "/shared"
	}
	byOwner := map[int64]*noteList{req.User.ID: own, memory.Shared: shared}
	for _, note := range notes {
		byOwner[note.UserID].Notes = append(byOwner[note.UserID].Notes, note)
	}
	byOwner[draft.UserID].Draft, byOwner[draft.UserID].Problem = draft, problem
	return memoryPage.Render(w, statusOf(problem), req.Frame, "Memory", struct{ Own, Shared *noteList }{own, shared})
}

func (p Pages) changeOwnMemory(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	return p.changeMemory(w, r, req, req.User.ID)
}

func (p Pages) changeSharedMemory(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	return p.changeMemory(w, r, req, memory.Shared)
}

func (p Pages) changeMemory(w http.ResponseWriter, r *http.Request, req *signin.Request, owner int64) error {
	id, err := strconv.ParseInt(r.PostFormValue("id"), 10, 64)
	if err != nil {
		return fault.New(fault.Invalid, "console.note_missing")
	}
	note, done := memory.Note{ID: id, UserID: owner, Text: r.PostFormValue("text")}, "Saved a shared memory note"
	stored, err := p.Memory.Search(r.Context(), owner, "")
	switch at := slices.IndexFunc(stored, func(n memory.Note) bool { return n.ID == id && n.UserID == owner }); {
	case err != nil:
	case at >= 0 && web.Version(stored[at].Text) != r.PostFormValue("version"):
		err = fault.New(fault.Invalid, "console.note_changed")
	case deleting(r):
		done, err = "Deleted a shared memory note", p.Memory.Forget(r.Context(), owner, id)
	default:
		err = p.Memory.Save(r.Context(), owner, id, note.Text)
	}
	if err == nil && owner == memory.Shared {
		err = p.Audit.RecordAdmin(r.Context(), actor(req), done)
	}
	return finishForm(w, r, err, memoryPath, "note", func(problem string) error {
		return p.renderMemory(w, r, req, note, problem)
	})
}
