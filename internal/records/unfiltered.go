package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// UnfilteredReader is a Reader that also reads what policy keeps from apps, which package changes needs in order to
// check a change and to show it to the person. Its results must never reach an app.
type UnfilteredReader struct{ *plainReader }

// Embedded under these names, a Reader and a Model cannot be made unfiltered by another package.
type (
	plainReader = Reader
	plainModel  = Model
)

// OpenUnfiltered returns a reader that reads through conn. Tools and protocols cannot get a connection, so they
// cannot get this reader either.
func OpenUnfiltered(
	ctx context.Context, conn Conn, caller *identity.Caller, view CompanyLang,
) (*UnfilteredReader, error) {
	r, err := open(ctx, conn, caller, view)
	if err != nil {
		return nil, err
	}
	return &UnfilteredReader{r}, nil
}

// UnfilteredModel is a Model of an UnfilteredReader.
type UnfilteredModel struct{ *plainModel }

func unfiltered(model *Model, err error) (*UnfilteredModel, error) {
	if err != nil {
		return nil, err
	}
	return &UnfilteredModel{model}, nil
}

// Model returns a model that the caller may read, however its name was spelt.
func (r *UnfilteredReader) Model(ctx context.Context, name string) (*UnfilteredModel, error) {
	return unfiltered(r.plainReader.Model(ctx, name))
}

// ModelForWrite returns a model for a change that the caller has been found to be allowed.
// Its fields can be named even where the rule does not allow reading.
func (r *UnfilteredReader) ModelForWrite(ctx context.Context, name string) (*UnfilteredModel, error) {
	model, err := r.open(ctx, name)
	if err == nil {
		model.namesOnly = false
	}
	return unfiltered(model, err)
}

// ModelForLookup returns a model whose records are only to be looked up by id or name, which needs no rule.
func (r *UnfilteredReader) ModelForLookup(ctx context.Context, name string) (*UnfilteredModel, error) {
	if policy.SecretModel(name) {
		return nil, r.errModelClosed(name)
	}
	return unfiltered(r.open(ctx, name))
}

// Linked returns the model that a link leads to. Without a rule on it, only its ids and names can be used.
func (m *UnfilteredModel) Linked(ctx context.Context, link *odoo.Field) (*UnfilteredModel, error) {
	return unfiltered(m.linked(ctx, link))
}

// Schema is the definitions of all of the model's fields, hidden ones included.
func (m *UnfilteredModel) Schema() *odoo.Schema { return m.schema }

// Visible returns those of the named fields that exist and that the caller may see.
func (m *UnfilteredModel) Visible(ctx context.Context, names []string) ([]*odoo.Field, error) {
	return m.visibleAmong(ctx, names, len(names))
}

// IsSecret reports whether a field holds a secret or leads to one.
func (m *UnfilteredModel) IsSecret(field *odoo.Field) bool { return isSecret(m.schema, field) }

// InitialField is Field for a value of a new record. It also accepts a number that is hidden only because it would
// reveal another, since setting it reveals nothing. For example, a new order line takes a price though the order's
// total is hidden.
func (m *UnfilteredModel) InitialField(ctx context.Context, name string) (*odoo.Field, error) {
	field, err := m.Field(ctx, name)
	own := findField(m.schema, name)
	if fault.Is(err, fault.Denied) && own != nil && own.Type.IsNumber() && !m.namesOnly {
		if hidden, err := m.hiddenByRule(ctx, own); !hidden && err == nil {
			return own, nil
		}
	}
	return field, err
}

// FieldsForPerson is Fields for a page that only the person sees. It adds the fields that are hidden from apps only
// because they would reveal another. For example, whoever approves deleting an order sees its untaxed amount, though
// its total is hidden.
func (m *UnfilteredModel) FieldsForPerson(ctx context.Context) (fields []*odoo.Field, err error) {
	visible, err := m.Fields(ctx)
	if err != nil || !m.reader.caller.Grant.HidesAnything() {
		return visible, err
	}
	for _, name := range m.schema.Names {
		field := m.schema.Fields[name]
		if hidden, err := m.hiddenByRule(ctx, field); err != nil {
			return nil, err
		} else if !hidden && !isSecret(m.schema, field) {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

// ReadUnfiltered returns the records' values in the fields, as Odoo gives them, and the currencies of their amounts.
// It leaves out records that do not exist or that the caller cannot see. Lists leave out archived records, as
// search_read does whatever the context. A write leaves those in the list too.
func (m *UnfilteredModel) ReadUnfiltered(ctx context.Context, ids []int64, fields ...string) ([]odoo.Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	search := m.withExcluded().byIDs(ids)
	search.Context = search.Context.WithArchived()
	return m.reader.conn.SearchRead(ctx, search, slices.Concat(fields, m.CurrencyFields(fields)))
}

// CurrencyFields names the further fields that hold the currencies of the amounts among some fields.
func (m *UnfilteredModel) CurrencyFields(names []string) (more []string) {
	for _, name := range names {
		if field := m.schema.Fields[name]; field != nil {
			currency, isAmount := m.CurrencyOf(field)
			if isAmount && m.schema.Fields[currency] != nil && !slices.Contains(slices.Concat(names, more), currency) {
				more = append(more, currency)
			}
		}
	}
	return more
}

// ReadUnfilteredLeniently is ReadUnfiltered for the records' names and those of the fields that Odoo can give this
// user.
func (m *UnfilteredModel) ReadUnfilteredLeniently(
	ctx context.Context, ids []int64, fields []*odoo.Field,
) ([]odoo.Record, error) {
	return m.readLeniently(ctx, ids, fields, "display_name")
}

func (m *UnfilteredModel) readLeniently(
	ctx context.Context, ids []int64, optional []*odoo.Field, required ...string,
) ([]odoo.Record, error) {
	read := func(ctx context.Context, fields []*odoo.Field) ([]odoo.Record, error) {
		return m.ReadUnfiltered(ctx, ids, append(odoo.Names(fields), required...)...)
	}
	found, _, err := lenientRead[[]odoo.Record]{m.plainModel, read}.run(ctx, optional)
	return found, err
}

// Excludes reports whether policy leaves one of some records out of an app's reads, since it holds a hidden figure.
func (m *UnfilteredModel) Excludes(ctx context.Context, ids []int64) (bool, error) {
	if m.exclusions == nil || len(ids) == 0 {
		return false, nil
	}
	search := m.byIDs(ids)
	search.Context = search.Context.WithArchived()
	kept, err := m.reader.conn.SearchIDs(ctx, search)
	return len(kept) < len(ids), err
}
