package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/check"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// A record's own ids stand in columns as fields do, under the names that Odoo's import gives them.
var (
	externalID = &odoo.Field{Name: "id", Type: odoo.Char}
	databaseID = &odoo.Field{Name: ".id", Type: odoo.Integer}
)

func isID(field *odoo.Field) bool { return field == externalID || field == databaseID }

// idNamed returns the id that a header, or the part after its slash, stands for, or nil.
func idNamed(header string) *odoo.Field {
	switch word := simplify(header); {
	case strings.TrimSpace(header) == databaseID.Name || word == "databaseid":
		return databaseID
	case word == "id" || word == "externalid" || word == "xmlid":
		return externalID
	}
	return nil
}

func label(field *odoo.Field) locale.Message {
	switch field {
	case externalID:
		return locale.New("import.external_id")
	case databaseID:
		return locale.New("import.database_id")
	}
	return describe.Label(field)
}

// target is what a column holds: a field and, for a link that is not given by name, the kind of id.
type target struct{ field, by *odoo.Field }

func (t target) String() string {
	switch {
	case t.field == nil:
		return ""
	case t.by == nil:
		return t.field.Name
	}
	return t.field.Name + "/" + t.by.Name
}

func (t target) option() change.Option {
	if t.by != nil {
		return change.Option{Value: t.String(), Label: locale.Join(" / ", label(t.field), label(t.by))}
	}
	return change.Option{Value: t.String(), Label: label(t.field)}
}

// simplify leaves of a header what people agree on: its letters and digits, without case or accents.
func simplify(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(header))
}

// fieldSet is the fields that an import may set, and the words by which headers name them.
type fieldSet struct {
	list   []*odoo.Field
	byName map[string]*odoo.Field
	// english has all of the model's fields, with their English labels.
	english map[string]*odoo.Field
	// words are in the order in which they are tried on the headers.
	words []word
	// nameParts has, for a header such as "last name", its place in the name.
	nameParts map[string]int
}

// word is a simplified header, and the field that it stands for.
type word struct {
	text  string
	field *odoo.Field
}

func loadFields(ctx context.Context, env *orm.Env, model *orm.Model) (*fieldSet, error) {
	visible, err := model.Fields(ctx)
	if err != nil {
		return nil, err
	}
	var fields []*odoo.Field
	for _, field := range visible {
		if err := checkImportable(ctx, env, model, field); err == nil {
			fields = append(fields, field)
		} else if !fault.IsRefusal(err) {
			return nil, err
		}
	}
	key := env.SchemaKey(model.Name())
	key.Lang = "en_US"
	english, err := env.Conn.Schema(ctx, key, odoo.SchemaTTL)
	if err != nil {
		return nil, err
	}
	return newFieldSet(fields, english.Fields, catalog.For(model.Name()).Import), nil
}

// checkImportable refuses a visible field that cannot be set, or not from a cell.
func checkImportable(ctx context.Context, env *orm.Env, model *orm.Model, field *odoo.Field) error {
	switch kind := field.Type; {
	case kind.IsText(), kind.IsNumber(), kind.IsTime(), kind == odoo.Boolean, kind == odoo.Selection,
		kind == odoo.Many2one, kind == odoo.Many2many:
		return check.Settable(ctx, env, model, field)
	}
	return fault.New(fault.Invalid, "import.field_type", fault.Safe(field.Type))
}

func newFieldSet(fields []*odoo.Field, english map[string]*odoo.Field, known catalog.Import) *fieldSet {
	s := &fieldSet{list: fields, byName: map[string]*odoo.Field{}, english: english, nameParts: map[string]int{}}
	for _, field := range fields {
		s.byName[field.Name] = field
	}
	// These come first, since "Price" is not the field price, which older versions compute from a pricelist.
	for _, headers := range known.Headers {
		if field := s.byName[headers.Field]; field != nil {
			s.add(field, field.Name)
			s.add(field, headers.Words...)
		}
	}
	for _, field := range fields {
		s.add(field, field.Name)
	}
	s.addLabels(func(field *odoo.Field) odoo.Text { return field.Label })
	s.addLabels(func(field *odoo.Field) odoo.Text { return cmp.Or(english[field.Name], field).Label })
	for _, field := range fields {
		if field.Type.IsLink() {
			s.add(field, strings.TrimSuffix(strings.TrimSuffix(field.Name, "_id"), "_ids"))
		}
	}
	for place, headers := range known.NameParts {
		for _, header := range headers {
			s.nameParts[simplify(header)] = place + 1
		}
	}
	return s
}

