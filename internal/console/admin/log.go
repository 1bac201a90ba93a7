package admin

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/logview"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/store"
)

var (
	logPage      = page("log")
	logEntryPage = page("logentry")
)

const (
	// minuteLayout is how a browser sends a date and time.
	minuteLayout = "2006-01-02T15:04"
	// maxSuggestions bounds the values that a filter offers. Any other can be typed.
	maxSuggestions = 300
)

// logFilter is the filter form. Its fields are named as the facets are.
type logFilter struct {
	From, Until string
	Fields      []filterField
	Event       string
	Events      []audit.Event
	Active      bool
	query       store.LogQuery
}

type filterField struct {
	Facet        store.LogFacet
	Title, Value string
	Known        []string
}

func (r *request) logFilter() (f logFilter, err error) {
	f = logFilter{From: r.value("from"), Until: r.value("until"), Event: r.value("event"), Events: audit.Events}
	f.query.Where = map[store.LogFacet]string{store.ByEvent: f.Event}
	f.Active = f.From+f.Until+f.Event != ""
	for _, field := range []filterField{
		{Facet: store.ByLogin, Title: "User"},
		{Facet: store.ByApp, Title: "App"},
		{Facet: store.ByTool, Title: "Tool"},
		{Facet: store.ByModel, Title: "Model"},
	} {
		if field.Known, err = r.Store.LogValues(r.ctx(), field.Facet, maxSuggestions); err != nil {
			return f, err
		}
		if field.Value = r.value(string(field.Facet)); field.Value != "" {
			f.Active = true
			if known, ok := suggest.Match(field.Value, field.Known); ok {
				field.Value = known
			}
		}
		f.Fields, f.query.Where[field.Facet] = append(f.Fields, field), field.Value
	}
	if f.query.From, _, err = r.parseTime(f.From); err == nil {
		_, f.query.Until, err = r.parseTime(f.Until)
	}
	return f, err
}

// parseTime reads a minute or a day in the administrator's zone, and returns when it starts and ends.
func (r *request) parseTime(text string) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	if start, err = time.ParseInLocation(minuteLayout, text, r.frame.Location()); err == nil {
		return start, start.Add(time.Minute), nil
	}
	if start, err = time.ParseInLocation(time.DateOnly, text, r.frame.Location()); err == nil {
		return start, start.AddDate(0, 0, 1), nil
	}
	return start, end, fault.New(fault.Invalid, "admin.bad_time", text)
}

func showLog(r *request) error {
	filter, err := r.logFilter()
	if err != nil {
		return err
	}
	entries, err := logview.Load(r.ctx(), r.Store, r.http.URL, filter.query)
	if err != nil {
		return err
	}
	export := url.URL{Path: Root + "/log.csv", RawQuery: r.http.URL.Query().Encode()}
	return r.render(logPage, "Log", struct {
		logview.Page
		Filter        logFilter
		Export        string
		Logging       bool
		RetentionDays int
	}{entries, filter, export.String(), r.config.Logging, r.config.LogRetentionDays})
}

func showLogEntry(r *request) error {
	id, _ := strconv.ParseInt(r.http.PathValue("id"), 10, 64) // no entry has the id 0
	entry, err := r.Store.LogEntry(r.ctx(), id)
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.NotFound, "admin.no_such_entry")
	} else if err != nil {
		return err
	}
	var fix *remedy
	if words, need, found := audit.CutNeed(entry.Detail); found {
		entry.Detail, fix = words, r.remedyOf(need)
	}
	return r.render(logEntryPage, fmt.Sprintf("Log entry %d", id), struct {
		logview.Row
		Remedy *remedy
	}{logview.Row{LogEntry: entry}, fix})
}

func exportLog(r *request) error {
	filter, err := r.logFilter()
	if err != nil {
		return err
	}
	web.Protect(r.w.Header())
	r.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	r.w.Header().Set("Content-Disposition", `attachment; filename="odoo-mcpd-log.csv"`)
	if err := r.Audit.Export(r.ctx(), r.w, filter.query, r.frame.Location()); err != nil && r.ctx().Err() == nil {
		r.Logger.ErrorContext(r.ctx(), "cannot export the log", "error", err)
		panic(http.ErrAbortHandler) // a broken download, rather than a file that looks whole
	}
	return nil
}
