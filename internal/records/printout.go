package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/policy"
)

const maxPrinted = 50

// CanPrint reports whether Odoo prints for the caller, which it does only for a session.
func CanPrint(caller *identity.Caller) bool { return connOf(caller).HasSession() }

// Printout is a report that policy allows, on records that the reader may see.
type Printout struct {
	model  *Model
	Report string
	IDs    []int64
	// Title is the name of the record, if there is only one.
	Title string
}

// Printout checks a report and its records. The report may be left out if the rules name only one.
func (m *Model) Printout(ctx context.Context, report string, ids []int64) (*Printout, error) {
	allowed := slices.Compact(slices.Sorted(slices.Values(m.reader.caller.Grant.Reports(m.Name()))))
	if report == "" && len(allowed) == 1 {
		report = allowed[0]
	}
	name, named := suggest.Match(report, allowed)
	switch {
	case len(allowed) == 0:
		refusal := fault.New(fault.Denied, "records.no_report_allowed", m.Name())
		return nil, m.reader.caller.Grant.Advise(refusal, policy.Need{Model: m.Name(), Report: policy.AnyReport})
	case report == "":
		return nil, fault.New(fault.Invalid, "records.report_needed", strings.Join(allowed, ", "))
	case !named:
		refusal := fault.New(fault.Denied, "records.report_not_allowed", fault.Name(report), m.Name(),
			strings.Join(allowed, ", "))
		return nil, m.reader.caller.Grant.Advise(refusal, policy.Need{Model: m.Name(), Report: report})
	case len(ids) == 0 || len(ids) > maxPrinted:
		return nil, fault.New(fault.Invalid, "records.print_ids_count", maxPrinted)
	}
	printout := &Printout{model: m, Report: name}
	for _, id := range ids {
		if !slices.Contains(printout.IDs, id) {
			printout.IDs = append(printout.IDs, id)
		}
	}
	if len(printout.IDs) > 1 {
		return printout, m.Require(ctx, printout.IDs...)
	}
	record, err := m.readOne(ctx, ids[0], "display_name")
	printout.Title = record.Text("display_name")
	return printout, err
}

// PDF has Odoo print it.
func (p *Printout) PDF(ctx context.Context) ([]byte, error) {
	r := p.model.reader
	return r.conn.Report(ctx, p.Report, p.IDs, r.context)
}
