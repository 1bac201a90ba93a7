package importer

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// readRows reads the cells of all columns but links, which need Odoo.
func (m *importer) readRows() {
	for _, source := range m.table.Rows {
		r := &row{Row: source, values: odoo.Record{}}
		switch m.rows = append(m.rows, r); {
		case m.options.Source == change.FromCall:
		case m.table.Overlong[r.Number]:
			r.refuse(fault.New(fault.Invalid, "import.overlong"))
		case m.table.RepeatsHeader(source):
			r.refuse(fault.New(fault.Invalid, "import.repeats_header"))
		case table.IsTotal(source):
			r.refuse(fault.New(fault.Invalid, "import.total_row"))
		}
	}
	columns := slices.Clone(m.columns)
	slices.SortStableFunc(columns, func(a, b *column) int {
		return cmp.Compare(m.fields.nameParts[simplify(a.header)], m.fields.nameParts[simplify(b.header)])
	})
	for _, c := range columns {
		if c.field != nil && !c.field.Type.IsLink() {
			m.readColumn(c)
		}
	}
}

func (m *importer) readColumn(c *column) {
	reader := newCellReader(c, m.fields.english[c.field.Name], m.now)
	reader.exact = m.options.Source == change.FromCall
	for _, r := range m.rows {
		cell := r.Cells[c.at]
		if r.problem != nil || isEmpty(cell, c.field) {
			continue
		}
		value, err := reader.read(cell)
		if earlier, joined := r.values[c.field.Name].(string); joined && err == nil {
			value = earlier + " " + cell.Text
		}
		if text, isText := value.(string); isText && c.field.Size > 0 && utf8.RuneCountInString(text) > c.field.Size {
			err = fault.New(fault.Invalid, "import.too_long", fault.Safe(strconv.Itoa(c.field.Size)))
		}
		if err != nil {
			r.refuseCell(c, err)
		} else if value != false || c.field.Type == odoo.Boolean {
			r.values[c.field.Name] = value
		}
	}
	if len(reader.currencies) > 0 {
		signs := shorten(strings.Join(slices.Sorted(maps.Keys(reader.currencies)), ", "))
		m.warn(locale.New("import.currencies", c.name(), signs))
	}
}

// isEmpty reports whether a cell holds nothing, or the word that programs export for nothing.
func isEmpty(cell table.Cell, field *odoo.Field) bool {
	return cell.Text == "" || cell.Text == "NULL" ||
		field.Type != odoo.Boolean && (cell.Text == "False" || cell.Text == "FALSE")
}

// cellReader reads the cells of one column into values as Odoo's read gives them.
type cellReader struct {
	*column
	// options is the field with every label that its selection's values go by.
	options *odoo.Field
	now     time.Time
	// exact is true if no spreadsheet has had its hands on the cells.
	exact      bool
	currencies map[string]bool
}

func newCellReader(c *column, english *odoo.Field, now time.Time) *cellReader {
	field := *c.field
	field.Options = nil
	for _, option := range slices.Concat(c.field.Options, cmp.Or(english, c.field).Options) {
		// A language is labelled "French / Français".
		for _, text := range append(strings.Split(string(option[1]), " / "), string(option[1])) {
			if named := [2]odoo.Text{option[0], odoo.Text(text)}; !slices.Contains(field.Options, named) {
				field.Options = append(field.Options, named)
			}
		}
	}
	return &cellReader{column: c, options: &field, now: now, currencies: map[string]bool{}}
}

func (r *cellReader) read(cell table.Cell) (any, error) {
	if err := checkCell(cell); err != nil {
		return nil, err
	}
	switch kind := r.field.Type; {
	case r.field == externalID:
		return qualified(cell.Text)
	case r.field == databaseID:
		return parseID(cell.Text)
	case kind.IsNumber():
		return r.number(cell)
	case kind.IsTime():
		return r.time(cell)
	case kind == odoo.Boolean:
		return parseBool(cell.Text)
	case kind == odoo.Selection:
		return r.selection(cell.Text)
	}
	return r.text(cell)
}

