package changes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// method is a method that policy lets the caller call.
type method struct {
	form.Button
	// named is true if a rule names it. Only then does it take arguments and return a value.
	named bool
	// onForm is true if it is a button, and so needs records.
	onForm bool
}

func (m method) label() string { return cmp.Or(m.Label, m.Method) }

// methods lists what the caller may call on a model.
func (p *plan) methods(ctx context.Context, model string) (methods []method, err error) {
	allowed := unique(p.caller.Grant.Methods(model))
	if len(allowed) == 0 {
		return nil, nil
	}
	view, err := p.form(ctx, model)
	if isRefusal(err) { // the model is closed to the user, or not installed, and so has no buttons
		view = &form.Form{}
	} else if err != nil {
		return nil, err
	}
	for _, button := range callable(view) {
		if named := slices.Contains(allowed, button.Method); named || slices.Contains(allowed, policy.FormButtons) {
			methods = append(methods, method{button, named, true})
		}
	}
	for _, name := range allowed {
		if policy.CallableMethod(name) && !slices.Contains(methodNames(methods), name) {
			methods = append(methods, method{Button: form.Button{Method: name}, named: true})
		}
	}
	return methods, nil
}

func methodNames(methods []method) []string {
	names := make([]string, len(methods))
	for i, m := range methods {
		names[i] = m.Method
	}
	return names
}

// pick finds a method by its exact name: a near miss could be another action.
func (p *plan) pick(methods []method, model, name string) (method, error) {
	names := methodNames(methods)
	switch at := slices.Index(names, name); {
	case at >= 0:
		return methods[at], nil
	case !policy.CallableMethod(name) && strings.HasPrefix(name, "activity_"):
		return method{}, fault.New(fault.Denied, "changes.activity_method", name)
	case !policy.CallableMethod(name):
		return method{}, fault.New(fault.Denied, "changes.method_forbidden", fault.Name(name))
	}
	for _, w := range wizardsOn(p.caller.Grant, model) {
		names = append(names, w.Method)
	}
	return method{}, fault.New(fault.Denied, "changes.method_not_allowed", fault.Name(name), fault.Name(model),
		suggest.Hint(name, names))
}

func (p *plan) action(ctx context.Context) error {
	request := &p.request
	if !p.caller.Grant.Has(policy.CanAct) {
		return fault.New(fault.Denied, "changes.capability_missing", fault.Safe(policy.CanAct))
	}
	if err := checkKeywords(request.Keywords); err != nil {
		return err
	}
	dialogs := catalog.Dialogs()
	if at := slices.IndexFunc(dialogs, func(w catalog.Dialog) bool { return w.Model == request.Model }); at >= 0 {
		return fault.New(fault.Invalid, "changes.dialog_called_directly", request.Model, dialogs[at].Source)
	}
	p.risky = true
	p.warnFinal("An action cannot be undone from here, and may send mail or create other records.")
	if wizard, ok := p.knownWizard(); ok {
		return p.directWizard(ctx, wizard)
	}
	methods, err := p.methods(ctx, request.Model)
	if err != nil {
		return err
	}
	m, err := p.pick(methods, request.Model, request.Method)
	if err != nil {
		return err
	}
	if !m.named && len(request.Arguments) > 0 || !m.named && len(request.Keywords) > 0 && request.Wizard == "" {
		return fault.New(fault.Denied, "changes.button_takes_no_arguments", m.Method)
	}
	if len(request.IDs) == 0 && len(request.Arguments) > 0 && mayBeIDs(request.Arguments[0]) {
		return fault.New(fault.Invalid, "changes.first_argument_ambiguous")
	}
	model, err := p.actOn(ctx, m)
	if err != nil {
		return err
	}
	call := odoo.Call{Model: model.Name(), Method: m.Method, IDs: request.IDs, Context: p.context.With(m.Context)}
	for _, value := range request.Arguments {
		call.Args = append(call.Args, odoo.Arg{Value: value})
	}
	if request.Wizard != "" {
		p.showArguments(request.Arguments, nil)
		return p.openedWizard(ctx, call)
	}
	call.Kwargs = request.Keywords
	p.showArguments(request.Arguments, request.Keywords)
	p.send = func(ctx context.Context) (Outcome, error) {
		var answer any
		err := p.conn.Call(ctx, call, &answer)
		return p.outcomeOf(answer, m.named), err
	}
	return nil
}

// mayBeIDs reports whether Odoo could find records by a value. Called without ids, a method of records takes
// its first argument for them, and so would act on records that were neither checked nor shown.
func mayBeIDs(value any) bool {
	switch value := exactjson.Plain(value).(type) {
	case string:
		_, err := strconv.ParseUint(strings.TrimSpace(value), 10, 64)
		return err == nil
	case []any:
		return slices.ContainsFunc(value, mayBeIDs)
	case Values:
		return slices.ContainsFunc(slices.Collect(maps.Keys(value)), func(key string) bool { return mayBeIDs(key) })
	default:
		return value != nil && value != false
	}
}

func checkKeywords(keywords Values) error {
	for name := range keywords {
		if name == "ids" || name == "ctx" || strings.Contains(strings.ToLower(name), "context") {
			return fault.New(fault.Denied, "changes.context_argument", name)
		}
	}
	return nil
}

// actOn finds the records of an action, if it has any, and starts the summary.
func (p *plan) actOn(ctx context.Context, m method) (*records.UnfilteredModel, error) {
	model, err := p.reader.ModelForWrite(ctx, p.request.Model)
	if err != nil {
		return nil, err
	}
	verb := fmt.Sprintf("Run “%s” on", m.label())
	if len(p.request.IDs) == 0 && !m.onForm {
		return model, p.title(ctx, verb, model, 0, "")
	}
	ahead := p.targetsAhead(model)
	fields, err := hiders(ctx, model, m)
	if err != nil {
		return nil, err
	}
	ahead.read(model, p.request.IDs, odoo.Names(fields)...)
	ahead.frozen(model, p.request.IDs)
	if err := ahead.run(ctx); err != nil {
		return nil, err
	}
	if err := p.targets(ctx, model, verb); err != nil {
		return nil, fault.Within("record_ids", err)
	}
	if err := p.checkOwners(ctx, model, p.request.IDs); err != nil {
		return nil, err
	}
	if err := p.checkShown(ctx, model, m); err != nil {
		return nil, err
	}
	return model, p.watch(ctx, model)
}

func (p *plan) showArguments(arguments []any, keywords Values) {
	var rows []Row
	for i, value := range arguments {
		rows = append(rows, Row{Label: fmt.Sprintf("Argument %d", i+1), New: new(spell(value))})
	}
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		rows = append(rows, Row{Label: name, New: new(spell(keywords[name]))})
	}
	if rows != nil {
		p.summary.Entries = append(p.summary.Entries, Entry{Name: "Arguments", Rows: rows})
	}
}
