package predict

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// buttonOf returns what the catalog knows of the button that a change presses, which may be nothing.
func buttonOf(c *resolve.Change) *catalog.Button {
	switch {
	case c.Request.Kind != change.Action:
		return &catalog.Button{}
	case c.Method.Business != nil:
		return businessButton(c.Method.Business, c.Model.Name())
	case c.Wizard != nil && c.Wizard.Known != nil && c.Wizard.Button.Method == c.Wizard.Known.Method:
		return cmp.Or(c.Wizard.Known.Button, &catalog.Button{})
	}
	return cmp.Or(catalog.For(c.Model.Name()).Buttons[c.Method.Method], &catalog.Button{})
}

func (p *predictor) action(ctx context.Context) error {
	if p.noteQuestion(p.Button.Asks); p.Question != nil {
		return nil
	}
	request := p.change.Request
	a := catalog.Action{
		Dialog: request.Wizard, Answer: request.WizardMethod, Major: p.env.Conn.Server().Version.Major,
		Today: time.Now().In(p.env.Caller.User.Zone).Format(time.DateOnly),
	}
	if p.change.Method.Business != nil {
		return p.businessAction(ctx, a)
	} else if p.change.Wizard != nil {
		a.Form = catalog.Values(p.change.Edits[0].AsRead(nil))
	}
	var calls parallel.Group
	calls.Go(func() error { return p.fillForm(ctx) })
	calls.Go(func() error { return p.addRecords(ctx, &a) })
	if err := calls.Wait(); err != nil || p.Button.Predict == nil {
		return err
	}
	if len(a.Records) == 0 || slices.ContainsFunc(p.Documents, p.isUnsettled) {
		p.Action.Unknown = p.Button.Makes != ""
		return nil
	}
	a.Form, a.Computed = catalog.Values(p.Form), catalog.Values(p.answer)
	p.Action = p.Button.Predict(a)
	if err := p.checkOutcome(ctx); err != nil {
		return err
	}
	return p.conclude(ctx, a)
}

// conclude works out what a button's prediction means to its documents, to those that it makes, and to later steps.
func (p *predictor) conclude(ctx context.Context, a catalog.Action) error {
	if err := p.effects(ctx, a); err != nil {
		return err
	}
	for i, d := range p.Documents[:min(len(p.Documents), len(p.Action.Sets))] {
		p.set(d, p.Action.Sets[i])
	}
	if err := p.price(ctx, p.Documents); err != nil {
		return err
	}
	for i, d := range p.Documents[:min(len(p.Documents), len(p.Action.LineSets))] {
		d.setLines(p.Action.LineSets[i])
	}
	return p.make(ctx)
}

// checkOutcome refuses a button that would fail, and notes the question that it would end in. If either would give
// away what is hidden from the app, only the person is warned.
func (p *predictor) checkOutcome(ctx context.Context) error {
	a := &p.Action
	p.OutcomeWithheld = !p.mayTellOutcome(ctx)
	switch {
	case p.OutcomeWithheld && !a.Refusal.IsZero():
		a.Warnings = append(a.Warnings, locale.New("warning.would_fail", a.Refusal))
	case p.OutcomeWithheld && p.isUnanswered(a.Asks):
		a.Warnings = append(a.Warnings, locale.New("warning.would_ask", locale.New(a.Asks.About)))
	case !a.Refusal.IsZero():
		return fault.New(fault.Invalid, "changes.would_fail", a.Refusal)
	default:
		p.noteQuestion(a.Asks)
	}
	return nil
}

func (p *predictor) isUnsettled(d *Document) bool {
	planned := p.env.Plan.Planned(d.Model.Name(), d.ID)
	return d.Unknown || p.env.Plan.IsUnsettled(d.Model.Name()) || planned != nil && planned.Unsettled
}

func (p *predictor) isUnanswered(question catalog.Question) bool {
	wizard := p.change.Request.Wizard
	return question.About != "" && (wizard == "" || question.Dialog != "" && wizard != question.Dialog)
}

// noteQuestion notes the question that a button would end in, unless the request answers it.
func (p *predictor) noteQuestion(question catalog.Question) {
	if !p.isUnanswered(question) {
		return
	}
	hint := locale.New("changes.hint_only_in_odoo")
	if action.MayAnswer(p.env.Caller.Grant, question) {
		hint = locale.New("changes.hint_answer_dialog", question.Dialog, strings.Join(question.Answers, ", "))
	} else if question.Answers != nil {
		hint = locale.New("changes.hint_dialog_not_allowed", question.Dialog)
	}
	p.Question = &change.Question{About: locale.New(question.About), Dialog: question.Dialog, Hint: hint}
}

// set gives a document the values that a button writes. Odoo recomputes it only if something rests on that.
func (p *predictor) set(d *Document, values catalog.Values) {
	d.values = change.Values{}
	for name, value := range values {
		if d.Pricing != nil && (slices.Contains(d.Pricing.Inputs, name) || slices.Contains(d.Pricing.Dates, name)) {
			d.values[name] = value
		}
	}
	d.set = odoo.Record(values)
	d.Redated = d.redates(d.values)
	d.Repriced = p.env.Plan.HasLater && d.Pricing != nil && orm.HasAny(d.values, d.Pricing.Inputs)
	d.After = d.complete(d.asGiven())
}

// make prices the documents that a button makes.
func (p *predictor) make(ctx context.Context) error {
	if p.Action.Made == nil {
		return nil
	}
	model, err := p.env.UncheckedModel(ctx, p.Button.Makes)
	if err != nil {
		return err
	}
	target, err := ShapeOf(ctx, p.env, model)
	if err != nil || target == nil {
		return err
	}
	own := target
	if len(p.Documents) > 0 {
		own = p.Documents[0].Shape
	}
	becomes := func(record catalog.Record) orm.Document {
		if p.Button.Becomes != nil {
			record = p.Button.Becomes(record)
		}
		delete(record.Values, "display_name")
		return fromCatalog(record)
	}
	var sources []*Document
	for _, record := range p.Action.Made {
		d := &Document{Shape: own, Before: fromCatalog(record)}
		d.Repriced = own.Pricing != nil && record.Values[catalog.TotalField] == nil
		if d.Repriced && target.IsComputedByForm() {
			d.Shape, d.Before = target, becomes(record) // where an order rounds its taxes otherwise than an invoice
		}
		d.After, sources = d.Before, append(sources, d)
	}
	err = p.price(ctx, sources)
	for _, d := range sources {
		made := target.complete(becomes(toCatalog(d.After)))
		p.Made = append(p.Made, &Document{Shape: target, After: made, Unknown: d.Unknown})
	}
	return err
}
