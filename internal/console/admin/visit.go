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

// visit is one request of a confirmed administrator.
type visit struct {
	*Options
	w      http.ResponseWriter
	r      *http.Request
	caller *identity.Caller
	frame  web.Frame
	config *settings.Config
	actor  audit.Actor
	odoo   odoosetup.Odoo
}

func (v *visit) ctx() context.Context { return v.r.Context() }

// text is a field of the form or of the address.
func (v *visit) text(name string) string { return strings.TrimSpace(v.r.FormValue(name)) }

// ticked lists the values of the posted checkboxes with a name.
func (v *visit) ticked(name string) []string { return v.r.PostForm[name] }

func (v *visit) show(page *web.Template, title string, data any) error {
	return page.Render(v.w, http.StatusOK, v.frame, title, data)
}

// done ends a form by going to a path below Root.
func (v *visit) done(path, flash string, args ...any) error {
	web.Redirect(v.w, Root+path, fmt.Sprintf(flash, args...))
	return nil
}

// problem is why a form is shown again, with what was typed.
type problem struct {
	Problem string
	status  int
}

// problemOf keeps a failure that the administrator can mend in the form, and returns any other.
func problemOf(err error) (problem, error) {
	switch {
	case err == nil:
		return problem{status: http.StatusOK}, nil
	case errors.Is(err, errOvertaken):
		return problem{err.Error(), http.StatusConflict}, nil
	case fault.Is(err, fault.Invalid, fault.NotFound, fault.OdooDenied, fault.OdooRefused):
		return problem{fault.From(err).Error(), http.StatusBadRequest}, nil
	}
	return problem{}, err
}

// optional turns Odoo's refusal to list something into a note, so that the page works without the list.
func optional(err error) (note string, _ error) {
	if fault.Is(err, fault.OdooDenied, fault.NotFound) {
		return fault.From(err).Error(), nil
	}
	return "", err
}

// configure changes the configuration and logs who did.
func (v *visit) configure(edit func(*settings.Config) error) error {
	var refusal error
	err := v.Audit.Configure(v.ctx(), v.Settings, v.actor, func(config *settings.Config) error {
		refusal = edit(config)
		return refusal
	})
	if _, known := errors.AsType[*fault.Error](refusal); known {
		return refusal
	}
	return err
}

func (v *visit) logAct(lines ...string) error {
	return v.Audit.Administered(v.ctx(), v.actor, lines...)
}

var errOvertaken = errors.New("overtaken by another edit")

func overtaken(what string) error {
	return fault.New(fault.Invalid, "admin.edit_conflict", what).Because(errOvertaken)
}

var confirmPage = page("confirm")

// confirmation asks before something that cannot be undone.
type confirmation struct {
	Question, Consequence, Button string
	Items                         []string
	// Back is a path below Root.
	Back string
}

func (v *visit) confirmed() bool { return v.r.PostFormValue("confirmed") == "yes" }

// confirm shows a form that posts this request again, confirmed.
func (v *visit) confirm(c confirmation) error {
	delete(v.r.PostForm, web.CSRFField)
	delete(v.r.PostForm, web.FormIDField)
	return v.show(confirmPage, c.Question, struct {
		confirmation
		Action string
		Fields url.Values
	}{c, v.r.URL.RequestURI(), v.r.PostForm})
}

// lines is the lines of a text area that are not blank.
func (v *visit) lines(name string) []string {
	var lines []string
	for line := range strings.Lines(v.text(name)) {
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

// mentions reports whether one of the texts holds the query, whatever the letter case.
func mentions(query string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(query))
	})
}
