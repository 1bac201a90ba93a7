// Package business connects the catalog's business actions to Odoo and to the page. The catalog says what to read and
// what to send, and this package does it.
package business

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Env implements catalog.Env.
type Env struct {
	env *orm.Env
	in  odoo.Context
	// cached is true if reads go through the change's cache, which holds for its own context until something is sent.
	cached bool
}

// NewEnv returns the Env in which an action is prepared.
func NewEnv(env *orm.Env) Env { return Env{env, env.Context, true} }

// With implements catalog.Env.
func (e Env) With(keys catalog.Values) catalog.Env { return e.with(keys) }

func (e Env) with(keys catalog.Values) Env {
	e.in, e.cached = e.in.With(keys), e.cached && len(keys) == 0
	if lang, _ := keys["lang"].(string); lang != "" {
		e.in.Lang = lang
	}
	if keys["active_test"] == false {
		e.in = e.in.WithArchived()
	}
	if companies, ok := keys["allowed_company_ids"].([]int64); ok {
		e.in.Companies = companies
	}
	return e
}

func (e Env) schema(ctx context.Context, model string) (*odoo.Schema, error) {
	key := e.env.SchemaKey(model)
	key.Lang = e.in.Lang
	return e.env.Conn.Schema(ctx, key, odoo.SchemaTTL)
}

