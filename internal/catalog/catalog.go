// Package catalog holds what the gateway knows of Odoo's apps and Odoo does not tell, with one file for each app.
// It does no I/O. An entry may name models and fields that only some versions have.
package catalog

// app is what is known of one app. Lists of fields and paths are written with spaces between them.
type app struct {
	copies []copies
	// figures are the app's part of each figure: by model, the fields that hold it.
	figures    map[*Figure]map[string]string
	exclusions []Exclusion
	lookalikes []Lookalike
	// costed is, by model, the fields that rest on a cost.
	costed map[string][]Costed
	// printed is, by model, the paths that Odoo's standard PDF of a record shows.
	printed map[string]string

	Models Models
}

var apps = []app{base, mail, product, sale, purchase, account, crm, stock, project, calendar, hr, mailing, website}

// Field names a field of a model.
type Field struct{ Model, Name string }
