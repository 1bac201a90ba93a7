// Package preview is the fourth stage of a change. It prepares what the person is shown, what they are warned
// of, the fingerprint that binds their approval to what Odoo holds now, and the calls to send.
//
// It refuses a change that Odoo would accept, but that would not do what it shows.
package preview

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/changes/internal/translation"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// previewer prepares one change.
type previewer struct {
	env        *orm.Env
	change     *resolve.Change
	before     *snapshot.Snapshot
	prediction *predict.Prediction

	prepared change.Prepared
	// basis is all in Odoo that the summary rests on. Waiting proposals go stale if its form or order changes.
	basis        []any
	shared       map[sharedField]any
	notes        []locale.Message
	translations *translation.Guard
}

// Change prepares a change that has passed its checks, which gave the warnings.
// It adds to before, and reads, all the records that the change can reach.
func Change(
	ctx context.Context, env *orm.Env, c *resolve.Change, warnings []locale.Message, prediction *predict.Prediction,
	before *snapshot.Snapshot,
) (*change.Prepared, error) {
	p := &previewer{
		env: env, change: c, before: before, prediction: prediction,
		basis: []any{c.Company.ID}, shared: map[sharedField]any{},
		prepared: change.Prepared{
			Request: c.Request, Question: prediction.Question,
			Summary: change.Summary{Binds: true},
		},
		translations: &translation.Guard{
			Env: env, Translates: func(any) bool { return translation.Intended(env, c.Request) },
		},
	}
	p.listRecords()
	if err := p.prefetchMembers(ctx); err != nil {
		return nil, err
	}
	prepare := map[change.Kind]func(context.Context) error{
		change.Create: p.create, change.Update: p.update, change.Delete: p.delete,
		change.Message: p.message, change.Attach: p.attach, change.Action: p.action, change.Custom: p.custom,
	}[c.Request.Kind]
	if err := prepare(ctx); err != nil {
		return nil, err
	}
	for _, warning := range slices.Concat(warnings, p.translations.Warnings) {
		p.warn(warning)
	}
	if p.showDuplicates(ctx); prediction.IsUnknown() {
		p.tell(locale.New("warning.amounts_unknown"), true)
	}
	if err := p.showDocumentsOfLines(ctx); err != nil {
		return nil, err
	}
	// Figures are compared apart, so that a release which shows more of them leaves waiting proposals valid.
	request := c.Request
	request.AsForm = false
	text, err := exactjson.Encode([]any{request, p.basis})
	p.prepared.Fingerprint = change.Digest(text)
	return &p.prepared, err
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
		if e.IsNew() && !e.Cascades() && c.Request.Kind != change.Action && !catalog.For(e.Model.Name()).Undeletable {
			p.May(e.Model.Name(), policy.Delete, nil)
		}
	}
}

// dependOn makes the proposal stale if one of some values is another on approval.
func (p *previewer) dependOn(values ...any) { p.basis = append(p.basis, values...) }

// warn warns the person. What a warning rests on may be hidden, so the app hears of it only if nothing is.
func (p *previewer) warn(warning locale.Message) {
	grant := p.env.Caller.Grant
	p.tell(warning, !grant.HidesAnything() && grant.Allows(p.change.Request.Model, policy.Read))
}

// tell warns the person, and perhaps the app too.
func (p *previewer) tell(warning locale.Message, appToo bool) {
	summary := &p.prepared.Summary
	if slices.ContainsFunc(summary.Warnings, warning.Equal) {
		return
	}
	if summary.Warnings = append(summary.Warnings, warning); appToo {
		summary.AppWarnings = append(summary.AppWarnings, warning)
	}
}

// warnRisky also makes the change wait under the write mode confirm_risky.
func (p *previewer) warnRisky(warning locale.Message) {
	p.prepared.Risky = true
	p.warn(warning)
}

// warnIrreversible tells the person why there will be no Undo.
func (p *previewer) warnIrreversible(warning locale.Message) {
	p.prepared.Summary.Irreversible = true
	p.warn(warning)
}

func (p *previewer) addEntries(entries ...change.Entry) {
	p.prepared.Summary.Entries = append(p.prepared.Summary.Entries, entries...)
}

func (p *previewer) addCall(call change.Call) { p.prepared.Calls = append(p.prepared.Calls, call) }

// entry starts the entry of an existing record.
func (p *previewer) entry(model *orm.Model, record odoo.Record) change.Entry {
	entry := describe.Entry(model, record)
	entry.Detail = p.prediction.Namesakes[orm.Key{Model: model.Name(), ID: record.ID()}]
	return entry
}

// listRecords starts the summary with the records that the request names.
func (p *previewer) listRecords() {
	var companies []string
	for _, record := range p.change.Records {
		p.addEntries(p.entry(p.change.Model, record))
		if company := record.Link("company_id"); company.ID != 0 {
			companies = append(companies, company.Name)
		}
	}
	p.nameCompanies(companies)
}

func (p *previewer) nameCompanies(owners []string) {
	p.prepared.Owners = orm.Unique(owners)
	p.prepared.Summary.Company = describe.Companies(p.change.Company.Name, p.prepared.Owners)
}
