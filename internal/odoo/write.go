package odoo

import (
	"context"
	"reflect"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
)

// Values are field values in the form that create and write take.
type Values = map[string]any

// Create makes all of the records or none, and returns their ids.
func (c *Conn) Create(ctx context.Context, model string, records []Values, in Context) ([]int64, error) {
	var created any
	err := c.Call(ctx, Call{Model: model, Method: "create", Args: []Arg{{"vals_list", records}}, Context: in}, &created)
	return IDsOf(created), err
}

// Write is values for some records.
type Write struct {
	IDs    []int64
	Values Values
	// Terms, if set, are sent in place of the values, for one record.
	Terms *Terms
}

// Write sets the same values on all of the records or on none.
func (c *Conn) Write(ctx context.Context, model string, ids []int64, values Values, in Context) error {
	return c.Call(ctx, Call{Model: model, Method: "write", IDs: ids, Args: []Arg{{"vals", values}}, Context: in}, nil)
}

// WritesAtOnce reports whether WriteEach makes all of the writes or none.
func (c *Conn) WritesAtOnce(writes []Write) bool {
	if slices.ContainsFunc(writes, func(w Write) bool { return w.Terms != nil }) {
		return len(writes) == 1
	}
	return haveSameValues(writes) || c.server.Version.hasSaveMulti()
}

func haveSameValues(writes []Write) bool {
	return !slices.ContainsFunc(writes, func(w Write) bool { return !reflect.DeepEqual(w.Values, writes[0].Values) })
}

// WriteEach makes the writes in order, and returns how many were surely made. If Odoo cannot take them in one call, it
// stops at the first that fails. It does not use Odoo's load, which reads values as an import does and runs other code
// than a write.
func (c *Conn) WriteEach(ctx context.Context, model string, writes []Write, in Context) (written int, err error) {
	var ids []int64
	var values []Values
	for _, write := range writes {
		ids, values = append(ids, write.IDs...), append(values,
			slices.Repeat([]Values{write.Values}, len(write.IDs))...)
	}
	switch {
	case len(writes) <= 1 || !c.WritesAtOnce(writes):
		for i, write := range writes {
			if write.Terms != nil {
				err = c.setTerms(ctx, model, write.IDs[0], write.Terms, in)
			} else {
				err = c.Write(ctx, model, write.IDs, write.Values, in)
			}
			if err != nil {
				return i, err
			}
		}
	case haveSameValues(writes):
		err = c.Write(ctx, model, ids, values[0], in)
	default:
		err = c.Call(ctx, Call{
			Model: model, Method: "web_save_multi", IDs: ids, Args: []Arg{
				{"vals_list", values}, {"specification", Values{}},
			}, Context: in,
		}, nil)
	}
	if err != nil {
		return 0, err
	}
	return len(writes), nil
}

// Unlink deletes all of the records or none.
func (c *Conn) Unlink(ctx context.Context, model string, ids []int64, in Context) error {
	return c.Call(ctx, Call{Model: model, Method: "unlink", IDs: ids, Context: in}, nil)
}

// IDsOf reads an id or a list of ids from a method's answer.
func IDsOf(value any) []int64 {
	if id, single := value.(float64); single {
		value = []any{id}
	}
	return Record{"ids": value}.IDs("ids")
}

// May reports whether Odoo's rights and record rules let the user create, write or unlink the records,
// or any at all without ids.
func (c *Conn) May(ctx context.Context, model, operation string, ids []int64, in Context) (allowed bool, err error) {
	call := Call{
		Model: model, Method: "has_access", IDs: append([]int64{}, ids...), Args: []Arg{{"operation", operation}},
		Context: in,
	}
	if c.server.Version.hasAccessMethod() {
		err = c.Call(ctx, call, &allowed)
		return allowed, err
	}
	call.Method = "check_access_rule"
	var checks parallel.Group
	checks.Go(func() error {
		return c.Call(ctx, Call{Model: model, Method: "check_access_rights", Args: call.Args, Context: in}, nil)
	})
	if len(ids) > 0 {
		checks.Go(func() error { return c.Call(ctx, call, nil) })
	}
	if err = checks.Wait(); fault.Is(err, fault.OdooDenied) {
		return false, nil
	}
	return err == nil, err
}

// Defaults returns the values that a new record would get in those of the fields that have one.
func (c *Conn) Defaults(ctx context.Context, model string, fields []string, in Context) (defaults Record, err error) {
	err = c.Call(ctx, Call{Model: model, Method: "default_get", Args: []Arg{{"fields", fields}}, Context: in},
		&defaults)
	return defaults, err
}

// Post is a message for a record's chatter.
type Post struct {
	HTML string
	// Subtype is an external id, such as mail.mt_note.
	Subtype                   string
	PartnerIDs, AttachmentIDs []int64
}

// Post adds a message to a record's chatter, and returns the message's id.
func (c *Conn) Post(ctx context.Context, model string, id int64, post Post, in Context) ([]int64, error) {
	kwargs := Values{
		"body": post.HTML, "message_type": "comment", "subtype_xmlid": post.Subtype,
		"partner_ids": post.PartnerIDs, "attachment_ids": post.AttachmentIDs,
	}
	if c.server.Version.escapesMessages() {
		kwargs["body_is_html"] = true
	}
	var message any
	err := c.Call(ctx, Call{Model: model, Method: "message_post", IDs: []int64{id}, Kwargs: kwargs, Context: in},
		&message)
	return IDsOf(message), err
}
