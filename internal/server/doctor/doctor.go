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

// Status is how a check ended.
type Status string

// The statuses. Only Fail means that the gateway cannot do its work.
const (
	OK      Status = "ok"
	Warn    Status = "warn"
	Fail    Status = "FAIL"
	Skipped Status = "skip"
)

// Finding is the result of one check. All but a good one have a fix.
type Finding struct {
	Status           Status
	Check, Text, Fix string
}

func (f Finding) String() string {
	line := fmt.Sprintf("%-5s %-12s %s", f.Status, f.Check, f.Text)
	if f.Fix != "" {
		line += fmt.Sprintf("\n%18s Fix: %s", "", f.Fix)
	}
	return line
}

// Run reports each finding as it is made. A check that depends on a failed one is left out.
func Run(ctx context.Context, installation Installation, report func(Finding)) {
	d := checker{installation, report}
	config := d.storage(ctx)
	if d.odoo(ctx) {
		d.proxyMode(ctx)
		if config != nil {
			d.groups(ctx, config)
		}
	}
	if d.publicURL(ctx) && config != nil && config.Enabled {
		d.discovery(ctx, config)
	}
}

type checker struct {
	Installation
	report func(Finding)
}

// check reports the findings of one named check.
type check struct {
	name   string
	report func(Finding)
}

func (d checker) check(name string) check { return check{name, d.report} }

func (c check) ok(format string, args ...any) {
	c.report(Finding{OK, c.name, fmt.Sprintf(format, args...), ""})
}

func (c check) warn(text, fix string) { c.report(Finding{Warn, c.name, text, fix}) }
func (c check) fail(text, fix string) { c.report(Finding{Fail, c.name, text, fix}) }
func (c check) skip(text, fix string) { c.report(Finding{Skipped, c.name, text, fix}) }

// cause returns a failure's underlying error where there is one. Callers never see that, but the operator may.
func cause(err error) string {
	if failure, ok := errors.AsType[*fault.Error](err); ok && fault.Is(err, fault.Unavailable) && failure.Cause != nil {
		return failure.Cause.Error()
	}
	return err.Error()
}
