package records

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

var sortKey = regexp.MustCompile(
	`(?i)^([+-]?)([\w.:/()*]*?[\w)*])(?:[\s:]+(asc|desc)(?:ending)?)?(?:\s+nulls\s+last)?$`,
)

// parseOrder reads "date desc, name", and "-date" for "date desc". It skips "nulls last"; see descNullsLast.
func parseOrder(order string) ([]odoo.SortKey, error) {
	var keys []odoo.SortKey
	for part := range strings.FieldsFuncSeq(order, func(r rune) bool { return r == ',' || r == ';' }) {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		match := sortKey.FindStringSubmatch(part)
		if match == nil || match[1] != "" && match[3] != "" {
			return nil, fault.New(fault.Invalid, "records.bad_order", part)
		}
		keys = append(keys, odoo.SortKey{
			Key: match[2], Descending: match[1] == "-" || strings.EqualFold(match[3], "desc"),
		})
	}
	return keys, nil
}

// descNullsLast finds "desc nulls last" in an order. An ascending one puts empty values last by itself.
var descNullsLast = regexp.MustCompile(`(?i)(desc(ending)?|-\S+)\s+nulls\s+last`)

// needsNullsLast reports whether a descending order of the field should put empty values last. PostgreSQL puts them
// first, but whoever asks for the latest records does not mean those without a date.
func needsNullsLast(field *odoo.Field) bool {
	return (field.Type.IsTime() || field.Type.IsNumber()) && !field.Required && field.Name != "id"
}

// order checks a caller's order, or gives the usual one. It always ends in the id, so that paging is stable.
func (m *Model) order(ctx context.Context, asked string) (string, error) {
	isDefault := strings.Trim(asked, ", ") == ""
	if isDefault {
		asked = m.defaultOrder()
	}
	wanted, err := parseOrder(asked)
	if err != nil {
		return "", err
	}
	var keys []odoo.SortKey
	nullsLast := descNullsLast.MatchString(asked)
	for _, key := range append(wanted, odoo.SortKey{Key: "id"}) {
		if field := m.schema.Fields[key.Key]; isDefault && (field == nil || !field.Sortable) {
			continue
		}
		if key.Key, err = m.sortable(ctx, key.Key); isDefault && fault.Is(err, fault.Denied) {
			continue
		} else if err != nil {
			return "", err
		}
		if field := m.schema.Fields[key.Key]; nullsLast ||
			field != nil && needsNullsLast(field) && !isDefault && !m.reader.native {
			key = m.reader.version().NullsLast(key)
		}
		if !slices.ContainsFunc(keys, func(earlier odoo.SortKey) bool { return earlier.Key == key.Key }) {
			keys = append(keys, key)
		}
	}
	return odoo.OrderBy(keys), nil
}

func (m *Model) sortable(ctx context.Context, name string) (string, error) {
	steps, err := m.path(ctx, name)
	if err != nil {
		return "", err
	}
	field := steps[0].field
	switch {
	case len(steps) > 1:
		return "", fault.New(fault.Invalid, "records.order_along_link", field.Name)
	case field.Name == "display_name" && !field.Sortable && m.schema.Fields["name"] != nil:
		return m.sortable(ctx, "name")
	case !field.Sortable:
		// Odoo 14 would ignore it.
		return "", fault.New(fault.Invalid, "records.order_not_stored", field.Name, m.Name())
	}
	return field.Name, steps[0].checkLinkOrder(ctx)
}

// checkLinkOrder refuses to sort by a link whose records are themselves ranked by a hidden field.
func (s step) checkLinkOrder(ctx context.Context) error {
	r := s.model.reader
	if s.field.Type != odoo.Many2one || !r.caller.Grant.HidesAnything() {
		return nil
	}
	target, err := s.model.linked(ctx, s.field)
	if err != nil {
		return err
	}
	if target.defaultOrderUsesHidden(ctx) {
		return fault.New(fault.Denied, "records.order_by_hidden", fault.Safe(s.field.Name), fault.Safe(target.Name()))
	}
	return nil
}

// defaultOrderUsesHidden reports whether Odoo's own order of the model is likely to involve a hidden field.
// Odoo does not tell that order.
func (m *Model) defaultOrderUsesHidden(ctx context.Context) bool {
	if !m.reader.caller.Grant.HidesAnything() {
		return false
	}
	keys, _ := parseOrder(m.defaultOrder() + ", sequence, priority") // our own text
	return slices.ContainsFunc(keys, func(key odoo.SortKey) bool {
		field := m.schema.Fields[key.Key]
		if field == nil || !m.reader.mayBeCopy(m.Name(), key.Key) {
			return m.reader.hides(m.Name(), key.Key)
		}
		state, _ := m.reader.visibilityOf(ctx, m.schema, field) // a failure counts as hidden
		return state == hiddenField
	})
}

// defaultOrder is the order of a search that names none. Odoo's own default
// is not used: it may rank by a hidden field, and its ties make paging unstable.
func (m *Model) defaultOrder() string {
	has := func(name string) bool { return m.schema.Fields[name] != nil && m.schema.Fields[name].Sortable }
	switch order := catalog.For(m.Name()).Order; {
	case order != "":
		return order
	case has("sequence"):
		return "sequence, id"
	case has("date"):
		return "date desc, id desc"
	case has("name") && !has("state") && !has("stage_id"):
		return "name, id"
	}
	return "id desc"
}
