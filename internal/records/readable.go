package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/odoo"
)

// Readable is a record in words, with labels in place of technical names.
type Readable struct {
	Kind, Name string
	// Facts are the fields that have a value.
	Facts []Fact
	// Lines is a table of a document's lines, with a first row of labels.
	Lines [][]string
}

// Fact is a field's value in words.
type Fact struct {
	Label, Text string
	IsHTML      bool
}

// Readable reads what Get gives by default, and the fields in which SearchAll may have found the record.
func (m *Model) Readable(ctx context.Context, id int64) (*Readable, error) {
	columns, err := m.readableColumns(ctx)
	if err != nil {
		return nil, err
	}
	page, err := m.page(ctx, m.byIDs([]int64{id}), columns)
	if err != nil {
		return nil, err
	}
	if len(page.Rows) == 0 {
		return nil, NoSuchRecord(m.Name(), id)
	}
	record := &Readable{}
	for i, name := range page.Columns {
		column := columns.paths[slices.IndexFunc(columns.paths, func(p path) bool { return p.String() == name })]
		record.add(column, page.Rows[0][i])
	}
	if record.Kind == "" {
		labels, err := m.reader.conn.ModelLabels(ctx, []string{m.Name()}, m.reader.context)
		record.Kind = cmp.Or(labels[m.Name()], m.Name())
		return record, err
	}
	return record, nil
}

func (m *Model) readableColumns(ctx context.Context) (columnSet, error) {
	columns, err := m.columns(ctx, nil, true)
	if err != nil {
		return columns, err
	}
	known := catalog.For(m.Name())
	names := slices.Concat([]string{"display_name", "active", m.kindField()}, m.titleNames(),
		catalog.IdentifierFields, known.KnownBy, known.Keywords.Paths, catalog.TextFields)
	more, err := m.visibleAmong(ctx, names, len(names))
	for _, field := range more {
		if !slices.ContainsFunc(columns.paths, func(p path) bool { return p[0].field == field }) {
			columns.paths, columns.optional = append(columns.paths, path{{m, field}}), append(columns.optional, field)
		}
	}
	for i, column := range columns.paths {
		if field := column[0].field; field.Type == odoo.Many2many {
			if named := m.searchablePath(ctx, field.Name+".display_name"); named != nil {
				columns.paths[i] = named
			}
		}
	}
	return columns, err
}

func (r *Readable) add(column path, value any) {
	first, text := column[0].field, valueText(column.last(), value)
	switch {
	case first.Name == "display_name":
		r.Name = text
	case first.Name == column[0].model.kindField():
		r.Kind = text
	case first.Type == odoo.One2many && len(column) > 1:
		values, _ := value.([]any)
		if r.Lines == nil && values != nil {
			r.Lines = make([][]string, 1+len(values))
		}
		for i, value := range values {
			if i == 0 {
				r.Lines[0] = append(r.Lines[0], string(column.last().Label))
			}
			r.Lines[1+i] = append(r.Lines[1+i], valueText(column.last(), value))
		}
	case first.Type == odoo.Many2many && len(column) > 1:
		names, _ := value.([]any)
		for _, name := range names {
			r.Facts = append(r.Facts, Fact{Label: string(first.Label), Text: valueText(column.last(), name)})
		}
	case text != "" && first.Name != "id" && !first.Type.IsMany() && (first.Name != "active" || value == false):
		r.Facts = append(r.Facts, Fact{string(first.Label), text, first.Type == odoo.HTML})
	}
}

// valueText writes a presented value for people: a link by its name, and a selection by its label.
func valueText(field *odoo.Field, value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		if field.Type == odoo.Many2one && len(value) == 2 {
			return valueText(field, value[1])
		}
	case string:
		for _, option := range field.Options {
			if string(option[0]) == value {
				return string(option[1])
			}
		}
	}
	return fmt.Sprint(value)
}
