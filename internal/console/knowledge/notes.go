package knowledge

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

var notesPage = web.Page(files, "templates/notes.html", "templates/editor.html")

type notesView struct {
	Notes map[string]string
	// Models are those that some access group names and that have no note yet.
	Models []string
	// Model and Text are a note that was refused for Problem.
	Model, Text, Problem string
	MaxLength            int
}

// Editor is the form of a model's note.
func (v notesView) Editor(model string) editor {
	return editor{
		Action: notesPath, KeyField: "model", Key: model,
		Label: "Note on " + model, Text: v.Notes[model], Version: web.Version(v.Notes[model]), MaxLength: v.MaxLength,
	}
}

func (v notesView) render(w http.ResponseWriter, req *signin.Request) error {
	v.Notes, v.MaxLength = req.Config.ModelNotes, settings.MaxModelNote
	for _, group := range req.Config.AccessGroups {
		v.Models = slices.AppendSeq(v.Models, maps.Keys(group.Models))
	}
	slices.Sort(v.Models)
	v.Models = slices.DeleteFunc(slices.Compact(v.Models), func(model string) bool { return v.Notes[model] != "" })
	return notesPage.Render(w, statusOf(v.Problem), req.Frame, "Model notes", v)
}

func showNotes(w http.ResponseWriter, _ *http.Request, req *signin.Request) error {
	return notesView{}.render(w, req)
}

func (p Pages) changeNote(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	model, text := strings.TrimSpace(r.PostFormValue("model")), r.PostFormValue("text")
	err := p.Audit.Configure(r.Context(), p.Settings, actor(req), func(config *settings.Config) error {
		// The form for a new note has no version, and what was typed comes back in that form.
		if stored, exists := config.ModelNotes[model]; exists && web.Version(stored) != r.PostFormValue("version") {
			return fault.New(fault.Invalid, "console.model_note_exists", model)
		}
		if config.ModelNotes == nil {
			config.ModelNotes = map[string]string{}
		}
		if config.ModelNotes[model] = text; deleting(r) {
			delete(config.ModelNotes, model)
		}
		return nil
	})
	return finishForm(w, r, err, notesPath, "note", func(problem string) error {
		return notesView{Model: model, Text: text, Problem: problem}.render(w, req)
	})
}
