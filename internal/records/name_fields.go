package records

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Odoo's own name search also matches fields that may be hidden or belong to a model without a rule,
// and does not tell which. So no name search is ever sent: each becomes conditions on visible fields.
var nameFields = []string{"complete_name", "name", "x_name"}

// isName reports whether a field is part of a record's name, which any link to the record shows.
func (m *Model) isName(field string) bool {
	return alwaysVisible(field) || slices.Contains(nameFields, field) ||
		field == catalog.For(m.Name()).CodeField || field == m.ownNameField()
}

// ownNameField is the field that names the records of a model without `name`, such as a bank account's number, or "".
func (m *Model) ownNameField() string {
	displayName := m.schema.Fields["display_name"]
	if displayName == nil || m.schema.Fields["name"] != nil {
		return ""
	}
	for _, fieldType := range []odoo.FieldType{odoo.Char, odoo.Many2one} {
		for _, source := range displayName.Depends {
			if field := m.schema.Fields[source]; field != nil && field.Type == fieldType {
				return source
			}
		}
	}
	return ""
}

var (
	likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	// codedName is how Odoo displays a product: [FURN_0096] Desk.
	codedName = regexp.MustCompile(`^\[([^\]]+)\] `)
)

// nameCondition is the checked condition that a record's name matches. Equal ignores letter case.
func (m *Model) nameCondition(ctx context.Context, operator domain.Operator, name string) (domain.Node, error) {
	if len(name) > maxNameBytes {
		return nil, fault.New(fault.Invalid, "records.name_too_long", maxNameBytes)
	}
	fields, err := m.searchableNameFields(ctx)
	if err != nil {
		return nil, err
	}
	anyOf := domain.Or{}
	for _, field := range fields {
		if field.Size > 0 && operator == domain.Equal && utf8.RuneCountInString(strings.TrimSpace(name)) > field.Size {
			continue // Odoo 14 would cut "Germany" to fit a country's code, and find Georgia
		}
		condition := domain.Condition{Path: field.Name, Operator: operator, Value: name}
		if code := codedName.FindStringSubmatch(name); code != nil && field.Name == catalog.InternalReferenceField {
			condition.Operator, condition.Value = domain.Equal, code[1]
		} else if operator == domain.Equal {
			condition.Operator, condition.Value = domain.EqualILike, likeEscaper.Replace(strings.TrimSpace(name))
		}
		if field.Type == odoo.Many2one { // a record named after another, as a quant is after its product
			condition.Path += ".name"
		}
		anyOf = append(anyOf, condition)
		if known := catalog.For(m.Name()); condition.Path == known.CodeField && known.CodeAlsoIn != "" {
			condition.Path = known.CodeAlsoIn
			anyOf = append(anyOf, condition)
		}
	}
	if fields == nil {
		return nil, fault.New(fault.Invalid, "records.no_searchable_name", m.Name())
	}
	return anyOf, nil
}

func (m *Model) searchableNameFields(ctx context.Context) ([]*odoo.Field, error) {
	candidates := slices.Concat(nameFields, catalog.IdentifierFields, []string{m.ownNameField()})
	if displayName := m.schema.Fields["display_name"]; displayName != nil && displayName.Stored {
		candidates = append(candidates, displayName.Name)
	}
	visible, err := m.visibleAmong(ctx, candidates, len(candidates))
	if err != nil {
		return nil, err
	}
	var fields []*odoo.Field
	for _, field := range visible {
		// An identifier that is not stored, such as one per company, may need rights of its own to search.
		usable := field.Type.IsText() && (field.Stored || m.isName(field.Name))
		if field.Type == odoo.Many2one {
			_, err := m.path(ctx, field.Name+".name")
			if usable = err == nil; !usable && !fault.Is(err, fault.Invalid, fault.Denied) {
				return nil, err
			}
		}
		if usable && field.Searchable {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

// queryCondition is the condition that a pattern is in a record's name.
// People also know a document, such as an order, by its contact.
func (m *Model) queryCondition(ctx context.Context, pattern string) (domain.Node, error) {
	named, err := m.nameCondition(ctx, domain.ILike, pattern)
	if err != nil || m.schema.Fields["partner_id"] == nil ||
		m.schema.Fields["state"] == nil && m.schema.Fields["stage_id"] == nil || m.Name() == "res.users" {
		return named, err
	}
	contactName := domain.Condition{Path: "partner_id.name", Operator: domain.ILike, Value: pattern}
	ofContact, err := m.checkDomain(ctx, contactName)
	if fault.Is(err, fault.Denied, fault.Invalid) || m.reader.caller.User.Portal {
		return named, nil
	}
	return domain.Or{named, ofContact}, err
}
