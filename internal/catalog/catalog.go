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

	// progress is, by model, the fields besides StageFields that change when a record moves on.
	progress map[string]string
	// keepsLines is, by model, the states in which a document takes lines but does not give them up.
	keepsLines map[string]string
	// lines is, by model, the lists that hold what people enter under a record, where Lines cannot go by names.
	lines map[string]string
	// undeletable are the models whose new records Odoo does not delete.
	undeletable string
	// irreversible is, by field, why a write to it cannot be undone.
	// A field without a name stands for all of its model's.
	irreversible map[Field]string
	// maintained is, by model, groups of writable fields that Odoo keeps in step with others in its own code.
	maintained map[string][]string
	// dated is, by model, the read-only fields in which Odoo notes when something happened.
	dated        map[string]string
	syncs        map[string][]Sync
	cascades     map[string][]Cascade
	privateLinks []PrivateLink
}

var apps = []app{base, mail, product, sale, crm, purchase, account, stock, project, calendar}

// Field names a field of a model.
type Field struct{ Model, Name string }
