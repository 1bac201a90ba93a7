package admin

import (
	"context"
	"errors"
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
	"odoo-mcpd/internal/kit/parallel"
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
	case errors.Is(err, errEditConflict):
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

// configure changes the configuration and logs who did.
func (r *request) configure(edit func(*settings.Config) error) error {
	var refusal error
	err := r.Audit.Configure(r.ctx(), r.Settings, r.actor, func(config *settings.Config) error {
		refusal = edit(config)
		return refusal
	})
	if _, known := errors.AsType[*fault.Error](refusal); known {
		return refusal
	}
	return err
}

func (r *request) logAction(lines ...string) error {
	return r.Audit.RecordAdmin(r.ctx(), r.actor, lines...)
}

var errEditConflict = errors.New("edit conflict")

func editConflict(what string) error {
	return fault.New(fault.Invalid, "admin.edit_conflict", what).Because(errEditConflict)
}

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

// sideBySide asks about all the items at once, so that a page waits for Odoo once.
func sideBySide[T, R any](items []T, ask func(T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	var asking parallel.Group
	for i, item := range items {
		asking.Go(func() (err error) {
			results[i], err = ask(item)
			return err
		})
	}
	return results, asking.Wait()
}

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// containsFold reports whether one of the texts holds the query, whatever the letter case.
func containsFold(query string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(query))
	})
}
