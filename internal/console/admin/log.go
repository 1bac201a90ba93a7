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

func (v *visit) logFilter() (f logFilter, err error) {
	f = logFilter{From: v.text("from"), Until: v.text("until"), Event: v.text("event"), Events: audit.Events}
	f.query.Where = map[store.LogFacet]string{store.ByEvent: f.Event}
	f.Active = f.From+f.Until+f.Event != ""
	for _, field := range []filterField{
		{
			Facet: store.ByLogin, Title: "User",
		}, {
			Facet: store.ByApp, Title: "App",
		}, {Facet: store.ByTool, Title: "Tool"}, {Facet: store.ByModel, Title: "Model"},
	} {
		if field.Known, err = v.Store.LogValues(v.ctx(), field.Facet, maxSuggestions); err != nil {
			return f, err
		}
		if field.Value = v.text(string(field.Facet)); field.Value != "" {
			f.Active = true
			if known, ok := suggest.Match(field.Value, field.Known); ok {
				field.Value = known
			}
		}
		f.Fields, f.query.Where[field.Facet] = append(f.Fields, field), field.Value
	}
	if f.query.From, _, err = v.moment(f.From); err == nil {
		_, f.query.Until, err = v.moment(f.Until)
	}
	return f, err
}

// moment reads a minute or a day in the administrator's zone, and returns when it starts and ends.
func (v *visit) moment(text string) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	if start, err = time.ParseInLocation(minuteLayout, text, v.frame.Location()); err == nil {
		return start, start.Add(time.Minute), nil
	}
	if start, err = time.ParseInLocation(time.DateOnly, text, v.frame.Location()); err == nil {
		return start, start.AddDate(0, 0, 1), nil
	}
	return start, end, fault.New(fault.Invalid, "admin.bad_time", text)
}

func showLog(v *visit) error {
	filter, err := v.logFilter()
	if err != nil {
		return err
	}
	entries, err := logview.Load(v.ctx(), v.Store, v.r.URL, filter.query)
	if err != nil {
		return err
	}
	export := url.URL{Path: Root + "/log.csv", RawQuery: v.r.URL.Query().Encode()}
	return v.show(logPage, "Log", struct {
		logview.Page
		Filter        logFilter
		Export        string
		Logging       bool
		RetentionDays int
	}{entries, filter, export.String(), v.config.Logging, v.config.LogRetentionDays})
}

func showLogEntry(v *visit) error {
	id, _ := strconv.ParseInt(v.r.PathValue("id"), 10, 64) // no entry has the id 0
	entry, err := v.Store.LogEntry(v.ctx(), id)
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.NotFound, "admin.no_such_entry")
	} else if err != nil {
		return err
	}
	return v.show(logEntryPage, fmt.Sprintf("Log entry %d", id), logview.Row{LogEntry: entry})
}

func exportLog(v *visit) error {
	filter, err := v.logFilter()
	if err != nil {
		return err
	}
	web.Protect(v.w.Header())
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", `attachment; filename="odoo-mcpd-log.csv"`)
	if err := v.Audit.Export(v.ctx(), v.w, filter.query, v.frame.Location()); err != nil && v.ctx().Err() == nil {
		v.Logger.ErrorContext(v.ctx(), "cannot export the log", "error", err)
		panic(http.ErrAbortHandler) // a broken download, rather than a file that looks whole
	}
	return nil
}
