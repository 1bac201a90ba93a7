package importer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// maxHeaderBytes is more than any label has.
const maxHeaderBytes = 200

// column is a column of the table, and where it goes.
type column struct {
	target
	at             int
	letter, header string
	// settled is true once it has a target or is to be left out, and chosen if the person or the app has said which.
	settled, chosen bool
	// sign and order are how its numbers or dates are written.
	sign  table.DecimalSign
	order table.DateOrder
}

// targetNamed finds what the app or the person has named, or says why no column can go there.
func (m *importer) targetNamed(ctx context.Context, name string) (target, error) {
	if name == "" {
		return target{}, nil
	}
	own, _, _ := strings.Cut(name, "/")
	if found, ok := m.fields.find(name); ok && !m.fields.isClosed(own) {
		return found, nil
	}
	field, err := m.model.Field(ctx, own)
	if err == nil {
		err = fault.Within(field.Name, checkImportable(ctx, m.env, m.model, field))
	}
	if err == nil {
		err = fault.New(fault.Invalid, "import.bad_target", name)
	}
	return target{}, err
}

// respellOptions checks the fields that the options name, and gives them their own names.
func (m *importer) respellOptions(ctx context.Context) error {
	if err := table.CheckSize(1, max(1, len(m.options.Mapping))); err != nil {
		return fault.Within("mapping", err)
	}
	mapping := map[string]string{}
	for _, header := range slices.Sorted(maps.Keys(m.options.Mapping)) {
		found, err := m.targetNamed(ctx, m.options.Mapping[header])
		if err != nil {
			return fault.Within("mapping", err)
		}
		mapping[header] = found.String()
	}
	var keys []string
	for _, name := range m.options.MatchOn {
		found, err := m.targetNamed(ctx, name)
		if err == nil && (found.field == nil || !canBeKey(found.field)) {
			err = fault.New(fault.Invalid, "import.bad_key", name)
		}
		if err != nil {
			return fault.Within("match_on", err)
		}
		if !slices.Contains(keys, found.field.Name) {
			keys = append(keys, found.field.Name)
		}
	}
	m.options.Mapping, m.options.MatchOn = mapping, keys
	return nil
}

// mapColumns gives each column the target that the person chose, or else the app, or else its header.
func (m *importer) mapColumns(ctx context.Context) (err error) {
	byHeader := m.mappingByHeader()
	for at, cell := range m.table.Header.Cells {
		c := &column{at: at, letter: m.table.Letters[at], header: cell.Text}
		name, named := m.options.Columns[c.letter]
		if !named {
			name, named = byHeader[c.header]
		}
		if closed := m.fields.isClosed(c.header); !named && closed && m.options.Source == change.FromCall {
			name, named = c.header, true // which is refused, as create_record would
		} else if closed {
			c.settled = true
		}
		if named {
			if c.target, err = m.targetNamed(ctx, name); err != nil {
				return err
			}
			c.settled, c.chosen = true, true
		}
		m.columns = append(m.columns, c)
	}
	m.fields.mapByHeader(m.columns)
	return m.checkMapping()
}

// mappingByHeader respells the app's mapping with the file's own headers.
// One that is spelt just like a header means no other: "Price $" is not "Price €".
func (m *importer) mappingByHeader() map[string]string {
	byHeader := map[string]string{}
	for _, given := range slices.Sorted(maps.Keys(m.options.Mapping)) {
		for _, header := range m.headersLike(given) {
			if _, taken := byHeader[header]; !taken || header == given {
				byHeader[header] = m.options.Mapping[given]
			}
		}
	}
	return byHeader
}

// headersLike returns the file's headers that are nearest to a text, if any is the same but for its spelling.
func (m *importer) headersLike(given string) (headers []string) {
	simple := simplify(given)
	for _, cell := range m.table.Header.Cells {
		if cell.Text == table.Clean(given) || simple != "" && simplify(cell.Text) == simple {
			headers = append(headers, cell.Text)
		}
	}
	headers = prefer(headers, func(header string) bool { return records.Fold(header) == records.Fold(given) })
	return prefer(headers, func(header string) bool { return header == given })
}

