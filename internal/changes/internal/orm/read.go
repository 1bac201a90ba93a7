package orm

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// A person must be able to read a change. MaxRecords bounds the records that it names, and MaxTouched those together
// with their lines and links.
const (
	MaxRecords = 200
	MaxTouched = 1000
)

// Read returns the name and some fields of those of the records that the caller may see, in the order of ids.
func (e *Env) Read(ctx context.Context, model *Model, ids []int64, fields ...string) ([]odoo.Record, error) {
	fields = Unique(append([]string{"display_name"}, fields...))
	missing := e.cache.missing(model.Name(), ids, fields)
	found, err := model.ReadUnfiltered(ctx, missing, fields...)
	if err != nil {
		return nil, err
	}
	e.Store(model.Name(), missing, found)
	return e.Cached(model.Name(), ids...), nil
}

// Find is Read for records that must all be there.
func (e *Env) Find(ctx context.Context, model *Model, ids []int64, fields ...string) ([]odoo.Record, error) {
	found, err := e.Read(ctx, model, ids, fields...)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		if i >= len(found) || found[i].ID() != id {
			return nil, records.NoSuchRecord(model.Name(), id)
		}
	}
	return found, nil
}

// ReadLines caches some fields of the lines in a list of some documents, without waiting for those to be read.
func (e *Env) ReadLines(ctx context.Context, list *odoo.Field, documents []int64, fields []string) error {
	found, err := Memoize(e, fmt.Sprintln("lines", list.Name, documents, fields), func() ([]odoo.Record, error) {
		return e.Conn.SearchRead(ctx, odoo.Search{
			Model: string(list.Relation), Where: odoo.In(string(list.Inverse), documents), Context: e.Context,
		}, append(slices.Clip(fields), "display_name"))
	})
	for _, line := range found {
		e.Store(string(list.Relation), []int64{line.ID()}, []odoo.Record{line})
	}
	return err
}

// Contents reads all that some records and their lines have stored.
func (e *Env) Contents(ctx context.Context, model *Model, ids []int64) (*records.Snapshot, error) {
	return Memoize(e, fmt.Sprintln("contents", model.Name(), ids), func() (*records.Snapshot, error) {
		contents, err := model.Snapshot(ctx, Existing(ids))
		if err != nil {
			return nil, err
		}
		for list, lines := range contents.Lines { // for FormerName, should an action delete them
			for _, line := range lines {
				named := odoo.Record{"id": line["id"], "name": line["name"]}
				e.Store(string(model.Schema().Fields[list].Relation), []int64{line.ID()}, []odoo.Record{named})
			}
		}
		return contents, nil
	})
}

// Documents finds the documents that some lines belong to. It finds none for a model that is no line.
func (e *Env) Documents(ctx context.Context, model *Model, ids []int64) (documents []int64, err error) {
	link := DocumentLink(model.Schema())
	if link == nil {
		return nil, nil
	}
	lines, err := e.Read(ctx, model, ids, link.Name)
	for _, line := range lines {
		documents = append(documents, line.Link(link.Name).ID)
	}
	return Unique(documents), err
}

// May reports whether Odoo's own rights allow an operation on all of the records, or without ids on the model.
func (e *Env) May(ctx context.Context, model string, op policy.Operation, ids []int64) (bool, error) {
	operation := string(op)
	if op == policy.Delete {
		operation = "unlink"
	}
	test := "may " + operation + " " + model
	if len(Existing(ids)) == 0 {
		return memoizeInPlan(e, test, e.Context, func() (bool, error) {
			return e.Conn.May(ctx, model, operation, nil, e.Context)
		})
	}
	refused, err := e.cache.failing(test, ids, func(ids []int64) ([]int64, error) {
		if allowed, err := e.Conn.May(ctx, model, operation, ids, e.Context); !allowed {
			return nil, err
		}
		return ids, nil
	})
	return err == nil && len(refused) == 0, err
}

// ContactsWithUser returns those of the contacts that cannot be seen to have no user, not even an archived one.
// It searches rather than reads, since a read leaves out the users of other companies.
func (e *Env) ContactsWithUser(ctx context.Context, contacts []int64) ([]int64, error) {
	return e.cache.failing("has no user", contacts, func(ids []int64) ([]int64, error) {
		return e.Conn.SearchIDs(ctx, odoo.Search{
			Model: ContactModel, Context: e.Context.WithArchived(),
			Where: domain.And{odoo.In("id", ids), odoo.Equal("user_ids", false)},
		})
	})
}

// Defaults returns what a new record gets in some fields if it is given nothing for them.
// The context must be the same for all questions about a model.
func (e *Env) Defaults(ctx context.Context, model string, fields []string, in odoo.Context) (odoo.Record, error) {
	c := e.cache
	c.mu.Lock()
	known := c.defaults[model]
	c.mu.Unlock()
	unasked := slices.DeleteFunc(Unique(fields), func(name string) bool { _, asked := known[name]; return asked })
	if len(unasked) > 0 {
		answer, err := memoizeInPlan(e, fmt.Sprint("defaults ", model, unasked), in, func() (odoo.Record, error) {
			return e.Conn.Defaults(ctx, model, unasked, in)
		})
		if err != nil {
			return nil, err
		}
		known = Merged(known)
		for _, name := range unasked {
			known[name] = answer[name]
		}
		c.mu.Lock()
		c.defaults[model] = known
		c.mu.Unlock()
	}
	defaults := Merged(known)
	maps.DeleteFunc(defaults, func(name string, value any) bool {
		return value == nil || !slices.Contains(fields, name)
	})
	return defaults, nil
}

// Form returns a model's form. Without it nothing says what a record's state has closed, so no change may go ahead.
func (e *Env) Form(ctx context.Context, model string) (*form.Form, error) {
	return Memoize(e, "form "+model, func() (*form.Form, error) {
		loaded, err := e.Conn.Form(ctx, e.SchemaKey(model))
		if !fault.IsRefusal(err) || fault.Is(err, fault.OdooDenied, fault.NotFound) {
			return loaded, err
		}
		return nil, fault.New(fault.Unavailable, "changes.form_unavailable", fault.Name(model)).Because(err)
	})
}
