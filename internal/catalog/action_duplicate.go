package catalog

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

var duplicate = &BusinessAction{
	Method: "duplicate", Label: "Duplicate",
	Help:    "Makes a copy of each record, as Odoo's Duplicate does.",
	Phrases: phrases("duplicate, copy, clone"),
	Parameters: []Parameter{
		{Name: "values", Aliases: list("default vals"), Type: FieldValues, Help: "Those that are to differ, by field"},
	},
	Rights:  []Right{{Operation: "create"}},
	Button:  Button{Title: "duplicate.title", Contained: true},
	Prepare: prepareCopies, Undoable: true,
}

func prepareCopies(ctx context.Context, env Env, a Action) (p Prediction, _ error) {
	given, _ := a.Form["values"].(FieldEdit)
	fields, err := env.Fields(ctx, a.Model)
	if err != nil {
		return p, err
	}
	// Odoo would put such lines in place of the copied ones, and not price them as its form does.
	if at := slices.IndexFunc(fields, func(field FieldInfo) bool {
		return field.Type == string(Lines) && given.Values[field.Name] != nil
	}); at >= 0 {
		return Prediction{Refusal: locale.New("duplicate.lines", fields[at].Name)}, nil
	}
	var calls []Call
	for _, record := range a.Records {
		differences, err := differencesOf(ctx, env, Ref{a.Model, record.id()}, fields, given)
		if err != nil {
			return p, err
		}
		calls = append(calls, Call{
			Model: a.Model, Method: "copy", IDs: []int64{record.id()}, Args: []Arg{{"default", differences.Values}},
			Context: quietCopy(For(a.Model), given.Values),
		})
		if rows := followingRows(ctx, env, a.Model, fields, differences, given); rows != nil {
			p.Entries = append(p.Entries, Entry{Name: locale.New("duplicate.follows", record.name()), Rows: rows})
		}
		if document := For(a.Model).Document; document != nil && document.Pricing != nil && !a.Unsettled {
			p.Made = append(p.Made, copyOf(record, document, differences.AsRead))
		}
	}
	p.Send = func(ctx context.Context, sender Sender) (done Outcome, _ error) {
		for _, call := range calls {
			made, err := sender.Send(ctx, call)
			if done.Made = append(done.Made, idsIn(made)...); err != nil {
				return done, err
			}
		}
		return done, nil
	}
	return p, nil
}

// quietCopy is the context in which a copy mails nobody but those whom the given values name, and the page shows.
func quietCopy(model *Model, given Values) Values {
	return Values{
		"mail_auto_subscribe_no_notify": !slices.ContainsFunc(model.Assignees, given.has),
		"no_mail_to_attendees":          !given.has(model.Attendees),
	}
}

// differencesOf returns all in which a copy is to differ from its record. A person would type the given values into
// the copy's form, which then changes others. Without those, a quotation for another customer would keep the first
// one's invoice address, and a lead would write its email into the other contact.
func differencesOf(ctx context.Context, env Env, record Ref, fields []FieldInfo, given FieldEdit) (FieldEdit, error) {
	all := FieldEdit{Values{}, Values{}}
	maps.Copy(all.Values, given.Values)
	maps.Copy(all.AsRead, given.AsRead)
	if len(given.Values) == 0 || record.ID < 0 {
		return all, nil
	}
	following, err := env.Onchange(ctx, record, given.Values)
	if err != nil {
		return all, err
	}
	delete(following, "name") // a copy gets a number of its own
	for name, value := range following {
		if all.Values[name], all.AsRead[name] = value, value; following.ref(name) != 0 {
			all.Values[name] = following.ref(name)
		}
	}
	for _, field := range fields { // to add a tag is to keep the others
		if commands, _ := given.Values[field.Name].([]any); commands != nil && field.Type == string(Links) {
			found, err := env.Read(ctx, record.Model, []int64{record.ID}, field.Name)
			if len(found) == 0 {
				return all, err
			}
			all.Values[field.Name] = append([]any{setCommand(found[0].ids(field.Name))}, commands...)
		}
	}
	return all, nil
}

// followingRows shows the differences that were not given.
func followingRows(
	ctx context.Context, env Env, model string, fields []FieldInfo, differences, given FieldEdit,
) (rows []Row) {
	for _, info := range fields {
		if field := (Field{model, info.Name}); differences.AsRead[field.Name] != nil &&
			given.Values[field.Name] == nil && !info.Hidden {
			rows = append(rows, Row{
				Name: field.Name, Label: env.Label(ctx, field), Value: env.Show(ctx, field, differences.AsRead),
			})
		}
	}
	return rows
}

// copyOf is a priced document's copy: a draft without a number, dates or down payments, whose amounts Odoo computes.
func copyOf(record Record, document *Document, differences Values) Record {
	made := Record{Values: maps.Clone(record.Values)}
	for _, name := range slices.Concat(document.Totals, document.Facts, list("id ref partner_ref")) {
		delete(made.Values, name)
	}
	maps.Copy(made.Values, Values{"name": false, "state": "draft"})
	maps.Copy(made.Values, differences)
	for _, line := range record.Lines {
		if line["is_downpayment"] != true {
			line = maps.Clone(line)
			maps.DeleteFunc(line, func(name string, _ any) bool { return slices.Contains(lineProgress, name) })
			made.Lines = append(made.Lines, line)
		}
	}
	return made
}

var lineProgress = list("qty_delivered qty_received qty_invoiced qty_to_invoice")
