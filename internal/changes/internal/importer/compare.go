package importer

import (
	"cmp"
	"html"
	"math"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// differences lists the fields in which a row would change a record. An empty cell changes nothing.
func (x *matcher) differences(r *row, held *record) (changed []*odoo.Field) {
	overruled := x.overruledIn(r, held)
	for _, field := range x.mapped {
		_, isOverruled := overruled[field.Name]
		isGiven := r.values[field.Name] != nil && !isOverruled
		if r.steps[field.Name] != "" || isGiven && !x.holds(held.Record, field, r.values) {
			changed = append(changed, field)
		}
	}
	return changed
}

// holds reports whether a record has what Odoo would store for a row's value.
func (x *matcher) holds(held odoo.Record, field *odoo.Field, values odoo.Record) bool {
	switch value := values[field.Name].(type) {
	case string:
		return x.sameText(field, value, held.Text(field.Name))
	case float64:
		stored, _ := held[field.Name].(float64)
		currency := held.Link(cmp.Or(string(field.CurrencyField), catalog.CurrencyField)).Name
		difference := rounded(field, value, currency) - rounded(field, stored, currency)
		return math.Abs(difference) <= 1e-12*math.Abs(stored)
	}
	return orm.Equal(orm.Comparable(field, values), orm.Comparable(field, held))
}

// rounded is a number as Odoo stores it in a field. An amount stays as it is while its currency is not known.
func rounded(field *odoo.Field, value float64, currency string) float64 {
	if decimals, ok := field.Decimals(); ok {
		return roundTo(value, decimals)
	} else if field.Type == odoo.Monetary && currency != "" {
		return locale.RoundAmount(value, currency)
	}
	return value
}

// roundTo sends a half away from zero, as Odoo does, also where binary fractions leave it a little short.
func roundTo(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale*(1+1e-15)) / scale
}

func (x *matcher) sameText(field *odoo.Field, given, stored string) bool {
	if given == stored {
		return true
	}
	stored = table.Clean(stored)
	switch canonical := x.known.Canonical[field.Name]; {
	case field.Type == odoo.HTML:
		return wording(given) == wording(stored) || wording(html.EscapeString(given)) == wording(stored)
	case canonical != nil:
		return canonical(given) == canonical(stored)
	case slices.Contains(x.known.Caseless, field.Name) || slices.Contains(x.fields(), field):
		// What finds a record is not respelt by finding it.
		if records.Fold(given) == records.Fold(stored) {
			return true
		}
	}
	return given == stored || field.Type == odoo.Char && lostZeros(given, stored)
}

// lostZeros reports whether a text is what a spreadsheet leaves of another. It drops the zero that a code starts with,
// and the plus of a phone number.
func lostZeros(short, whole string) bool {
	return isDigits(short) && short == strings.TrimLeft(whole, "+0")
}

var tag = regexp.MustCompile(`(?is)<(script|style)\b.*?</(script|style)>|</?[a-z!][^>]*>`)

// wording is the text of some HTML, which stays the same when Odoo tidies the markup.
func wording(source string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(source, " "))), " ")
}

// overruled is the cells that Odoo would overwrite from one linked record, as a person's address from their company.
type overruled struct {
	rows   int
	fields []*odoo.Field
}

// overruledIn has, for each field that Odoo takes from a linked record, that link. held is nil for a new record.
func (x *matcher) overruledIn(r *row, held *record) (links map[string]string) {
	for _, sync := range x.syncs {
		facts := odoo.Record{}
		for _, name := range append(slices.Clip(sync.Facts), sync.Link) {
			if facts[name] = r.values[name]; facts[name] == nil && held != nil {
				facts[name] = held.Record[name]
			}
		}
		if kind := r.values.Text("company_type"); kind != "" {
			facts["is_company"] = kind == "company"
		}
		if facts.Link(sync.Link).ID != 0 && sync.Covers(facts) {
			links = orMap(links)
			for _, name := range sync.Fields {
				links[name] = sync.Link
			}
		}
	}
	return links
}

// dropOverruled takes such values out of a row. Odoo would lose them or, from 19, copy them to the linked record.
func (x *matcher) dropOverruled(r *row) {
	links, counted := x.overruledIn(r, r.record), map[string]bool{}
	for _, field := range x.mapped {
		link := links[field.Name]
		if link == "" || r.values[field.Name] == nil {
			continue
		}
		if r.record == nil || !x.holds(r.record.Record, field, r.values) {
			lost := cmp.Or(x.overruled[link], &overruled{})
			if !counted[link] {
				lost.rows++
			}
			lost.fields, x.overruled[link], counted[link] = orm.Unique(append(lost.fields, field)), lost, true
		}
		delete(r.values, field.Name)
	}
}
