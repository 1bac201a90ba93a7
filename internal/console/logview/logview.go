// Package logview prepares a page of the log for display, for one person's activity and for the whole log.
package logview

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
)

const (
	pageSize      = 50
	positionKey   = "before"
	positionShape = "%d_%d"
)

// Row is an entry as it is shown.
type Row struct {
	store.LogEntry
}

// Label names the entry's event type.
func (r Row) Label() string { return audit.Event(r.Event).Label() }

// Summary is the first line of the entry's detail, and how many follow.
func (r Row) Summary() string {
	words, _, _ := audit.CutNeed(r.Detail)
	first, rest, more := strings.Cut(words, "\n")
	if more {
		return fmt.Sprintf("%.200s, and %d more", first, 1+strings.Count(rest, "\n"))
	}
	return first
}

// Tone is the class of the entry's badge.
func (r Row) Tone() string {
	switch event := audit.Event(r.Event); {
	case event == audit.Error:
		return "danger"
	case event.Refusal():
		return "warn"
	case event == audit.WriteOperation || event == audit.Configuration:
		return "info"
	default:
		return ""
	}
}

// Page is a page of the log.
type Page struct {
	Rows []Row
	// Newest and Older are links to other pages, or empty.
	Newest, Older string
	// SearchedTo is set if the search paused before it had filled the page.
	SearchedTo time.Time
}

// Load runs a query from the position that the page's address names.
func Load(ctx context.Context, db *store.Store, address *url.URL, query store.LogQuery) (Page, error) {
	var page Page
	link := address.Query()
	if position := link.Get(positionKey); position != "" {
		if _, err := fmt.Sscanf(position, positionShape, &query.Before.Millis, &query.Before.ID); err != nil {
			return page, fault.New(fault.Invalid, "console.bad_log_cursor")
		}
		link.Del(positionKey)
		page.Newest = address.Path + "?" + link.Encode()
	}
	found, err := db.SearchLog(ctx, query, pageSize)
	for _, entry := range found.Entries {
		page.Rows = append(page.Rows, Row{entry})
	}
	if next := found.Next; next != nil {
		link.Set(positionKey, fmt.Sprintf(positionShape, next.Millis, next.ID))
		page.Older = address.Path + "?" + link.Encode()
		if len(page.Rows) < pageSize {
			page.SearchedTo = time.UnixMilli(next.Millis)
		}
	}
	return page, err
}
