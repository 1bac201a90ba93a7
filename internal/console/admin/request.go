package admin

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings"
)

// request is one request of a confirmed administrator.
type request struct {
	*Options
	w      http.ResponseWriter
	http   *http.Request
	caller *identity.Caller
	frame  web.Frame
	config *settings.Config
	actor  audit.Actor
	odoo   odoosetup.Client
}

func (r *request) ctx() context.Context { return r.http.Context() }

// value is a field of the form or of the address.
func (r *request) value(name string) string { return strings.TrimSpace(r.http.FormValue(name)) }

// values lists the values of the posted checkboxes with a name.
func (r *request) values(name string) []string { return r.http.PostForm[name] }

func (r *request) render(page *web.Template, title string, data any) error {
	return page.Render(r.w, http.StatusOK, r.frame, title, data)
}

// redirect ends a form by going to a path below Root.
func (r *request) redirect(path, flash string, args ...any) error {
	web.Redirect(r.w, Root+path, fmt.Sprintf(flash, args...))
	return nil
}

// problem is why a form is shown again, with what was typed.
type problem struct {
	Problem string
	status  int
}

// problemOf keeps a failure that the administrator can correct in the form, and returns any other.
func problemOf(err error) (problem, error) {
	switch {
	case err == nil:
		return problem{status: http.StatusOK}, nil
	case isEditConflict(err):
		return problem{err.Error(), http.StatusConflict}, nil
	case fault.Is(err, fault.Invalid, fault.NotFound, fault.OdooDenied, fault.OdooRefused):
		return problem{fault.From(err).Error(), http.StatusBadRequest}, nil
	}
	return problem{}, err
}

// refusalAsNote turns Odoo's refusal to list something into a note, so that the page works without the list.
func refusalAsNote(err error) (note string, _ error) {
	if fault.Is(err, fault.OdooDenied, fault.NotFound) {
		return fault.From(err).Error(), nil
	}
	return "", err
}

// configure changes the configuration and logs who did. It refuses to add a rule that can have no effect.
func (r *request) configure(edit func(*settings.Config) error) error {
	return r.Audit.Configure(r.ctx(), r.Settings, r.actor, func(config *settings.Config) error {
		var stored []locale.Message
		for _, group := range config.AccessGroups {
			stored = append(stored, group.Ineffective()...)
		}
		if err := edit(config); err != nil {
			return err
		}
		return config.CheckEffective(stored)
	})
}

func (r *request) logAction(lines ...string) error {
	return r.Audit.RecordAdmin(r.ctx(), r.actor, lines...)
}

// editConflict refuses a form that someone else's edit has made stale.
func editConflict(edited locale.Message) error {
	return fault.New(fault.Invalid, "admin.edit_conflict", edited)
}

func isEditConflict(err error) bool { return fault.Has(err, "admin.edit_conflict") }

var confirmPage = page("confirm")

// confirmation asks before something that cannot be undone.
type confirmation struct {
	Question, Consequence, Button string
	Items                         []string
	// Back is a path below Root.
	Back string
}

func (r *request) confirmed() bool { return r.http.PostFormValue("confirmed") == "yes" }

// confirm shows a form that posts this request again, confirmed.
func (r *request) confirm(c confirmation) error {
	delete(r.http.PostForm, web.CSRFField)
	delete(r.http.PostForm, web.FormIDField)
	return r.render(confirmPage, c.Question, struct {
		confirmation
		Action string
		Fields url.Values
	}{c, r.http.URL.RequestURI(), r.http.PostForm})
}

// lines is the lines of a text area that are not blank.
func (r *request) lines(name string) []string {
	var lines []string
	for line := range strings.Lines(r.value(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// maxParallel bounds the questions that one page asks Odoo at a time.
const maxParallel = 16

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
