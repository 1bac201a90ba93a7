package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// copies says what some fields draw on without declaring it, as those of a report draw on the documents.
type copies struct {
	// model holds the fields. If it is empty, any model may.
	model string
	// from is the model where the paths start, if that is another.
	from string
	// same are the fields whose source has their own name.
	same string
	// paths are the sources of the other fields.
	paths map[string]string
}

// Source is a path that a field draws on. It starts at Model, or else at the field's own model.
type Source struct{ Model, Path string }

var sources = indexSources()

func indexSources() map[Field][]Source {
	index := map[Field][]Source{}
	for _, app := range apps {
		for _, c := range app.copies {
			add := func(name, paths string) {
				for path := range strings.FieldsSeq(paths) {
					index[Field{c.model, name}] = append(index[Field{c.model, name}], Source{c.from, path})
				}
			}
			for name := range strings.FieldsSeq(c.same) {
				add(name, name)
			}
			for name, paths := range c.paths {
				add(name, paths)
			}
		}
	}
	return index
}

// restated matches an amount with another sign or in another currency, such as amount_total_signed.
var restated = regexp.MustCompile(`^(amount_\w+?)(?:_in_currency)?_(?:signed|cc)$`)

// Sources lists what a field draws on without Odoo saying so.
func Sources(model, field string) []Source {
	found := slices.Concat(sources[Field{"", field}], sources[Field{model, field}])
	if amount := restated.FindStringSubmatch(field); amount != nil {
		found = append(found, Source{Path: amount[1]})
	}
	return found
}

// Printed lists the paths that Odoo's standard PDF of a record shows. It is empty for a model that Odoo does not print.
func Printed(model string) (paths []string) {
	for _, app := range apps {
		paths = append(paths, strings.Fields(app.printed[model])...)
	}
	return paths
}
