package records

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

const (
	hiddenMark = "[hidden]"
	// minQuoted keeps a hidden "A" or 7 from blanking half a message.
	minQuoted = 3
)

// numeral is a number as any language groups it.
var numeral = regexp.MustCompile(`\d+(?:[ \x{a0}\x{2009}\x{202f}'’]\d{3}\b|[.,]\d+)*`)

// RedactHidden blanks in one of Odoo's refusals the hidden values of some records, and of those that they link to.
// A constraint quotes what it checks: a new country is refused with the VAT number that does not fit it.
func (m *UnfilteredModel) RedactHidden(ctx context.Context, ids []int64, refusal string) (string, error) {
	var hidden hiddenValues
	if err := hidden.collect(ctx, m, ids, true); err != nil {
		return "", err
	}
	return hidden.blank(refusal), nil
}

type hiddenValues struct{ texts, names, figures []string }

func (h *hiddenValues) collect(ctx context.Context, m *UnfilteredModel, ids []int64, withLinked bool) error {
	if len(ids) == 0 {
		return nil
	}
	var hidden, links []*odoo.Field
	for _, name := range m.schema.Names {
		field := m.schema.Fields[name]
		if !field.Stored && !m.reader.hidesDirectly(m.schema, field) {
			continue
		}
		state, err := m.reader.visibilityOf(ctx, m.schema, field)
		if err != nil {
			return err
		}
		if state == hiddenField && (field.Type.IsText() || field.Type.IsNumber() || field.Type == odoo.Many2one) {
			hidden = append(hidden, field)
		}
		// Who last touched a record is no part of it.
		if withLinked && field.Type.IsLink() && !strings.HasSuffix(name, "_uid") &&
			m.reader.hidesOn(string(field.Relation)) {
			links = append(links, field)
		}
	}
	if hidden == nil && links == nil {
		return nil
	}
	found, err := m.readLeniently(ctx, ids, slices.Concat(hidden, links))
	if err != nil {
		return err
	}
	linked := map[string][]int64{}
	for _, record := range found {
		for _, field := range hidden {
			h.add(record[field.Name])
		}
		for _, field := range links {
			linked[string(field.Relation)] = append(linked[string(field.Relation)], record.IDs(field.Name)...)
		}
	}
	for model, ids := range linked {
		target, err := unfiltered(m.reader.open(ctx, model))
		if err == nil {
			err = h.collect(ctx, target, ids[:min(len(ids), maxLinkedRecords)], false)
		}
		if err != nil && !fault.Is(err, fault.OdooDenied) {
			return err
		}
	}
	return nil
}

func (h *hiddenValues) add(value any) {
	switch value := value.(type) {
	case string:
		if len(value) >= minQuoted {
			h.texts = append(h.texts, value)
		}
	case float64:
		if value != 0 {
			h.figures = append(h.figures, figuresOf(strconv.FormatFloat(value, 'f', 2, 64)),
				figuresOf(strconv.FormatFloat(value, 'f', -1, 64)))
		}
	case []any:
		if name := odoo.LinkOf(value).Name; len(name) >= minQuoted {
			h.names = append(h.names, name)
		}
	}
}

// figuresOf is what stays of a number however it is written: 1,250.50 and 1 250,5 both give 12505.
func figuresOf(number string) string {
	return strings.Trim(strings.Join(strings.FieldsFunc(number, func(r rune) bool { return r < '0' || r > '9' }), ""),
		"0")
}

// blankTexts blanks the longest first, since one may hold another.
func blankTexts(message string, texts []string) string {
	for _, text := range slices.SortedFunc(slices.Values(texts), func(a, b string) int { return len(b) - len(a) }) {
		message = strings.ReplaceAll(message, text, hiddenMark)
	}
	return message
}

func (h *hiddenValues) blank(message string) string {
	message = blankTexts(message, slices.Concat(h.texts, h.names))
	return numeral.ReplaceAllStringFunc(message, func(number string) string {
		if len(number) >= minQuoted && slices.Contains(h.figures, figuresOf(number)) {
			return hiddenMark
		}
		return number
	})
}
