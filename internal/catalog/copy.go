package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// Copy says what some fields draw on without declaring it, as those of a report draw on the documents.
type Copy struct {
	// From is the model where the paths start, if that is another.
	From string
	// Same are the fields whose source has their own name.
	Same []string
	// Paths has the sources of the other fields.
	Paths Paths
}

// Paths has, by field, some paths with spaces between them.
type Paths map[string]string

// Source is a path that a field draws on. It starts at Model, or else at the field's own model.
type Source struct{ Model, Path string }

func sourcesByField(copies []Copy) map[string][]Source {
	sources := map[string][]Source{}
	for _, c := range copies {
		for _, field := range c.Same {
			sources[field] = append(sources[field], Source{c.From, field})
		}
		for field, paths := range c.Paths {
			for path := range strings.FieldsSeq(paths) {
				sources[field] = append(sources[field], Source{c.From, path})
			}
		}
	}
	return sources
}

// restated matches an amount with another sign or in another currency, such as amount_total_signed.
var restated = regexp.MustCompile(`^(amount_\w+?)(?:_in_currency)?_(?:signed|cc)$`)

// Sources lists what a field draws on without Odoo saying so.
func Sources(model, field string) []Source {
	found := slices.Clone(For(model).sources[field])
	if amount := restated.FindStringSubmatch(field); amount != nil {
		found = append(found, Source{Path: amount[1]})
	}
	return found
}
