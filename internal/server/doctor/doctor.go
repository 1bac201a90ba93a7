// Package doctor checks an installation from the outside, and says how to fix what is wrong.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store"
)

// Installation is what a server is started with.
type Installation struct {
	Odoo *odoo.Client
	// OdooKey, as a bearer token is written, lets the groups be looked up. It may be empty.
	OdooKey   string
	PublicURL *url.URL
	Data      string
	OpenStore func(context.Context) (*store.Store, error)
}

// Verdict is how a check ended.
type Verdict string

// The verdicts. Only Fail means that the gateway cannot do its work.
const (
	OK      Verdict = "ok"
	Warn    Verdict = "warn"
	Fail    Verdict = "FAIL"
	Skipped Verdict = "skip"
)

// Finding is the result of one check. All but a good one have a fix.
type Finding struct {
	Verdict          Verdict
	Check, Text, Fix string
}

func (f Finding) String() string {
	line := fmt.Sprintf("%-5s %-12s %s", f.Verdict, f.Check, f.Text)
	if f.Fix != "" {
		line += fmt.Sprintf("\n%18s Fix: %s", "", f.Fix)
	}
	return line
}

// Examine reports each finding as it is made. A check that rests on a failed one is left out.
func Examine(ctx context.Context, installation Installation, report func(Finding)) {
	e := examination{installation, report}
	config := e.storage(ctx)
	if e.odoo(ctx) {
		e.proxyMode(ctx)
		if config != nil {
			e.groups(ctx, config)
		}
	}
	if e.publicURL(ctx) && config != nil && config.Enabled {
		e.discovery(ctx, config)
	}
}

type examination struct {
	Installation
	report func(Finding)
}

// check reports the findings of one named check.
type check struct {
	name   string
	report func(Finding)
}

func (e examination) check(name string) check { return check{name, e.report} }

func (c check) ok(format string, args ...any) {
	c.report(Finding{OK, c.name, fmt.Sprintf(format, args...), ""})
}

func (c check) warn(text, fix string) { c.report(Finding{Warn, c.name, text, fix}) }
func (c check) fail(text, fix string) { c.report(Finding{Fail, c.name, text, fix}) }
func (c check) skip(text, fix string) { c.report(Finding{Skipped, c.name, text, fix}) }

// cause prefers what a fault keeps from callers, since the operator may see it.
func cause(err error) string {
	if failure, ok := errors.AsType[*fault.Error](err); ok && fault.Is(err, fault.Unavailable) && failure.Cause != nil {
		return failure.Cause.Error()
	}
	return err.Error()
}
