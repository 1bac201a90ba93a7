package changes

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// maxCandidates is how many records an error offers for a name that does not fit exactly one.
const maxCandidates = 5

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
func keyOf(model *records.Model, given any) (linkKey, error) {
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
func (p *plan) link(ctx context.Context, model *records.Model, given any) (odoo.Link, error) {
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
		if id, err = p.idNamed(ctx, model, name); err != nil {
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

func (p *plan) idNamed(ctx context.Context, model *records.Model, name string) (int64, error) {
	ids, err := p.idsNamed(ctx, model, name)
	if id, notNumeral := strconv.ParseInt(name, 10, 32); notNumeral == nil {
		// "7" is the id 7, unless a record is named so, as an account is by its code.
		if len(ids) == 0 && (err == nil || fault.Is(err, fault.Invalid)) {
			return id, nil
		}
		if numbered, err := p.held(ctx, model, []int64{id}); err != nil {
			return 0, err
		} else if len(numbered) > 0 {
			ids = unique(append(slices.Clip(ids), id))
		}
	}
	switch {
	case err != nil:
		return 0, err
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) > 1:
		return 0, fault.New(fault.Invalid, "changes.name_ambiguous", name, model.Name(), candidates(ctx, model, ids))
	}
	hint := "Find it with search_records, or create it first."
	if model.Name() == "res.country" { // what is nearest to "USA" is not the United States
		hint = "Give its two-letter code, such as US or GB."
	} else if page, err := model.Search(ctx, records.Selection{Name: name, Limit: maxCandidates}, []string{"id"},
		false); err == nil && len(page.IDs) > 0 {
		hint = "Nearest: " + candidates(ctx, model, page.IDs) + "."
	}
	return 0, fault.New(fault.NotFound, "changes.name_not_found", model.Name(), name, hint)
}

func candidates(ctx context.Context, model *records.Model, ids []int64) string {
	found, _ := model.ReadUnfiltered(ctx, ids[:min(len(ids), maxCandidates)], "display_name") // only a hint is lost
	names := make([]string, len(found))
	for i, record := range found {
		names[i] = fmt.Sprintf("%d (%.80s)", record.ID(), nameOf(record))
	}
	return strings.Join(names, ", ")
}

// mentions makes an entry of each record. One that the caller may not see goes by its id.
func (p *plan) mentions(ctx context.Context, model *records.Model, ids []int64, effect Effect) ([]Entry, error) {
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
