package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

const (
	// maxRecords bounds the records that one change names, and maxTouched those with their lines: a person must be able
	// to read it.
	maxRecords = 200
	maxTouched = 1000
)

// plan is a request that has passed every check, against Odoo as it is now.
// A proposal is planned when it is made and again when it is approved, so no check exists twice.
type plan struct {
	caller *identity.Caller
	conn   Conn
	reader *records.UnfilteredReader

	// request has every name resolved and every value as Odoo takes it. Planning it again gives the same.
	request Request
	summary Summary
	// seen is all in Odoo that the summary rests on. If it differs on approval, the proposal is stale.
	seen []any
	// risky changes wait under the write mode confirm_risky.
	risky bool
	// final changes cannot be undone from the page.
	final bool
	// interfered is true if somebody else wrote to the records between the reads before and after the change.
	interfered bool
	// send makes the change, in one call unless it runs a wizard.
	send func(context.Context) (Outcome, error)
	// review, if set, reads back what the change did. Its failure never fails the change.
	review func(context.Context, *Outcome) error

	odooShaped bool
	context    odoo.Context
	touched    int
	links      map[records.Ref]odoo.Link
	written    map[linkKey]bool
	shared     map[sharedValue]any
	known      *lookups
	resolver   *records.Resolver
}

// check runs every check of the plan's request, and makes it ready to send.
func (p *plan) check(ctx context.Context) error {
	if p.caller.Connection.ReadOnly {
		return fault.New(fault.Denied, "changes.read_only_connection")
	}
	check, known := map[Kind]func(context.Context) error{
		Create: p.create, Update: p.update, Delete: p.delete, Action: p.action, Message: p.message, Attach: p.attach,
		Custom: p.custom,
	}[p.request.Kind]
	if !known {
		return fmt.Errorf("changes: unknown kind %q", p.request.Kind)
	}
	if err := p.nameCompany(ctx); err != nil {
		return err
	}
	return p.withoutHidden(ctx, check(ctx))
}

func openPlan(ctx context.Context, caller *identity.Caller, request Request) (*plan, error) {
	conn := odoo.Open[Conn](caller.Odoo)
	reader, err := records.OpenUnfiltered(ctx, conn, caller, request.View)
	if err != nil {
		return nil, err
	}
	p := &plan{
		caller: caller, conn: conn, reader: reader, request: request,
		odooShaped: request.OdooShaped, context: reader.Context(),
		links: map[records.Ref]odoo.Link{}, written: map[linkKey]bool{}, shared: map[sharedValue]any{},
	}
	p.forget()
	if request.Kind == Update && request.View.Lang != "" && !request.OdooShaped {
		p.request.Translate = true
	}
	p.request.OdooShaped, p.request.View, p.request.IDs = true, records.CompanyLang{Lang: p.context.Lang},
		unique(request.IDs)
	if len(p.request.IDs) > maxRecords {
		return nil, needsIDs()
	}
	if len(p.context.Companies) > 0 {
		p.request.View.Company = fmt.Sprint(p.context.Companies[0])
	}
	if spelt, ok := suggest.Match(request.Model, caller.Grant.Models()); ok {
		p.request.Model = spelt
	}
	return p, nil
}

// nameCompany notes the company that Odoo acts in, which decides defaults and values such as a cost price.
func (p *plan) nameCompany(ctx context.Context) error {
	company := p.caller.User.Company
	if chosen := p.context.Companies; len(chosen) > 0 && chosen[0] != company.ID {
		companies, err := p.reader.Companies(ctx)
		if len(companies) == 0 {
			return err
		}
		company = odoo.Link{ID: companies[0].ID, Name: companies[0].Name}
	}
	p.summary.Company = company.Name
	p.see(company.ID)
	return nil
}

func (p *plan) see(values ...any) { p.seen = append(p.seen, values...) }

func (p *plan) warn(text string) {
	if !slices.Contains(p.summary.Warnings, text) {
		p.summary.Warnings = append(p.summary.Warnings, text)
	}
}

// warnFinal tells the person why there will be no Undo.
func (p *plan) warnFinal(text string) {
	p.final = true
	p.warn(text)
}

func (p *plan) touch(count int) error {
	if p.touched += count; p.touched > maxTouched {
		return tooMany()
	}
	return nil
}

func tooMany() error {
	return fault.New(fault.Invalid, "changes.too_many_touched", maxTouched)
}

func needsIDs() error {
	return fault.New(fault.Invalid, "changes.ids_needed", maxRecords)
}

