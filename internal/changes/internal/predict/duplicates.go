package predict

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// maxMatches bounds the records that a search for duplicates or for namesakes reads.
const maxMatches = 200

// Duplicate is an existing record that holds the same as one of a change's in some fields.
type Duplicate struct {
	Record odoo.Record
	Fields []*odoo.Field
}

// findDuplicates looks for records like those that the change creates, or that its button makes final.
func (p *predictor) findDuplicates(ctx context.Context) error {
	own, model := p.candidates(), p.change.Model
	if own == nil {
		return nil
	}
	var where domain.Or
	var names []string
	matches := catalog.For(model.Name()).Duplicates
	for _, match := range matches {
		for _, record := range own {
			if like := alike(match, fieldsOf(model, match.Fields), record); like != nil {
				where, names = append(where, like), append(names, match.Fields...)
			}
		}
	}
	if where == nil {
		return nil
	}
	search := odoo.Search{Model: model.Name(), Where: where, Order: "id", Limit: maxMatches, Context: p.env.Context}
	found, err := p.env.Conn.SearchRead(ctx, search, append(orm.Unique(names), "display_name"))
	p.Duplicates = map[int][]Duplicate{}
	for i, record := range own {
		for _, other := range found {
			at := slices.IndexFunc(matches, func(match catalog.Match) bool {
				return holdSame(fieldsOf(model, match.Fields), record, other)
			})
			if at >= 0 && other.ID() != record.ID() {
				p.Duplicates[i] = append(p.Duplicates[i], Duplicate{other, fieldsOf(model, matches[at].Fields)})
			}
		}
	}
	return orm.UnlessRefusal(err)
}

// candidates returns the change's own records as they will be, if it matters whether they are duplicates.
func (p *predictor) candidates() (own []odoo.Record) {
	switch c := p.change; {
	case c.Request.InBulk: // an import has matched its rows already
	case c.Request.Kind != change.Create && !p.Button.WarnsOfDuplicates:
	case len(p.Documents) > 0 && p.Documents[0].Model.Name() == c.Model.Name():
		for _, d := range p.Documents {
			own = append(own, d.After.Values)
		}
	default:
		for _, e := range c.Edits {
			own = append(own, e.AsRead(nil))
		}
	}
	return own
}

// alike selects at least the records that hold the same as one. It is nil if that one lacks a value to go by.
func alike(match catalog.Match, fields []*odoo.Field, record odoo.Record) domain.Node {
	var all domain.And
	for _, field := range fields {
		value := essence(field, record)
		if id, isID := value.(int64); orm.IsEmpty(value) || isID && id < 0 {
			return nil
		}
		condition := odoo.Equal(field.Name, value)
		if text, isText := value.(string); isText && field.Type.IsText() {
			condition.Operator, condition.Value = domain.EqualILike, pattern(text)
		}
		all = append(all, condition)
	}
	if len(fields) < len(match.Fields) {
		return nil
	} else if match.Among != nil {
		all = append(all, match.Among)
	}
	return all
}

func holdSame(fields []*odoo.Field, a, b odoo.Record) bool {
	return !slices.ContainsFunc(fields, func(field *odoo.Field) bool {
		return orm.IsEmpty(essence(field, a)) || !orm.Equal(essence(field, a), essence(field, b))
	})
}

// essence is a value without the letter case, spaces and punctuation in which people write a number or a reference.
// In an email address, punctuation counts.
func essence(field *odoo.Field, record odoo.Record) any {
	switch value := record[field.Name].(type) {
	case nil:
		return false
	case float64:
		return locale.RoundAmount(value, record.Link(catalog.CurrencyField).Name)
	case string:
		if value = strings.ToLower(strings.TrimSpace(value)); field.Type.IsText() && !strings.Contains(value, "@") {
			return separators.ReplaceAllString(value, "")
		}
		return value
	}
	return orm.Comparable(field, record)
}

var separators = regexp.MustCompile(`[^\pL\d]+`)

// pattern matches at least the texts that have an essence.
func pattern(essence string) string {
	if strings.Contains(essence, "@") {
		return strings.NewReplacer(`\`, "_", "%", "_").Replace(essence)
	}
	return "%" + strings.Join(strings.Split(essence, ""), "%") + "%"
}
