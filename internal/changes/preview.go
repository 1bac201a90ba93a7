package changes

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// idle is the fields that a dialog's form hides, given its other values. Odoo takes a value for them, and ignores it.
type idle struct {
	fields []string
	// fix tells the caller how to make them count, and instead tells the person what happens without them.
	fix, instead string
}

func idleInPayment(form odoo.Record) idle {
	if form["can_edit_wizard"] == true && form["group_payment"] == true {
		return idle{}
	}
	return idle{
		fields: []string{
			"amount", "currency_id", "communication", "payment_difference_handling", "writeoff_account_id",
			"writeoff_label",
		},
		fix: "It would pay each invoice in full. Name one invoice, or several of one partner, with " +
			"group_payment true.",
		instead: "Odoo pays all that is due on each of these.",
	}
}

func idleInInvoicing(form odoo.Record) idle {
	const fix = `A down payment takes advance_payment_method "percentage" with amount, or "fixed" with fixed_amount.`
	switch form.Text("advance_payment_method") {
	case "percentage":
		return idle{fields: []string{"fixed_amount"}, fix: fix}
	case "fixed":
		return idle{fields: []string{"amount"}, fix: fix}
	}
	return idle{fields: []string{"amount", "fixed_amount"}, fix: fix}
}

// preview shows what Odoo will fill in by itself, such as the amount of a payment,
// and refuses a value that it would ignore.
func (p *plan) preview(ctx context.Context, w knownWizard, d dialog) (rows []Row, err error) {
	form, err := p.fillForm(ctx, w, d)
	if err != nil {
		return nil, err
	}
	var unused idle
	if w.idle != nil {
		unused = w.idle(form)
	}
	for _, name := range unused.fields {
		if !isEmpty(d.values[name]) {
			return nil, fault.New(fault.Invalid, "changes.arguments_ignored", name, unused.fix)
		}
	}
	if unused.instead != "" {
		p.warn(unused.instead)
	}
	for _, name := range w.telling {
		field := d.model.Schema().Fields[name]
		if _, filled := form[name]; field == nil || !filled || d.values[name] != nil ||
			slices.Contains(unused.fields, name) {
			continue
		}
		rows = append(rows, Row{Label: labelOf(field), New: showHeld(field, form, p.caller.User.Zone)})
		p.see(substance(field.Type, form[name]))
		if field.Required { // a form sends these back, and Odoo does not always compute them in time otherwise
			d.values[name] = substance(field.Type, form[name])
		}
	}
	return rows, nil
}

// fillForm returns what the dialog's form would hold with the given values in it.
func (p *plan) fillForm(ctx context.Context, w knownWizard, d dialog) (odoo.Record, error) {
	schema := d.model.Schema()
	var inputs []*odoo.Field
	for _, name := range schema.Names {
		if name == "communication" && len(p.request.IDs) > 1 {
			continue // merely to show the memo of a grouped payment, Odoo 19 uses up a number of a sequence
		}
		if field := schema.Fields[name]; field.Stored && !slices.Contains(stamps, name) ||
			slices.Contains(w.telling, name) {
			inputs = append(inputs, field)
		}
	}
	filled, err := p.conn.Preview(ctx, schema.Model, d.values, inputs, p.contextFor(w))
	form := odoo.Record{}
	maps.Copy(form, filled)
	maps.Copy(form, d.values)
	return form, err
}
