// Package preview is the third stage of a change. It makes the plan: what the person is shown, what they are warned
// of, the fingerprint that binds their approval to what Odoo holds now, and the steps to send.
//
// It refuses a change that Odoo would accept, but that would not do what it shows.
package preview

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/changes/internal/translation"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
)

// planner makes the plan of one change.
type planner struct {
	env    *orm.Env
	change *resolve.Change
	before *snapshot.Snapshot

	plan change.Plan
	// basis is all in Odoo that the summary rests on. Waiting proposals go stale if its form or order changes.
	basis        []any
	shared       map[sharedField]any
	notes        []locale.Message
	translations *translation.Guard
}

// Change plans a change that has passed its checks, which gave the warnings.
// It adds to before, and reads, all the records that the change can reach.
func Change(
	ctx context.Context, env *orm.Env, c *resolve.Change, warnings []locale.Message, before *snapshot.Snapshot,
) (*change.Plan, error) {
	p := &planner{
		env: env, change: c, before: before, basis: []any{c.Company.ID}, shared: map[sharedField]any{},
		plan: change.Plan{Request: c.Request, Summary: change.Summary{Company: locale.Text(c.Company.Name)}},
		translations: &translation.Guard{
			Env: env, Translates: func(any) bool { return translation.Intended(env, c.Request) },
		},
	}
	p.listRecords()
	if err := p.prefetchMembers(ctx); err != nil {
		return nil, err
	}
	plan := map[change.Kind]func(context.Context) error{
		change.Create: p.create, change.Update: p.update, change.Delete: p.delete,
		change.Message: p.message, change.Attach: p.attach, change.Action: p.action, change.Custom: p.custom,
	}[c.Request.Kind]
	if err := plan(ctx); err != nil {
		return nil, err
	}
	for _, warning := range slices.Concat(warnings, p.translations.Warnings) {
		p.warn(warning)
	}
	text, err := exactjson.Encode([]any{c.Request, p.basis})
	p.plan.Fingerprint = change.Digest(text)
	return &p.plan, err
}

// Prefetch collects what Change will ask Odoo. The change need not have been resolved yet.
func Prefetch(env *orm.Env, c *resolve.Change, p *orm.Prefetch) {
	if c.Request.Kind == change.Message {
		p.Ask("audience", func(ctx context.Context) error {
			_, err := loadAudience(ctx, env, c)
			return err
		})
	}
	for e := range c.AllEdits() {
		if facts := companyFacts(e); facts != nil {
			p.Read(e.Model, e.IDs, facts...)
		}
		if e.IsNew() && !e.Cascades() && c.Request.Kind != change.Action {
			p.May(e.Model.Name(), policy.Delete, nil)
		}
	}
}

// dependOn makes the proposal stale if one of some values is another on approval.
func (p *planner) dependOn(values ...any) { p.basis = append(p.basis, values...) }

func (p *planner) warn(warning locale.Message) {
	if !slices.ContainsFunc(p.plan.Summary.Warnings, warning.Equal) {
		p.plan.Summary.Warnings = append(p.plan.Summary.Warnings, warning)
	}
}

// warnRisky also makes the change wait under the write mode confirm_risky.
func (p *planner) warnRisky(warning locale.Message) {
	p.plan.Risky = true
	p.warn(warning)
}

// warnIrreversible tells the person why there will be no Undo.
func (p *planner) warnIrreversible(warning locale.Message) {
	p.plan.Irreversible = true
	p.warn(warning)
}

func (p *planner) addEntries(entries ...change.Entry) {
	p.plan.Summary.Entries = append(p.plan.Summary.Entries, entries...)
}

func (p *planner) addStep(step change.Step) { p.plan.Steps = append(p.plan.Steps, step) }

// listRecords starts the summary with the records that the request names.
func (p *planner) listRecords() {
	var companies []string
	for _, record := range p.change.Records {
		p.addEntries(describe.Entry(p.change.Model, record))
		if company := record.Link("company_id"); company.ID != 0 {
			companies = append(companies, company.Name)
		}
	}
	p.nameCompanies(companies)
}

// nameCompanies names the companies that the records belong to. The one that Odoo acts in is still named:
// a value that is kept per company, such as a cost price, is set for that one.
func (p *planner) nameCompanies(names []string) {
	if owners := strings.Join(orm.Unique(names), ", "); owners != "" && owners != p.change.Company.Name {
		p.plan.Summary.Company = locale.New("summary.working_as", owners, p.change.Company.Name)
	}
}

// title sets the title. Its last argument names the change's records, going by the entries so far.
func (p *planner) title(ctx context.Context, code locale.Code, args ...any) error {
	label, err := p.env.Conn.ModelLabel(ctx, p.env.SchemaKey(p.change.Model.Name()))
	subject := locale.Text(label)
	switch entries := p.plan.Summary.Entries; {
	case len(entries) > 1:
		subject = locale.New("summary.records", len(entries), label)
	case len(entries) == 1:
		subject = locale.Text(strings.TrimSpace(fmt.Sprintf("%s %.80s", label, entries[0].Name)))
	}
	p.plan.Summary.Title = locale.New(code, append(args, subject)...)
	return err
}
