package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/locale"
)

// question settles how a column's cells are read. It returns the question for the person, if they do not show that.
func (m *importer) question(c *column, cells []table.Cell) *change.Choice {
	switch {
	case c.field == nil:
		return nil
	case c.field == externalID:
		return askKindOfID(c, cells)
	case c.field.Type.IsNumber() && c.field != databaseID:
		return ask(c, &c.sign, m.options.Columns, cells, table.DecimalSigns, table.ParseNumber, showNumber)
	case c.field.Type.IsTime():
		return ask(c, &c.order, m.options.Columns, cells, table.DateOrders, table.ParseDate, showDate)
	}
	return nil
}

// ask sets the way in which a column is written. Each option shows what one cell would then mean.
func ask[Way ~string, Value comparable](
	c *column, way *Way, answers map[string]string, cells []table.Cell, ways []Way,
	parse func(table.Cell, Way) (Value, bool), show func(Value, Way) locale.Message,
) *change.Choice {
	reading := table.ReadingOf(cells, ways, parse)
	if *way = reading.Way; reading.Ways == nil {
		return nil
	}
	choice := change.Choice{
		Key: c.letter + ".format", Label: locale.New("import.ask_format", shorten(reading.Unsure.Text), c.name()),
	}
	for _, possible := range reading.Ways {
		value, _ := parse(reading.Unsure, possible) // these are the ways in which it can be read
		choice.Options = append(choice.Options, change.Option{Value: string(possible), Label: show(value, possible)})
	}
	choice = answered(choice, answers)
	*way = cmp.Or(Way(choice.Chosen), *way)
	return &choice
}

// showNumber uses no separator that could again be read in two ways.
func showNumber(number table.Number, sign table.DecimalSign) locale.Message {
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(number.Value, 'f', -1, 64), ".")
	meaning := locale.New("import.number_exactly", whole)
	if fraction != "" {
		meaning = locale.New("import.number_and_fraction", whole, fraction, "1"+strings.Repeat("0", len(fraction)))
	}
	if sign == table.Comma {
		return locale.New("import.decimal_comma", meaning)
	}
	return locale.New("import.decimal_point", meaning)
}

func showDate(date string, _ table.DateOrder) locale.Message {
	day, _ := time.Parse(time.DateOnly, date[:len(time.DateOnly)]) // table.ParseDate wrote it
	return locale.Text(day.Format("2 January 2006"))
}

// askKindOfID asks about a column "id" that holds only numbers. They may be Odoo's own, from an export of the gateway,
// or those of another program. To take one for the other would overwrite strangers.
// The answer is the column's mapping.
func askKindOfID(c *column, cells []table.Cell) *change.Choice {
	notNumber := func(cell table.Cell) bool { return cell.Text != "" && !isDigits(cell.Text) }
	first := slices.IndexFunc(cells, func(cell table.Cell) bool { return cell.Text != "" })
	if c.chosen || first < 0 || simplify(c.header) != externalID.Name || slices.ContainsFunc(cells, notNumber) {
		return nil
	}
	return &change.Choice{
		Key: c.letter, Label: locale.New("import.ask_id", c.name(), shorten(cells[first].Text)),
		Options: []change.Option{
			{Value: databaseID.Name, Label: locale.New("import.id_of_database")},
			{Value: externalID.Name, Label: locale.New("import.id_of_other")},
			{Label: locale.New("import.id_left_out")},
		},
	}
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
