package resolve

import (
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

// argument is the value for a parameter of a business action. A plain value or a link is in the Assignment.
type argument struct {
	Assignment
	links []odoo.Link
	lines []arguments
	edit  *Edit
}

// arguments are by the names of their parameters.
type arguments map[string]*argument

func (d *Draft) parseBusinessAction(ctx context.Context) (err error) {
	request, known := d.Request, d.Method.Business
	switch {
	case len(request.IDs) == 0:
		return fault.Within("record_ids", errIDs())
	case len(request.IDs) > 1 && known.Single:
		return fault.New(fault.Invalid, "actions.one_record", known.Method)
	case len(request.Arguments) > 0 || request.Wizard != "" || request.WizardMethod != "":
		return fault.New(fault.Invalid, "actions.values_by_name", known.Method)
	}
	if err := action.CheckBusinessAction(ctx, d.env, request.Model, known); err != nil {
		return err
	}
	d.arguments, err = d.parseParameters(ctx, Path{}.Field("keyword_arguments"), known.Parameters, request.Keywords)
	return err
}

// parseParameters reads an object of values. Its errors carry their path.
func (d *Draft) parseParameters(
	ctx context.Context, path Path, parameters []catalog.Parameter, given change.Values,
) (arguments, error) {
	given, err := respell(parameters, given)
	if err != nil {
		return nil, path.Wrap(err)
	}
	parsed := arguments{}
	for _, p := range parameters {
		if isLeftOut(p, given[p.Name]) {
			if p.Required {
				return nil, path.Wrap(fault.New(fault.Invalid, "changes.argument_required", p.Name))
			}
			continue
		}
		a := &argument{Assignment: Assignment{
			Path: path.Field(p.Name), Field: &odoo.Field{Name: p.Name, Type: odoo.FieldType(p.Type)},
		}}
		if err := d.parseArgument(ctx, p, a, given[p.Name]); err != nil {
			return nil, err
		}
		parsed[p.Name] = a
	}
	return parsed, nil
}

// respell puts each value under the name of its parameter. If all that an action takes is values for a record, they
// may come without that name.
func respell(parameters []catalog.Parameter, given change.Values) (change.Values, error) {
	if len(parameters) == 1 && parameters[0].Type == catalog.FieldValues &&
		!orm.HasAny(given, append([]string{parameters[0].Name}, parameters[0].Aliases...)) {
		return change.Values{parameters[0].Name: given}, nil
	}
	var names []string
	spellings := map[string]string{}
	for _, p := range parameters {
		names = append(names, p.Name)
		for _, spelling := range append([]string{p.Name}, p.Aliases...) {
			spellings[spelling] = p.Name
		}
	}
	respelt := change.Values{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		spelling, known := suggest.Match(key, slices.Collect(maps.Keys(spellings)))
		if !known {
			return nil, fault.New(fault.Invalid, "actions.no_such_value", key, suggest.Valid(names))
		} else if _, twice := respelt[spellings[spelling]]; twice {
			return nil, fault.New(fault.Invalid, "changes.field_twice", spellings[spelling])
		}
		respelt[spellings[spelling]] = given[key]
	}
	return respelt, nil
}

// isLeftOut reports whether a value says nothing. An empty list does say something, and is refused.
func isLeftOut(p catalog.Parameter, given any) bool {
	switch object, isObject := given.(change.Values); {
	case isObject:
		return len(object) == 0
	case p.Type == catalog.Boolean:
		return given == nil || given == ""
	case p.Type == catalog.Char || p.Type == catalog.HTML:
		text, isText := given.(string)
		return given == nil || given == false || isText && strings.TrimSpace(text) == ""
	}
	return isNone(given)
}

// parseArgument reads one value. Its errors carry their path.
func (d *Draft) parseArgument(ctx context.Context, p catalog.Parameter, a *argument, given any) error {
	switch p.Type {
	case catalog.Lines:
		return d.parseArgumentLines(ctx, p, a, given)
	case catalog.FieldValues:
		values, isObject := fromLiteral(given).(change.Values)
		if !isObject {
			return a.Path.Wrap(fault.New(fault.Invalid, "actions.object_expected"))
		}
		a.edit = &Edit{Path: a.Path, Model: d.Model, CopyOf: d.Request.IDs}
		d.Edits = append(d.Edits, a.edit)
		return d.parseEdit(ctx, a.edit, values, 0)
	case catalog.Links:
		return a.Path.Wrap(d.parseArgumentLinks(ctx, p.Relations[0], a, given))
	case catalog.Link:
		a.Field.Relation, a.Field.Required = odoo.Text(p.Relations[0]), true
	case catalog.Reference:
		if given = d.asReference(p.Relations, given); !isReference(p.Relations, given) {
			a.Field.Type = odoo.Char
		}
	}
	return a.Path.Wrap(d.parseValue(ctx, &a.Assignment, given))
}

// fromLiteral reads a list or an object that is given as text.
func fromLiteral(given any) any {
	if text, ok := given.(string); ok && strings.IndexAny(strings.TrimSpace(text), "[({") == 0 {
		if literal, err := domain.ParseLiteral(text); err == nil {
			return literal
		}
	}
	return given
}

// itemsOf reads a list that must have some items. One item may stand for the list.
func itemsOf(given any) ([]any, error) {
	items := listOf(fromLiteral(given))
	if len(items) == 0 || len(items) > orm.MaxRecords {
		return nil, fault.New(fault.Invalid, "actions.item_count", orm.MaxRecords)
	}
	return items, nil
}

func (d *Draft) parseArgumentLines(ctx context.Context, p catalog.Parameter, a *argument, given any) error {
	items, err := itemsOf(given)
	if err != nil {
		return a.Path.Wrap(err)
	}
	for i, item := range items {
		values, isObject := item.(change.Values)
		if !isObject { // such as the id of a line, alone
			values = change.Values{p.Members[0].Name: item}
		}
		line, err := d.parseParameters(ctx, a.Path.At(locale.New("changes.place_item", i+1)), p.Members, values)
		if err != nil {
			return err
		}
		a.lines = append(a.lines, line)
	}
	return nil
}

func (d *Draft) parseArgumentLinks(ctx context.Context, relation string, a *argument, given any) error {
	model, err := d.env.Reader.ModelForLookup(ctx, relation)
	if err != nil {
		return err
	}
	items, err := itemsOf(given)
	if err != nil {
		return err
	}
	commands, err := d.expandSteps(model, []givenCommand{{kind: odoo.CommandSet, records: items}})
	if err != nil {
		return err
	}
	a.links = make([]odoo.Link, len(commands[0].records))
	for i, record := range commands[0].records {
		if _, err := d.parseRef(model, record, a.Path, &a.links[i]); err != nil {
			return err
		}
	}
	return nil
}

// asReference puts before "$name" the model of that step's records.
func (d *Draft) asReference(relations []string, given any) any {
	text, _ := given.(string)
	if change.FindStep(d.env.Plan.Names, text) < 0 {
		if object, _ := given.(change.Values); records.IsRefObject(object) {
			return object["id"]
		}
		return given
	}
	at := slices.IndexFunc(relations, func(model string) bool {
		ids, _, _ := d.env.Plan.Records(model, text)
		return len(ids) > 0 && ids[0] < 0 // what it makes comes before what it acts on
	})
	if at < 0 {
		at = slices.IndexFunc(relations, func(model string) bool {
			_, _, err := d.env.Plan.Records(model, text)
			return err == nil
		})
	}
	return relations[max(at, 0)] + "," + text
}

func isReference(relations []string, given any) bool {
	text, _ := given.(string)
	model, _, found := strings.Cut(text, ",")
	return found && slices.Contains(relations, strings.TrimSpace(model))
}

// resolveArguments completes the values of a business action, once the records that they name have been found.
func (d *Draft) resolveArguments(context.Context) error {
	if d.Method.Business != nil {
		d.Request.Keywords, d.Parameters = d.arguments.values()
	}
	return nil
}

// values returns the arguments as they are stored, and as an action reads them.
func (all arguments) values() (stored change.Values, read catalog.Values) {
	stored, read = change.Values{}, catalog.Values{}
	for name, a := range all {
		switch whole, isWhole := a.Value.(int64); {
		case a.edit != nil:
			stored[name], read[name] = a.edit.Values, catalog.FieldEdit{
				Values: a.edit.Values, AsRead: catalog.Values(a.edit.AsRead(nil)),
			}
		case a.lines != nil:
			var storedLines []any
			var readLines []catalog.Values
			for _, line := range a.lines {
				values, asRead := line.values()
				storedLines, readLines = append(storedLines, values), append(readLines, asRead)
			}
			stored[name], read[name] = storedLines, readLines
		case a.links != nil:
			ids := orm.Unique((&Command{Links: a.links}).IDs())
			stored[name], read[name] = ids, orm.AsList(ids)
		case a.Field.Type == odoo.Many2one:
			stored[name], read[name] = a.Link.ID, []any{float64(a.Link.ID), a.Link.Name}
		case isWhole:
			stored[name], read[name] = whole, float64(whole)
		default:
			stored[name], read[name] = a.Value, a.Value
		}
	}
	return stored, read
}
