package odoofake

import (
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/odoo"
)

// change serves a request that writes.
func (o *Odoo) change(request Request, apply func() ([]int64, error)) ([]int64, error) {
	request.Changes = true
	return serve(o, request, apply)
}

// Create implements the Conn of changes.
func (o *Odoo) Create(_ context.Context, model string, records []odoo.Values, in odoo.Context) ([]int64, error) {
	return o.change(Request{Search: on(model, in), Method: "create", Values: records}, func() (ids []int64, err error) {
		for _, values := range records {
			id, err := o.create(model, values)
			if err != nil {
				return nil, err
			}
			ids = append(ids, id)
		}
		return ids, nil
	})
}

// Write implements the Conn of changes.
func (o *Odoo) Write(_ context.Context, model string, ids []int64, values odoo.Values, in odoo.Context) error {
	request := Request{Search: on(model, in), Method: "write", IDs: ids, Values: []odoo.Values{values}}
	_, err := o.change(request, func() ([]int64, error) {
		for _, id := range ids {
			if err := o.write(model, id, values); err != nil {
				return nil, err
			}
		}
		return ids, nil
	})
	return err
}

// WriteEach implements the Conn of changes, with a request for each write.
func (o *Odoo) WriteEach(ctx context.Context, model string, writes []odoo.Write, in odoo.Context) (int, error) {
	for i, write := range writes {
		if err := o.Write(ctx, model, write.IDs, write.Values, in); err != nil {
			return i, err
		}
	}
	return len(writes), nil
}

// WritesAtOnce implements the Conn of changes. The fake cannot roll back.
func (o *Odoo) WritesAtOnce(writes []odoo.Write) bool { return len(writes) <= 1 }

// Unlink implements the Conn of changes. Nothing cascades.
func (o *Odoo) Unlink(_ context.Context, model string, ids []int64, in odoo.Context) error {
	_, err := o.change(Request{Search: on(model, in), Method: "unlink", IDs: ids}, func() ([]int64, error) {
		maps.DeleteFunc(o.table(model).rows, func(id int64, _ odoo.Record) bool { return slices.Contains(ids, id) })
		return ids, nil
	})
	return err
}

// Post implements the Conn of changes.
func (o *Odoo) Post(_ context.Context, model string, id int64, post odoo.Post, in odoo.Context) ([]int64, error) {
	values := odoo.Values{
		"model": model, "res_id": id, "message_type": "comment", "body": post.HTML,
		"subtype_id":  subtypes[post.Subtype],
		"partner_ids": post.PartnerIDs, "attachment_ids": post.AttachmentIDs,
	}
	request := Request{Search: on(model, in), Method: "message_post", IDs: []int64{id}, Values: []odoo.Values{values}}
	return o.change(request, func() ([]int64, error) {
		message, err := o.create("mail.message", values)
		return []int64{message}, err
	})
}

var subtypes = map[string]int64{"mail.mt_comment": 1, "mail.mt_note": 2}

// Subtype implements the Conn of changes. A comment is 1, and a note 2.
func (o *Odoo) Subtype(_ context.Context, externalID string) (int64, error) {
	return subtypes[externalID], nil
}

// Call implements the Conn of changes, with Methods.
func (o *Odoo) Call(_ context.Context, call odoo.Call, out any) error {
	request := Request{
		Search: on(call.Model, call.Context), Method: call.Method, IDs: call.IDs, Values: []odoo.Values{call.Kwargs},
	}
	if _, err := o.change(request, func() ([]int64, error) { return nil, nil }); err != nil {
		return err
	}
	method := o.Methods[call.Model+"."+call.Method]
	if method == nil {
		return o.unsupported("Methods has no %s.%s", call.Model, call.Method)
	}
	answer, err := method(call)
	if err != nil || out == nil {
		return err
	}
	data, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, out)
}

// May implements the Conn of changes, with Denies.
func (o *Odoo) May(_ context.Context, model, operation string, ids []int64, in odoo.Context) (bool, error) {
	allowed := o.Denies == nil || !o.Denies(model, operation, ids)
	request := Request{Search: on(model, in), Method: "has_access", IDs: ids}
	return serve(o, request, func() (bool, error) { return allowed, nil })
}

// Defaults implements the Conn of changes, with DefaultValues.
func (o *Odoo) Defaults(_ context.Context, model string, fields []string, in odoo.Context) (odoo.Record, error) {
	return serve(o, Request{Search: on(model, in), Method: "default_get", Fields: fields}, func() (odoo.Record, error) {
		defaults, err := overWire[odoo.Record](o.DefaultValues[model])
		maps.DeleteFunc(defaults, func(name string, _ any) bool { return !slices.Contains(fields, name) })
		return defaults, err
	})
}

// Onchange implements the Conn of changes. It gives the values back over the defaults, and computes nothing.
func (o *Odoo) Onchange(_ context.Context, form odoo.Onchange) (odoo.Record, error) {
	request := Request{Search: on(form.Model, form.Context), Method: "onchange", Values: []odoo.Values{form.Values}}
	return serve(o, request, func() (odoo.Record, error) {
		row, err := overWire[odoo.Record](form.Values)
		return o.typedIn(form.Model, row, form.Spec), err
	})
}

// typedIn returns the fields of a spec for some values. Of a list it knows only the records that are created.
func (o *Odoo) typedIn(model string, values odoo.Record, spec odoo.Spec) odoo.Record {
	row, shown := odoo.Record{"id": 0.0}, odoo.Record{}
	maps.Copy(row, o.DefaultValues[model])
	maps.Copy(row, values)
	for field, inner := range spec {
		if !field.Type.IsMany() {
			shown[field.Name] = o.value(row, field)
			continue
		}
		var lines []odoo.Record
		commands, _ := row[field.Name].([]any)
		for _, command := range commands {
			if line, ok := command.([]any)[2].(odoo.Values); ok {
				lines = append(lines, o.typedIn(string(field.Relation), line, inner))
			}
		}
		shown[field.Name] = lines
	}
	return shown
}