// mapByHeader maps the columns that are not settled. No field gets two, except for the parts of a name.
func (s *fieldSet) mapByHeader(columns []*column) {
	taken := map[*odoo.Field]bool{}
	headers := make([]header, len(columns))
	for i, c := range columns {
		taken[c.field], headers[i] = true, parseHeader(c.header)
	}
	if name := s.byName["name"]; name != nil && !taken[name] {
		taken[name] = s.mapNameParts(columns, name)
	}
	settle := func(c *column, to target) {
		if !c.settled && !taken[to.field] {
			c.target, c.settled, taken[to.field] = to, true, true
		}
	}
	for _, c := range columns {
		if field := s.byName[c.header]; field != nil && field.Stored {
			settle(c, target{field: field})
		}
	}
	// All of a header counts before a part of it: "Name" before "Name (legal)".
	for _, whole := range []bool{true, false} {
		for _, w := range s.words {
			for i, c := range columns {
				if h := headers[i]; whole == (h.whole == w.text) && h.means(w) {
					settle(c, target{w.field, h.by})
				}
			}
		}
	}
	for _, c := range columns {
		if id := idNamed(c.header); id != nil {
			settle(c, target{field: id})
		}
	}
}

// mapNameParts maps columns such as "First name" and "Last name", unless another holds the whole name.
func (s *fieldSet) mapNameParts(columns []*column, name *odoo.Field) bool {
	var parts []*column
	for _, c := range columns {
		if text := simplify(c.header); !c.settled && s.nameParts[text] > 0 {
			parts = append(parts, c)
		} else if !c.settled && (text == name.Name || text == "fullname") {
			return false
		}
	}
	if len(parts) < 2 {
		return false
	}
	for _, c := range parts {
		c.target, c.settled = target{field: name}, true
	}
	return true
}

// checkMapping refuses a mapping that cannot be meant.
func (m *importer) checkMapping() error {
	seen := map[*odoo.Field]bool{}
	var headers []string
	for _, c := range m.columns {
		if c.field != nil && seen[c.field] && (!c.field.Type.IsText() || isID(c.field)) {
			return fault.New(fault.Invalid, "import.field_twice", label(c.field))
		}
		seen[c.field], headers = true, append(headers, c.header)
	}
	if m.isWithPerson() { // the app could not know these headers
		return nil
	}
	for _, header := range slices.Sorted(maps.Keys(m.options.Mapping)) {
		if m.headersLike(header) == nil {
			return fault.Within("mapping",
				fault.New(fault.Invalid, "import.no_such_column", header, suggest.Hint(header, headers)))
		}
	}
	return nil
}

// mapped lists the fields that have a column, each once.
func (m *importer) mapped() (fields []*odoo.Field) {
	for _, c := range m.columns {
		if c.field != nil && !slices.Contains(fields, c.field) {
			fields = append(fields, c.field)
		}
	}
	return fields
}

// describeColumns shows the mapping, with the questions that the columns raise.
func (m *importer) describeColumns() {
	const maxSamples, maxNamed = 3, 10
	m.found.Fields = m.fields.options()
	var leftOut []string
	for _, c := range m.columns {
		cells := m.table.Column(c.at)
		shown := change.ImportColumn{Letter: c.letter, Header: shorten(c.header), Question: m.question(c, cells)}
		for _, cell := range cells {
			if len(shown.Samples) < maxSamples && cell.Text != "" && !slices.Contains(shown.Samples, shorten(cell.Text)) {
				shown.Samples = append(shown.Samples, shorten(cell.Text))
			}
		}
		if shown.Field = c.String(); c.by != nil {
			m.found.Fields = append(m.found.Fields, c.option())
		} else if c.field == nil && shown.Samples != nil && shown.Question == nil && len(leftOut) < maxNamed {
			leftOut = append(leftOut, c.name())
		}
		m.found.Columns = append(m.found.Columns, shown)
	}
	if leftOut != nil {
		m.warn(locale.New("import.columns_left_out", strings.Join(leftOut, ", ")))
	}
}

// describeKeys lists the fields that records can be matched on.
func (m *importer) describeKeys() {
	fields := m.mapped()
	for i, name := range m.options.MatchOn {
		if name == externalID.Name && slices.Contains(fields, databaseID) && !slices.Contains(fields, externalID) {
			m.options.MatchOn[i] = databaseID.Name // the person has said that this is what the column holds
		}
		fields = append(fields, m.fields.named(m.options.MatchOn[i]))
	}
	for _, field := range orm.Unique(fields) {
		if canBeKey(field) {
			m.found.Keys = append(m.found.Keys, target{field: field}.option())
		}
	}
}

// name is what a message calls a column.
func (c *column) name() string {
	if c.header == "" {
		return c.letter
	}
	return shorten(c.header)
}
