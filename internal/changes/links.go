package changes

import (
	"context"
	"math"
	"strings"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// linkKey is a model, and the id (an int64) or the name that one of its records was given by.
type linkKey struct {
	model string
	given any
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

func idOf(value any) (id int64, ok bool) {
	switch number := exactjson.Plain(value).(type) {
	case int64:
		return number, number >= 0 && number <= math.MaxInt32
	case float64:
		return int64(number), number == math.Trunc(number) && number >= 0 && number <= math.MaxInt32
	}
	return 0, false
}

// keyOf reads how a record is given: as an id, a name, a pair [id, name] or an object {"id": …}.
func keyOf(model *records.UnfilteredModel, given any) (linkKey, error) {
	switch wrapped := given.(type) {
	case []any:
		if len(wrapped) == 1 || len(wrapped) == 2 && !isNumber(wrapped[1]) {
			given = wrapped[0]
		}
	case Values:
		if isMention(wrapped) {
			given = wrapped["id"]
		}
	}
	if id, isID := idOf(given); isID {
		return linkKey{model.Name(), id}, nil
	} else if name, isName := given.(string); isName {
		return linkKey{model.Name(), strings.TrimSpace(name)}, nil
	}
	return linkKey{}, fault.New(fault.Invalid, "changes.bad_link", spell(given), model.Name())
}

// link finds the one record that is given.
func (p *plan) link(ctx context.Context, model *records.UnfilteredModel, given any) (odoo.Link, error) {
	key, err := keyOf(model, given)
	link, known := p.links[key]
	if known || err != nil {
		return link, err
	}
	if err := p.touch(1); err != nil {
		return link, err
	}
	id, _ := key.given.(int64)
	if name, isName := key.given.(string); isName {
		match, err := p.matchName(ctx, model, name)
		if err == nil {
			id, err = match.One(ctx)
		}
		if err != nil {
			return link, err
		}
	}
	found, err := p.find(ctx, model, []int64{id})
	if err != nil {
		return link, err
	}
	link = odoo.Link{ID: id, Name: found[0].Text("display_name")}
	p.links[key], p.links[linkKey{model.Name(), id}] = link, link
	return link, nil
}

func isNumber(value any) bool {
	_, ok := idOf(value)
	return ok
}

// isMention reports whether an object only points to a record, and sets nothing on it.
func isMention(object Values) bool {
	_, hasID := object["id"]
	_, displayed := object["display_name"]
	return hasID && (len(object) == 1 || len(object) == 2 && displayed)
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