// allowed opens a model on which policy allows an operation.
func (p *plan) allowed(ctx context.Context, model string, op policy.Operation) (*records.UnfilteredModel, error) {
	if !p.caller.Grant.Allows(model, op) {
		return nil, refusal(p.caller.Grant, model, op)
	}
	return p.reader.ModelForWrite(ctx, model)
}

func refusal(grant *policy.Grant, model string, op policy.Operation) error {
	capability := policy.CanWrite
	if op == policy.Delete {
		capability = policy.CanDelete
	}
	switch {
	case policy.SecretModel(model):
		return fault.New(fault.Denied, "changes.secret_model", fault.Name(model))
	case policy.ProtectedModel(model):
		return fault.New(fault.Denied, "changes.protected_model", fault.Name(model))
	case !grant.Has(capability):
		return fault.New(fault.Denied, "changes.capability_missing", fault.Safe(capability))
	}
	hint := ""
	if !slices.Contains(grant.Models(), model) {
		hint = suggest.Hint(model, grant.Models()).String()
	}
	return fault.New(fault.Denied, "changes.operation_not_allowed", fault.Safe(op), fault.Name(model), hint)
}

// entitled checks Odoo's own rights, and that the records' owners may be changed if they have any.
func (p *plan) entitled(ctx context.Context, model *records.UnfilteredModel, op policy.Operation, ids []int64) error {
	if err := p.checkOwners(ctx, model, ids); err != nil {
		return err
	}
	allowed, err := p.may(ctx, model.Name(), op, ids)
	if err == nil && !allowed {
		return fault.New(fault.OdooDenied, "changes.odoo_rights", fault.Safe(p.caller.User.Login), fault.Safe(op),
			fault.Safe(model.Name()))
	}
	return err
}

// find reads the name and some fields of records, all of which must exist and be in the caller's sight.
func (p *plan) find(
	ctx context.Context, model *records.UnfilteredModel, ids []int64, fields ...string,
) ([]odoo.Record, error) {
	found, err := p.held(ctx, model, ids, fields...)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		if i >= len(found) || found[i].ID() != id {
			return nil, records.NoSuchRecord(model.Name(), id)
		}
	}
	return found, nil
}

// targets finds the records that the request names, and starts the summary with them.
func (p *plan) targets(ctx context.Context, model *records.UnfilteredModel, verb string) error {
	if len(p.request.IDs) == 0 || len(p.request.IDs) > maxRecords {
		return needsIDs()
	}
	found, err := p.find(ctx, model, p.request.IDs, companyField(model)...)
	if err != nil {
		return err
	}
	var companies []string
	for _, record := range found {
		p.summary.Entries = append(p.summary.Entries, Entry{Name: nameOf(record), URL: model.URL(record.ID())})
		if company := record.Link("company_id"); company.ID != 0 {
			companies = append(companies, company.Name)
		}
	}
	p.inCompanies(companies)
	return p.title(ctx, verb, model, len(found), nameOf(found[0]))
}

// companyField names the field that says whose a model's records are, if there is one.
func companyField(model *records.UnfilteredModel) []string {
	if company := model.Schema().Fields["company_id"]; company != nil && company.Relation == "res.company" {
		return []string{company.Name}
	}
	return nil
}

// targetsAhead starts a lookahead with what targets reads.
func (p *plan) targetsAhead(model *records.UnfilteredModel) *lookahead {
	ahead := p.ahead()
	ahead.read(model, p.request.IDs, append(companyField(model), "display_name")...)
	return ahead
}

// inCompanies names the companies that the records belong to. The one that Odoo acts in stays in sight:
// a value that is kept per company, such as a cost price, is set for that one.
func (p *plan) inCompanies(names []string) {
	if owners := strings.Join(unique(names), ", "); owners != "" && owners != p.summary.Company {
		p.summary.Company = owners + " · working as " + p.summary.Company
	}
}

func (p *plan) title(ctx context.Context, verb string, model *records.UnfilteredModel, count int, name string) error {
	label, err := p.conn.ModelLabel(ctx, p.schemaKey(model.Name()))
	if p.summary.Title = strings.TrimSpace(fmt.Sprintf("%s %s %.80s", verb, label, name)); count > 1 {
		p.summary.Title = fmt.Sprintf("%s %d %s records", verb, count, label)
	}
	return err
}

func (p *plan) schemaKey(model string) odoo.SchemaKey {
	return odoo.SchemaKey{Model: model, Lang: p.context.Lang, Rights: p.caller.User.Rights}
}

// unique drops repeats, and keeps the order.
func unique[T comparable](list []T) (kept []T) {
	seen := make(map[T]bool, len(list))
	for _, item := range list {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}
