package changes

import (
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// wizardsOn lists the known dialogs of a model that the caller may run.
func wizardsOn(grant *policy.Grant, source string) []catalog.Dialog {
	return slices.DeleteFunc(slices.Clone(catalog.For(source).Dialogs), func(w catalog.Dialog) bool {
		methods := grant.Methods(w.Model)
		return !grant.Allows(source, policy.Read) ||
			!slices.Contains(methods, w.Method) && !slices.Contains(methods, policy.FormButtons)
	})
}

// knownWizard finds the dialog that the request means. To press only the button that opens it would waste an approval.
func (p *plan) knownWizard() (catalog.Dialog, bool) {
	method, wizard := p.request.Method, p.request.Wizard
	for _, w := range wizardsOn(p.caller.Grant, p.request.Model) {
		if method == w.Method && (wizard == "" || wizard == w.Model) ||
			method != "" && method == w.Opener && wizard == "" {
			return w, true
		}
	}
	return catalog.Dialog{}, false
}

// asMethod is the dialog as a method of its source. A rule on the dialog allows it, whichever buttons show.
func asMethod(w catalog.Dialog) method {
	return method{Button: form.Button{Method: w.Method, Label: w.Label}, named: true, onForm: true}
}

// dialog is a wizard with checked values, and the button to press.
type dialog struct {
	model  *records.UnfilteredModel
	values Values
	method string
}

func (p *plan) directWizard(ctx context.Context, w catalog.Dialog) error {
	if len(p.request.Arguments) > 0 {
		return fault.New(fault.Invalid, "changes.dialog_values_by_name", w.Method)
	}
	p.request.Method, p.request.Wizard, p.request.WizardMethod = w.Method, "", ""
	if _, err := p.actOn(ctx, asMethod(w)); err != nil {
		return err
	}
	d, entry, err := p.fillIn(ctx, w.Model, w.Method)
	if err != nil {
		return err
	}
	entry.Name = w.Label
	p.summary.Entries = append(p.summary.Entries, entry)
	p.send = func(ctx context.Context) (Outcome, error) { return p.runDialog(ctx, d, 0, p.contextFor(w)) }
	return nil
}

func (p *plan) contextFor(w catalog.Dialog) odoo.Context {
	in := p.context.On(w.Source, p.request.IDs)
	if w.Context != nil {
		return in.With(w.Context(p.request.IDs))
	}
	return in
}

// openedWizard plans a button together with the dialog that Odoo is expected to answer it with.
func (p *plan) openedWizard(ctx context.Context, opener odoo.Call) error {
	methods, err := p.methods(ctx, p.request.Wizard)
	if err != nil {
		return err
	}
	if len(p.request.IDs) == 0 || p.request.WizardMethod == "" {
		return fault.New(fault.Invalid, "changes.wizard_method_needed", p.request.Wizard)
	}
	button, err := p.pick(methods, p.request.Wizard, p.request.WizardMethod)
	if err != nil {
		return fault.Within("wizard_method", err)
	}
	// A button can open any model in a dialog, a contact too. So filling one in is a create like any other.
	if _, err := p.allowed(ctx, p.request.Wizard, policy.Create); err != nil {
		return fault.Within("wizard", err)
	}
	d, entry, err := p.fillIn(ctx, p.request.Wizard, button.Method)
	entry.Name = "If Odoo asks, answer “" + button.label() + "”"
	p.summary.Entries = append(p.summary.Entries, entry)
	p.send = func(ctx context.Context) (Outcome, error) {
		var answer any
		if err := p.conn.Call(ctx, opener, &answer); err != nil {
			return Outcome{}, err
		}
		action, _ := actionOf(answer)
		if !asks(action) || action.Text("res_model") != d.model.Name() {
			return p.outcomeOf(answer, false), nil
		}
		keys, _ := action["context"].(Values)
		id, _ := idOf(action["res_id"])
		outcome, err := p.runDialog(ctx, d, id, p.context.On(opener.Model, opener.IDs).With(keys).With(button.Context))
		if err != nil && !odoo.MayHaveActed(err) {
			// The button has run, so this is neither a change that was not made nor one to be tried again.
			outcome = p.outcomeOf(answer, false)
			outcome.Problem, err = "The button was pressed, but its dialog was not completed. "+
				fault.From(p.withoutHidden(ctx, err)).Error(), nil
		}
		return outcome, err
	}
	return err
}

// recordChoosers are fields by which a dialog would act on other records than those that the person is shown.
var recordChoosers = []string{"res_model", "res_model_id", "res_id", "res_ids", "res_domain", "model", "active_domain"}

func (p *plan) fillIn(ctx context.Context, wizard, button string) (dialog, Entry, error) {
	if _, owned := policy.OwnerField(wizard); owned {
		return dialog{}, Entry{}, fault.New(fault.Denied, "changes.dialog_writes_messages", wizard)
	}
	model, err := p.reader.ModelForWrite(ctx, wizard)
	if err != nil {
		return dialog{}, Entry{}, err
	}
	done, err := p.edit(ctx, subject{model: model, wizard: true}, p.request.Keywords)
	if err != nil {
		return dialog{}, Entry{}, fault.Within("keyword_arguments", err)
	}
	for _, field := range done.fields {
		relation := string(field.Relation)
		if relation == p.request.Model || strings.HasPrefix(relation, p.request.Model+".line") ||
			slices.Contains(recordChoosers, field.Name) {
			return dialog{}, Entry{}, fault.New(fault.Denied, "changes.dialog_chooses_records", field.Name)
		}
	}
	p.request.Keywords = done.values
	d, entry := dialog{model, maps.Clone(done.values), button}, Entry{Rows: done.entries[0].Rows}
	known := catalog.For(p.request.Model).Dialogs
	at := slices.IndexFunc(known, func(w catalog.Dialog) bool { return w.Model == wizard })
	if at < 0 {
		return d, entry, nil
	}
	rows, err := p.preview(ctx, known[at], d)
	entry.Rows = append(entry.Rows, rows...)
	return d, entry, err
}

// amend sets the values on a record that Odoo has opened, which is a write like any other.
func (p *plan) amend(ctx context.Context, d dialog, ids []int64, in odoo.Context) error {
	model, err := p.allowed(ctx, d.model.Name(), policy.Write)
	if err != nil {
		return err
	}
	p.forget()
	p.odooShaped = true // the values have been read once already
	if _, err := p.edit(ctx, subject{model: model, ids: ids}, d.values); err != nil {
		return err
	}
	return p.conn.Write(ctx, model.Name(), ids, d.values, in)
}

// runDialog fills in the dialog's record, which is made first unless Odoo has made it, and presses the button.
func (p *plan) runDialog(ctx context.Context, d dialog, id int64, in odoo.Context) (_ Outcome, err error) {
	ids := []int64{id}
	if id == 0 {
		ids, err = p.conn.Create(ctx, d.model.Name(), []Values{d.values}, in)
	} else if len(d.values) > 0 {
		err = p.amend(ctx, d, ids, in)
	}
	if odoo.MayHaveActed(err) && !fault.Is(err, fault.Internal) { // a dialog whose button is never pressed does nothing
		err = fault.New(fault.Unavailable, "changes.dialog_unanswered")
	}
	if err != nil {
		return Outcome{}, err
	}
	var answer any
	err = p.conn.Call(ctx, odoo.Call{Model: d.model.Name(), Method: d.method, IDs: ids, Context: in}, &answer)
	return p.outcomeOf(answer, false), err
}