func (s *fieldSet) add(field *odoo.Field, headers ...string) {
	for _, header := range headers {
		if text := simplify(header); text != "" {
			s.words = append(s.words, word{text, field})
		}
	}
}

// addLabels adds each label that only one field has, or only one that is stored.
func (s *fieldSet) addLabels(labelOf func(*odoo.Field) odoo.Text) {
	labelled := map[string][]*odoo.Field{}
	for _, field := range s.list {
		text := simplify(string(labelOf(field)))
		labelled[text] = append(labelled[text], field)
	}
	for _, field := range s.list {
		isRival := func(other *odoo.Field) bool { return other != field && (other.Stored || !field.Stored) }
		if text := simplify(string(labelOf(field))); !slices.ContainsFunc(labelled[text], isRival) {
			s.add(field, text)
		}
	}
}

// header is a header's text, taken apart.
type header struct {
	// whole is all of it, simplified. stem is without an id after a slash, which by is, or a note in brackets.
	whole, stem string
	by          *odoo.Field
}

func parseHeader(text string) header {
	h := header{whole: simplify(text)}
	if at := strings.LastIndex(text, "/"); at >= 0 {
		if h.by = idNamed(text[at+1:]); h.by != nil {
			h.whole = "" // "country/id" is not country_id by name
		}
		if h.by != nil || simplify(text[at+1:]) == "name" {
			h.stem = simplify(text[:at])
		}
	} else if at := strings.IndexAny(text, "(["); at >= 0 {
		h.stem = simplify(text[:at])
	}
	return h
}

// means reports whether a header stands for a word's field. Only a link is given by an id.
func (h header) means(w word) bool {
	return h.whole == w.text || h.stem == w.text && (h.by == nil || w.field.Type.IsLink())
}

// isClosed reports whether a text is the very name of a field that cannot be imported.
// It then stands for no other, whatever that one's label.
func (s *fieldSet) isClosed(name string) bool {
	return name != externalID.Name && s.english[name] != nil && s.byName[name] == nil
}

// named returns a field or an id by its own name.
func (s *fieldSet) named(name string) *odoo.Field { return cmp.Or(s.byName[name], idNamed(name)) }

// find returns what a header would stand for by itself.
func (s *fieldSet) find(text string) (target, bool) {
	if field := s.byName[text]; field != nil {
		return target{field: field}, true
	}
	h := parseHeader(text)
	if at := slices.IndexFunc(s.words, h.means); at >= 0 {
		return target{s.words[at].field, h.by}, true
	}
	id := idNamed(text)
	return target{field: id}, id != nil
}

// knows reports whether a text is a header that would be mapped.
func (s *fieldSet) knows(text string) bool {
	_, found := s.find(text)
	return found || s.nameParts[simplify(text)] > 0
}

// options lists the fields for the page, by their labels. Where two have the same, it adds their names.
func (s *fieldSet) options() []change.Option {
	options := []change.Option{target{field: externalID}.option(), target{field: databaseID}.option()}
	labelled := map[odoo.Text]int{}
	for _, field := range s.list {
		labelled[field.Label]++
	}
	for _, field := range s.list {
		option := target{field: field}.option()
		if labelled[field.Label] > 1 {
			option.Label = locale.New("import.field_named", option.Label, field.Name)
		}
		options = append(options, option)
	}
	slices.SortStableFunc(options, func(a, b change.Option) int {
		return strings.Compare(simplify(a.Label.String()), simplify(b.Label.String()))
	})
	return options
}