// fields returns those of some fields that a model has.
func (e Env) fields(ctx context.Context, model string, names ...string) (fields []*odoo.Field, err error) {
	schema, err := e.schema(ctx, model)
	if err != nil {
		return nil, err
	}
	for _, name := range orm.Unique(names) {
		if field := schema.Fields[name]; field != nil {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

// Has implements catalog.Env. If Odoo cannot be asked, it says yes, and so leaves the failure to the call that follows.
func (e Env) Has(ctx context.Context, model, field string) bool {
	schema, err := e.schema(ctx, model)
	if err != nil {
		return !fault.Is(err, fault.NotFound) && (field == "" || !fault.IsRefusal(err))
	}
	return field == "" || schema.Fields[field] != nil
}

// HasGroup implements catalog.Env.
func (e Env) HasGroup(ctx context.Context, externalID string) (bool, error) {
	return orm.Memoize(e.env, "group "+externalID, func() (bool, error) { return e.env.Conn.HasGroup(ctx, externalID) })
}

// May implements catalog.Env.
func (e Env) May(ctx context.Context, right catalog.Right, ids ...int64) (bool, error) {
	return e.env.May(ctx, right.Model, operationOf(right), ids)
}

// Read implements catalog.Env.
func (e Env) Read(ctx context.Context, model string, ids []int64, names ...string) ([]catalog.Values, error) {
	if len(ids) == 0 {
		return nil, nil
	} else if !e.cached {
		return e.readAnew(ctx, model, ids, names)
	}
	unchecked, err := e.env.UncheckedModel(ctx, model)
	if err != nil {
		return nil, err
	}
	lacks := func(name string) bool { return unchecked.Schema().Fields[name] == nil }
	found, err := e.env.Read(ctx, unchecked, ids, slices.DeleteFunc(slices.Clone(names), lacks)...)
	return valuesOf(found), err
}

func (e Env) readAnew(ctx context.Context, model string, ids []int64, names []string) (all []catalog.Values, _ error) {
	search := catalog.Search{Model: model, Where: odoo.In("id", orm.Existing(ids))}
	found, err := e.with(catalog.Values{"active_test": false}).Search(ctx, search, names...)
	byID := map[int64]catalog.Values{}
	for _, record := range found {
		byID[odoo.Record(record).ID()] = record
	}
	for _, id := range ids {
		if planned := e.env.Plan.Planned(model, id); id < 0 && planned != nil {
			all = append(all, catalog.Values(orm.Merged(planned.Values)))
		} else if byID[id] != nil {
			all = append(all, byID[id])
		}
	}
	return all, err
}

// Search implements catalog.Env.
func (e Env) Search(ctx context.Context, search catalog.Search, names ...string) ([]catalog.Values, error) {
	fields, err := e.fields(ctx, search.Model, append(slices.Clip(names), "display_name")...)
	if err != nil {
		return nil, err
	}
	found, err := e.env.Conn.SearchRead(ctx, odoo.Search{
		Model: search.Model, Where: search.Where, Order: search.Order, Limit: search.Limit, Context: e.in,
	}, odoo.Names(fields))
	return valuesOf(found), err
}

// Count implements catalog.Env.
func (e Env) Count(ctx context.Context, model string, where domain.Node) (int, error) {
	return e.env.Conn.Count(ctx, odoo.Search{Model: model, Where: where, Context: e.in})
}

// ContactsWithUser implements catalog.Env.
func (e Env) ContactsWithUser(ctx context.Context, ids []int64) ([]int64, error) {
	return e.env.ContactsWithUser(ctx, ids)
}

// Fields implements catalog.Env.
func (e Env) Fields(ctx context.Context, name string) (all []catalog.FieldInfo, _ error) {
	model, err := e.env.UncheckedModel(ctx, name)
	if err != nil {
		return nil, orm.UnlessRefusal(err)
	}
	shown, err := model.FieldsForPerson(ctx)
	isOpen := func(field *odoo.Field) bool { return !model.IsSecret(field) }
	for _, field := range orm.FieldsWhere(model.Schema(), isOpen) {
		all = append(all, catalog.FieldInfo{
			Name: field.Name, Type: string(field.Type), Relation: string(field.Relation), Stored: field.Stored,
			Readonly: field.Readonly, Computed: len(field.Sources()) > 0, CompanyDependent: field.CompanyDependent,
			Hidden: !slices.Contains(shown, field),
		})
	}
	slices.SortFunc(all, func(a, b catalog.FieldInfo) int { return strings.Compare(a.Name, b.Name) })
	return all, err
}

// Planned implements catalog.Env.
func (e Env) Planned(record catalog.Ref) (planned, unsettled bool) {
	plan := e.env.Plan
	predicted := plan.Planned(record.Model, record.ID)
	return plan.MayChange(record.Model, record.ID),
		plan.IsUnsettled(record.Model) || predicted != nil && predicted.Unsettled
}

// Ask implements catalog.Env. Whatever becomes of such a call, no business data has changed.
func (e Env) Ask(ctx context.Context, call catalog.Call) (any, error) {
	answer, err := e.call(ctx, call)
	return answer, Retryable(err)
}

// Retryable turns the lost answer to a call that changes nothing into a failure after which it can be tried again.
func Retryable(err error) error {
	if odoo.MayHaveActed(err) && !fault.Is(err, fault.Internal) {
		return fault.New(fault.Unavailable, "changes.dialog_unanswered")
	}
	return err
}

func (e Env) call(ctx context.Context, call catalog.Call) (answer any, err error) {
	sent := odoo.Call{
		Model: call.Model, Method: call.Method, IDs: call.IDs, Kwargs: call.Kwargs, Context: e.with(call.Context).in,
	}
	for _, arg := range call.Args {
		sent.Args = append(sent.Args, odoo.Arg(arg))
	}
	err = e.env.Conn.Call(ctx, sent, &answer)
	return answer, err
}

// Label implements catalog.Env.
func (e Env) Label(ctx context.Context, field catalog.Field) locale.Message {
	return describe.Label(e.definition(ctx, field))
}

// Show implements catalog.Env.
func (e Env) Show(ctx context.Context, field catalog.Field, record catalog.Values) locale.Message {
	return *describe.Stored(e.definition(ctx, field), odoo.Record(record), e.env.Caller.User.Zone)
}

// definition stands in with a plain text for a field that this Odoo lacks.
func (e Env) definition(ctx context.Context, field catalog.Field) *odoo.Field {
	if found, _ := e.fields(ctx, field.Model, field.Name); len(found) > 0 {
		return found[0]
	}
	return &odoo.Field{Name: field.Name, Type: odoo.Char, Label: odoo.Text(strings.TrimSuffix(field.Name, "_id"))}
}

// valuesOf copies records, so that an action cannot change what is cached.
func valuesOf(records []odoo.Record) (all []catalog.Values) {
	for _, record := range records {
		all = append(all, catalog.Values(orm.Merged(record)))
	}
	return all
}
