package changes

import (
	"context"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

type linkKey struct {
	model string
	id    int64
}

func (p *plan) linkValue(ctx context.Context, field *odoo.Field, given any) (any, string, error) {
	if isNoLink(given) {
		return false, "", nil
	}
	target, err := p.reader.ModelForLookup(ctx, string(field.Relation))
	if err != nil {
		return nil, "", err
	}
	link, err := p.link(ctx, target, given)
	return link.ID, linkName(link), err
}

func isNoLink(given any) bool {
	id, isID := idOf(given)
	return isNone(given) || isID && id == 0
}

func idOf(value any) (id int64, ok bool) { return records.ParseID(value) }

// link finds the one record that is given.
func (p *plan) link(ctx context.Context, model *records.UnfilteredModel, given any) (odoo.Link, error) {
	ref, err := records.ParseRef(model.Name(), given)
	link, known := p.links[ref]
	if known || err != nil {
		return link, err
	}
	if err := p.touch(1); err != nil {
		return link, err
	}
	if link, err = p.resolver.Link(ctx, ref); err == nil {
		p.links[ref], p.links[records.Ref{Model: ref.Model, ID: link.ID}] = link, link
	}
	return link, err
}

func isNumber(value any) bool {
	_, ok := idOf(value)
	return ok
}

// mentions makes an entry of each record. One that the caller may not see goes by its id.
func (p *plan) mentions(
	ctx context.Context, model *records.UnfilteredModel, ids []int64, effect Effect,
) ([]Entry, error) {
	found, err := p.held(ctx, model, ids[:min(len(ids), maxTouched)])
	if err != nil && !fault.Is(err, fault.OdooDenied) {
		return nil, err
	}
	names := map[int64]string{}
	for _, record := range found {
		names[record.ID()] = record.Text("display_name")
	}
	entries := make([]Entry, len(ids))
	for i, id := range ids {
		entries[i] = Entry{Name: linkName(odoo.Link{ID: id, Name: names[id]}), Effect: effect}
	}
	return entries, nil
}
