// Package records makes every read of business data, and checks each against policy.
//
// Open gives a Reader for one call, and Reader.Model gives a Model, whose methods are the reads: Search, Get,
// Aggregate, Chatter and Export. Package changes uses an UnfilteredReader and a Resolver.
//
// The files are grouped by prefix:
//   - visibility: whether a field is hidden, also through the fields that it depends on
//   - domain: checking a caller's domain
//   - name: finding records by name
//   - aggregate: groups and totals
//   - hidden: hidden values in messages, emails, prints and errors, and typos in the rules that hide them
//   - native: the same checks for callers of Odoo's own API
package records

import (
	"context"
	"strings"
	"sync"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Reader reads as one caller, for the length of one call.
type Reader struct {
	caller  *identity.Caller
	conn    Conn
	context odoo.Context
	// native leaves the values in a domain for Odoo to read; see Native.
	native bool

	budget budget

	mu      sync.Mutex
	schemas map[string]*odoo.Schema
	notes   []locale.Message
}

// Open returns a reader for a caller.
func Open(ctx context.Context, caller *identity.Caller, view CompanyLang) (*Reader, error) {
	return open(ctx, connOf(caller), caller, view)
}

func open(ctx context.Context, conn Conn, caller *identity.Caller, view CompanyLang) (*Reader, error) {
	r := newReader(conn, caller, odoo.Context{Lang: caller.User.Lang, TimeZone: caller.User.Zone.String()})
	if err := r.chooseLanguage(ctx, strings.TrimSpace(view.Lang)); err != nil {
		return nil, fault.Within("lang", err)
	}
	if err := r.chooseCompany(ctx, strings.TrimSpace(view.Company)); err != nil {
		return nil, fault.Within("company", err)
	}
	return r, nil
}

func newReader(conn Conn, caller *identity.Caller, in odoo.Context) *Reader {
	for _, figure := range caller.Grant.Figures() {
		if figure.PlainNames != "" {
			in = in.With(map[string]any{figure.PlainNames: true})
		}
	}
	return &Reader{caller: caller, conn: conn, context: in, schemas: map[string]*odoo.Schema{}}
}

// Context is the context of the reader's calls to Odoo.
func (r *Reader) Context() odoo.Context { return r.context }

func (r *Reader) version() odoo.Version { return r.conn.Server().Version }

func (r *Reader) zone() *time.Location { return r.caller.User.Zone }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
