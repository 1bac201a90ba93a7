package catalog

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// This file works out which values the contact that stays will have. It keeps its own, and gains those that it lacks.

// mergedValues is the contact after a merge.
type mergedValues struct {
	Values
	// contested is true if the duplicates offer different values for a field. The first one's wins.
	contested bool
}

// contactCounters are writable, but Odoo keeps them itself.
var contactCounters = list(`customer_rank supplier_rank message_bounce calendar_last_notif_ack color partner_gid
	message_main_attachment_id additional_info`)

func isFilledIn(field FieldInfo) bool {
	return (field.Stored || field.CompanyDependent) && !field.Readonly && !strings.HasSuffix(field.Type, "2many") &&
		field.Type != "properties" && !slices.Contains(contactCounters, field.Name)
}

// takesOver reports whether Odoo fills a field from the duplicates.
func (m *merger) takesOver(field FieldInfo) bool {
	if field.CompanyDependent {
		return m.major >= 17
	}
	return !field.Computed
}

func (m *merger) mergeValues(ctx context.Context) (result mergedValues, err error) {
	result.Values = maps.Clone(m.kept)
	for _, field := range m.fields {
		if !m.takesOver(field) || m.isOwn(m.kept, field.Name) {
			continue
		}
		for _, duplicate := range m.duplicates {
			switch {
			case !m.isOwn(duplicate, field.Name):
			case !m.isOwn(result.Values, field.Name):
				result.Values[field.Name] = duplicate[field.Name]
			case !isSameValue(duplicate, result.Values, field.Name):
				result.contested = true
			}
		}
	}
	return result, m.syncFromParent(ctx, result.Values)
}

// readDefaults also completes the contacts that an earlier step is yet to make.
func (m *merger) readDefaults(ctx context.Context) error {
	isPlanned := len(savedIDs(m.contacts())) < len(m.contacts())
	var names []string
	for _, field := range m.fields {
		isOther := func(duplicate Values) bool { return !isSameValue(duplicate, m.kept, field.Name) }
		if (field.CompanyDependent || isPlanned) && slices.ContainsFunc(m.duplicates, isOther) {
			names = append(names, field.Name)
		}
	}
	if names == nil {
		return nil
	}
	answer, err := m.env.Ask(ctx, Call{Model: contactModel, Method: "default_get", Args: []Arg{{"fields", names}}})
	defaults, _ := answer.(map[string]any)
	m.defaults = Values{}
	for _, field := range m.fields {
		value := defaults[field.Name]
		if id, isID := value.(float64); isID && field.Type == "many2one" {
			value = []any{id, ""}
		}
		if field.CompanyDependent {
			m.defaults[field.Name] = value
		}
		for _, contact := range m.contacts() {
			if contact[field.Name] == nil {
				contact[field.Name] = value
			}
		}
	}
	return err
}

// syncFromParent gives a contact that gains a parent what it will share with that.
func (m *merger) syncFromParent(ctx context.Context, merged Values) error {
	if m.kept.has("parent_id") || !merged.has("parent_id") {
		return nil
	}
	parents, err := m.env.Read(ctx, contactModel, []int64{merged.ref("parent_id")},
		slices.Concat(SharedAddress.Fields, SharedTaxID.Fields)...)
	for _, sync := range []Sync{SharedAddress, SharedTaxID} {
		if len(parents) > 0 && sync.Covers(merged) && slices.ContainsFunc(sync.Fields, parents[0].has) {
			for _, name := range sync.Fields {
				merged[name] = parents[0][name]
			}
		}
	}
	return err
}

// isOwn reports whether a contact has a value that is neither empty nor the company's default.
func (m *merger) isOwn(contact Values, field string) bool {
	return comparableValue(contact, field) != nil && !isSameValue(contact, m.defaults, field)
}

func isSameValue(a, b Values, field string) bool {
	return reflect.DeepEqual(comparableValue(a, field), comparableValue(b, field))
}

// comparableValue is nil for all that Odoo takes for empty, and the id for a link.
func comparableValue(record Values, field string) any {
	if id := record.ref(field); id != 0 {
		return id
	}
	if value := record[field]; record.has(field) && value != "" && value != 0.0 {
		return value
	}
	return nil
}

// gainedRows also has the values that its new parent's replace.
func (m *merger) gainedRows(ctx context.Context, result mergedValues) (rows []Row) {
	for _, field := range m.fields {
		if !m.isOwn(m.kept, field.Name) && m.isOwn(result.Values, field.Name) {
			rows = append(rows, m.valueRow(ctx, "merge.gains", field, result.Values))
		}
	}
	return append(rows, m.lostRows(ctx, m.kept, result)...)
}

func (m *merger) lostRows(ctx context.Context, contact Values, result mergedValues) (rows []Row) {
	for _, field := range m.fields {
		if m.isOwn(contact, field.Name) && !isSameValue(contact, result.Values, field.Name) {
			row := m.valueRow(ctx, "merge.lost", field, contact)
			if m.isOwn(result.Values, field.Name) && !field.Hidden && field.Type != "binary" {
				row.Detail = locale.New("merge.kept_instead", m.show(ctx, field, result.Values))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// valueRow is never for the app if the field is hidden, not even as a sign that it has a value.
func (m *merger) valueRow(ctx context.Context, label locale.Code, info FieldInfo, contact Values) Row {
	field := Field{contactModel, info.Name}
	return Row{
		Name: strings.TrimPrefix(string(label), "merge.") + "_" + info.Name, From: []Field{field},
		Label: locale.New(label, m.env.Label(ctx, field)), Value: m.show(ctx, info, contact),
	}
}

func (m *merger) show(ctx context.Context, field FieldInfo, contact Values) locale.Message {
	if field.Hidden {
		return locale.New("merge.hidden")
	}
	return m.env.Show(ctx, Field{contactModel, field.Name}, contact)
}

// hiddenValues bind the approval, although the page does not show them.
func (m *merger) hiddenValues() (values []any) {
	for _, field := range m.fields {
		for _, contact := range m.contacts() {
			if field.Hidden {
				values = append(values, comparableValue(contact, field.Name))
			}
		}
	}
	return values
}
