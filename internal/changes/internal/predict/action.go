package predict

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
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
	case c.Wizard != nil && c.Wizard.Known != nil && c.Wizard.Button.Method == c.Wizard.Known.Method:
		return cmp.Or(c.Wizard.Known.Button, &catalog.Button{})
	}
	return cmp.Or(catalog.For(c.Model.Name()).Buttons[c.Method.Method], &catalog.Button{})
}

func (p *predictor) action(ctx context.Context) error {
	if p.noteQuestion(p.Button.Asks); p.Question != nil {
		return nil
	}
	var records []catalog.Record
	var calls parallel.Group
	calls.Go(func() error { return p.fillForm(ctx) })
	calls.Go(func() (err error) {
		records, err = p.records(ctx)
		return err
	})
	if err := calls.Wait(); err != nil || p.Button.Predict == nil {
		return err
	}
	if len(records) == 0 || slices.ContainsFunc(p.Documents, p.isUnsettled) {
		p.Action.Unknown = p.Button.Makes != ""
		return nil
	}
	action := catalog.Action{
		Records: records, Form: catalog.Values(p.Form), Computed: catalog.Values(p.answer),
		Answer: p.change.Request.WizardMethod,
		Today:  time.Now().In(p.env.Caller.User.Zone).Format(time.DateOnly), Major: p.env.Conn.Server().Version.Major,
	}
	p.Action = p.Button.Predict(action)
	if refusal := p.Action.Refusal; !refusal.IsZero() && p.mayTell(ctx) {
		return fault.New(fault.Invalid, "changes.would_fail", refusal)
	} else if p.mayTell(ctx) {
		p.noteQuestion(p.Action.Asks)
	}
	if err := p.effects(ctx, action); err != nil {
		return err
	}
	for i, values := range p.Action.Sets {
		p.set(p.Documents[i], values)
	}
	if err := p.price(ctx, p.Documents); err != nil {
		return err
	}
	return p.make(ctx)
}

func (p *predictor) isUnsettled(d *Document) bool {
	planned := p.env.Plan.Planned(d.Model.Name(), d.ID)
	return d.Unknown || p.env.Plan.IsUnsettled(d.Model.Name()) || planned != nil && planned.Unsettled
}

// mayTell reports whether the app may know what a button's refusal rests on: its records' states and quantities.
func (p *predictor) mayTell(ctx context.Context) bool {
	areVisible := func(model *orm.Model, fields []*odoo.Field) bool {
		names := slices.DeleteFunc(odoo.Names(fields), func(name string) bool {
			return !catalog.IsQuantity(name) && !slices.Contains(catalog.StateFields, name)
		})
		visible, err := model.Visible(ctx, names)
		return err == nil && len(visible) == len(names)
	}
	s := p.Documents[0].Shape
	return areVisible(s.Model, s.fields()) && (s.List == nil || areVisible(s.LineModel, s.lineFields(p.Button.LineReads...)))
}

// noteQuestion notes the question that a button would end in, unless the request answers it.
func (p *predictor) noteQuestion(question catalog.Question) {
	wizard := p.change.Request.Wizard
	if question.About == "" || wizard != "" && (wizard == question.Dialog || question.Answers == nil) {
		return
	}
	p.Question = &change.Question{
		About: locale.New(question.About), Dialog: question.Dialog, Hint: locale.New("changes.hint_only_in_odoo"),
	}
	if question.Answers != nil {
		p.Question.Hint = locale.New("changes.hint_answer_dialog", question.Dialog, strings.Join(question.Answers, ", "))
	}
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
	d.Redated, d.Repriced = d.redates(d.values), p.env.Plan.HasLater && d.Pricing != nil && orm.HasAny(d.values, d.Pricing.Inputs)
	d.After = d.complete(d.asGiven())
}

// make prices the documents that a button makes.
func (p *predictor) make(ctx context.Context) error {
	var sources []*Document
	for _, record := range p.Action.Made {
		source := fromCatalog(record)
		sources = append(sources, &Document{
			Shape: p.Documents[0].Shape, Before: source, After: source, Repriced: source.Values[catalog.TotalField] == nil,
		})
	}
	if sources == nil {
		return nil
	}
	model, err := p.env.UncheckedModel(ctx, p.Button.Makes)
	if err != nil {
		return err
	}
	s, err := ShapeOf(ctx, p.env, model)
	if err = cmp.Or(err, p.price(ctx, sources)); err != nil {
		return err
	}
	for _, source := range sources {
		made := toCatalog(source.After)
		if p.Button.Becomes != nil {
			made = p.Button.Becomes(made)
		}
		delete(made.Values, "display_name")
		p.Made = append(p.Made, &Document{Shape: s, After: s.complete(fromCatalog(made)), Unknown: source.Unknown})
	}
	return nil
}

// records returns the documents as a button's Predict takes them.
func (p *predictor) records(ctx context.Context) (records []catalog.Record, err error) {
	var headers, lines []odoo.Record
	for _, d := range p.Documents {
		record := orm.Document{Values: orm.Merged(d.After.Values)}
		for _, line := range d.After.Lines {
			record.Lines = append(record.Lines, orm.Merged(line))
		}
		headers, lines = append(headers, record.Values), append(lines, record.Lines...)
	}
	if len(p.Documents) == 0 {
		return nil, nil
	}
	s := p.Documents[0].Shape
	if err := cmp.Or(p.follow(ctx, s.Model, p.Button.Reads, headers), p.follow(ctx, s.LineModel, p.Button.LineReads, lines)); err != nil {
		return nil, err
	}
	for i, d := range p.Documents {
		records = append(records, toCatalog(orm.Document{Values: headers[i], Lines: lines[:len(d.After.Lines)]}))
		lines = lines[len(d.After.Lines):]
	}
	return records, nil
}

// follow adds to some records the values at the end of those paths that follow a link.
func (p *predictor) follow(ctx context.Context, model *orm.Model, paths []string, records []odoo.Record) error {
	for _, path := range paths {
		name, target, follows := strings.Cut(path, ".")
		if !follows || model.Schema().Fields[name] == nil {
			continue
		}
		comodel, err := p.env.Comodel(ctx, model.Schema().Fields[name])
		if err != nil {
			return orm.UnlessRefusal(err)
		} else if comodel.Schema().Fields[target] == nil {
			continue
		}
		var ids []int64
		for _, record := range records {
			ids = append(ids, record.IDs(name)...)
		}
		if _, err := p.env.Read(ctx, comodel, ids, target); err != nil {
			return orm.UnlessRefusal(err)
		}
		for _, record := range records {
			values := []any{}
			for _, linked := range p.env.Cached(comodel.Name(), record.IDs(name)...) {
				values = append(values, linked[target])
			}
			record[path] = values
		}
	}
	return nil
}
