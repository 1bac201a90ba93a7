package importer

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/records"
)

// The keys of the choices about a file's layout.
const (
	encodingKey = "encoding"
	sheetKey    = "sheet"
	headerKey   = "header"
)

func (m *importer) readTable(ctx context.Context, content []byte) (err error) {
	if m.options.Source == change.FromCall {
		m.table, err = tableOfObjects(content)
		return err
	}
	chosen, mapped := m.options.Layout, map[string]bool{}
	for header := range m.options.Mapping {
		mapped[simplify(header)] = true
	}
	headerRow, _ := strconv.Atoi(chosen[headerKey]) // anything else is no choice
	m.table, err = table.Read(ctx, content, table.Options{
		Encoding: chosen[encodingKey], Sheet: chosen[sheetKey], HeaderRow: headerRow,
		Known: func(text string) bool {
			return len(text) < maxHeaderBytes && (mapped[simplify(text)] || m.fields.knows(text))
		},
	})
	if err != nil {
		return err
	}
	if m.found.Layout = layoutOf(m.table, chosen); m.table.HasRowsAbove() {
		m.warn(locale.New("import.rows_above", m.table.Header.Number))
	}
	return nil
}

// layoutOf lists the choices that a file leaves.
func layoutOf(t *table.Table, chosen map[string]string) (choices []change.Choice) {
	if t.Encodings != nil {
		choice := change.Choice{Key: encodingKey, Label: locale.New("import.ask_encoding")}
		for _, e := range t.Encodings {
			choice.Options = append(choice.Options,
				change.Option{Value: e.Name, Label: locale.New("import.encoding", e.Sample, e.Script)})
		}
		if choices = append(choices, answered(choice, chosen)); choices[0].Chosen == "" {
			return choices // all else would be shown in the wrong letters
		}
	}
	if len(t.Sheets) > 1 {
		choice := change.Choice{Key: sheetKey, Label: locale.New("import.ask_sheet")}
		for _, name := range t.Sheets {
			choice.Options = append(choice.Options, change.Option{Value: name, Label: locale.Text(shorten(name))})
		}
		if choice = answered(choice, chosen); choice.Chosen == "" && t.SheetUnsure {
			return append(choices, choice)
		}
		choice.Chosen = t.Sheet
		choices = append(choices, choice)
	}
	choice := change.Choice{Key: headerKey, Label: locale.New("import.ask_header"), Chosen: strconv.Itoa(t.Header.Number)}
	for _, row := range t.Top {
		choice.Options = append(choice.Options, change.Option{
			Value: strconv.Itoa(row.Number), Label: locale.New("import.in_row", row.Number, outline(row)),
		})
	}
	return append(choices, choice)
}

// answered returns a choice with the person's answer, if that is one of its options.
func answered(choice change.Choice, answers map[string]string) change.Choice {
	if slices.ContainsFunc(choice.Options, func(o change.Option) bool { return o.Value == answers[choice.Key] }) {
		choice.Chosen = answers[choice.Key]
	}
	return choice
}

// outline is the start of a row.
func outline(row table.Row) string {
	var texts []string
	for _, cell := range row.Cells {
		if cell.Text != "" && len(texts) < 4 {
			texts = append(texts, cell.Text)
		}
	}
	return shorten(strings.Join(texts, ", "))
}

// shorten cuts a text of the file to what a summary keeps of it.
func shorten(text string) string {
	const maxLetters = 60
	letters := 0
	for at := range text {
		if letters++; letters > maxLetters {
			return text[:at] + "…"
		}
	}
	return text
}

// tableOfObjects makes a table of the rows of a call. They are numbered from 1.
func tableOfObjects(content []byte) (*table.Table, error) {
	objects, err := change.ParseValues[[]change.Values](content)
	if err != nil {
		return nil, err
	}
	keys := map[string]bool{}
	for _, object := range objects {
		for key := range object {
			keys[key] = true
		}
	}
	headers, t := slices.Sorted(maps.Keys(keys)), &table.Table{}
	if err := table.CheckSize(len(objects), len(headers)); err != nil {
		return nil, err
	}
	for i, header := range headers {
		t.Header.Cells, t.Letters = append(t.Header.Cells, table.Cell{Text: header}), append(t.Letters, table.Letter(i))
	}
	for i, object := range objects {
		row := table.Row{Number: i + 1, Cells: make([]table.Cell, len(headers))}
		for at, header := range headers {
			if row.Cells[at], err = cellOf(object[header]); err != nil {
				return nil, fault.Within(locale.New("changes.place_record", i+1), fault.Within(header, err))
			}
		}
		if outline(row) != "" {
			t.Rows = append(t.Rows, row)
		}
	}
	return t, nil
}

// cellOf writes a JSON value into a cell. The items of a list each get a line.
func cellOf(value any) (table.Cell, error) {
	switch value := value.(type) {
	case nil:
		return table.Cell{}, nil
	case string:
		return table.Cell{Text: table.Clean(value)}, nil
	case bool:
		return table.Cell{Text: strings.ToUpper(strconv.FormatBool(value))}, nil
	case jsontext.Value:
		return table.Cell{Text: string(value), Kind: extract.NumberCell}, nil
	case []any:
		if len(value) == 2 && records.IsID(value[0]) && !records.IsID(value[1]) { // a link, as reads give it
			value = value[:1]
		}
		return cellOfList(value)
	}
	return table.Cell{}, fault.New(fault.Invalid, "import.not_a_cell")
}

func cellOfList(items []any) (list table.Cell, err error) {
	texts := make([]string, len(items))
	for i, item := range items {
		cell, err := cellOf(item)
		if err != nil || i > 0 && cell.Kind != list.Kind {
			return list, fault.New(fault.Invalid, "import.not_a_cell")
		}
		texts[i], list.Kind = cell.Text, cell.Kind
	}
	list.Text = strings.Join(texts, "\n")
	return list, nil
}
