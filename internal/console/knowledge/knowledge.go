// Package knowledge is the console's pages for what people write for their AI apps: memory, skills and notes on models.
package knowledge

import (
	"embed"
	"net/http"
	"strings"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

const (
	memoryPath = web.Root + "/memory"
	skillsPath = web.Root + "/admin/skills"
	notesPath  = web.Root + "/admin/notes"
)

//go:embed templates
var files embed.FS

// Pages holds the pages' dependencies.
type Pages struct {
	SignIn   *signin.Service
	Settings *settings.Source
	Audit    *audit.Log
	Memory   memory.Editor
}

// Mount adds the pages.
func (p Pages) Mount(mux *http.ServeMux) {
	mux.Handle("GET "+memoryPath, p.SignIn.Page(p.showMemory))
	mux.Handle("POST "+memoryPath, p.SignIn.Page(p.changeOwnMemory))
	for pattern, handler := range map[string]signin.Handler{
		"POST " + memoryPath + "/shared": p.changeSharedMemory,
		"GET " + skillsPath:              showSkills,
		"GET " + skillsPath + "/edit":    showSkill,
		"POST " + skillsPath + "/edit":   p.changeSkill,
		"GET " + notesPath:               showNotes,
		"POST " + notesPath:              p.changeNote,
	} {
		mux.Handle(pattern, p.SignIn.AdminPage(handler))
	}
}

// editor is the folded form in which a note is changed or deleted.
type editor struct {
	Action string
	// The form names its note by sending Key as KeyField.
	KeyField, Key        string
	Label, Text, Version string
	MaxLength            int
	Open                 bool
}

func actor(req *signin.Request) audit.Actor {
	return audit.Actor{UserID: req.User.ID, Login: req.User.Login, Via: "Console", Address: req.Address}
}

func deleting(r *http.Request) bool { return r.PostFormValue("do") == "delete" }

// finishForm shows the form again if the input was invalid, and otherwise redirects to path.
func finishForm(
	w http.ResponseWriter, r *http.Request, err error, path, thing string, again func(problem string) error,
) error {
	switch {
	case fault.Is(err, fault.Invalid):
		return again("Not saved: " + strings.TrimSuffix(web.Frame{}.Describe(err), ".") + ".")
	case err != nil:
		return err
	case deleting(r):
		web.Redirect(w, path, "The "+thing+" is deleted.")
	default:
		web.Redirect(w, path, "The "+thing+" is saved.")
	}
	return nil
}

func statusOf(problem string) int {
	if problem != "" {
		return http.StatusBadRequest
	}
	return http.StatusOK
}