// checkCell refuses a cell whose value was lost before it got here.
func checkCell(cell table.Cell) error {
	if cell.Kind == extract.ErrorCell {
		return fault.New(fault.Invalid, "import.error_cell", cell.Text)
	} else if strings.ContainsRune(cell.Text, utf8.RuneError) {
		return fault.New(fault.Invalid, "import.lost_letters", cell.Text)
	}
	return nil
}

// shortened is how a spreadsheet saves a long code that it took for a number.
var shortened = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)

func (r *cellReader) text(cell table.Cell) (string, error) {
	const spreadsheetDigits = 15
	rounded := cell.Kind == extract.NumberCell && len(strings.TrimLeft(cell.Text, "0")) > spreadsheetDigits &&
		isDigits(cell.Text)
	if !r.exact && (rounded || shortened.MatchString(cell.Text)) {
		return "", fault.New(fault.Invalid, "import.lost_digits", cell.Text)
	}
	return cell.Text, nil
}

func (r *cellReader) number(cell table.Cell) (float64, error) {
	number, ok := table.Parse(cell, r.sign, table.DecimalSigns, table.ParseNumber)
	switch value := number.Value; {
	case !ok:
		return 0, fault.New(fault.Invalid, "import.not_a_number", cell.Text)
	case r.field.Type == odoo.Integer && (value != math.Trunc(value) || math.Abs(value) > math.MaxInt32):
		return 0, fault.New(fault.Invalid, "import.not_whole", cell.Text)
	case number.Currency != "":
		r.currencies[number.Currency] = true
	}
	return number.Value, nil
}

func (r *cellReader) time(cell table.Cell) (string, error) {
	parse := dates.ParseDatetime
	if r.field.Type == odoo.Date {
		parse = dates.ParseDate
	}
	if text, ok := table.Parse(cell, r.order, table.DateOrders, table.ParseDate); ok {
		if period, err := parse(text, r.now); err == nil {
			return records.Wire(period.Start, r.field.Type), nil
		}
	}
	return "", fault.New(fault.Invalid, "import.not_a_date", cell.Text)
}

func (r *cellReader) selection(text string) (any, error) {
	const maxListed = 8
	value, err := records.Scalar(r.options, text)
	if err == nil {
		return value, nil
	}
	var labels []string
	for _, option := range r.field.Options[:min(len(r.field.Options), maxListed)] {
		labels = append(labels, string(option[1]))
	}
	return nil, fault.New(fault.Invalid, "import.not_an_option", text, fault.Safe(strings.Join(labels, ", ")))
}

// The words for yes and no that people type, and that spreadsheets save in their own language.
var (
	yesWords = strings.Fields("true yes y 1 x ✓ ✔ oui vrai ja j wahr waar sí si sì sim verdadero vero da tak ano да")
	noWords  = strings.Fields("false no n 0 non faux nein falsch nee onwaar não nao falso nu nie ne nej нет")
)

func parseBool(text string) (bool, error) {
	word := strings.ToLower(text)
	if !slices.Contains(yesWords, word) && !slices.Contains(noWords, word) {
		return false, fault.New(fault.Invalid, "import.not_yes_or_no", text)
	}
	return slices.Contains(yesWords, word), nil
}

func parseID(text string) (float64, error) {
	id, err := strconv.ParseUint(text, 10, 31)
	if err != nil || id == 0 {
		return 0, fault.New(fault.Invalid, "import.not_an_id", text)
	}
	return float64(id), nil
}

// qualified returns an external id with its module, which Odoo's import supplies if it has none.
func qualified(text string) (string, error) {
	if strings.ContainsAny(text, " \t\n") || len(text) > maxHeaderBytes {
		return "", fault.New(fault.Invalid, "import.not_an_external_id", text)
	} else if strings.Contains(text, ".") {
		return text, nil
	}
	return importModule + text, nil
}

// These start the external ids that no module of Odoo owns.
const (
	importModule = "__import__."
	exportModule = "__export__."
)
