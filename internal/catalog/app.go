package catalog

import (
	"cmp"
	"math"
	"strings"
)

// App is what is known of one of Odoo's apps. Only Name is required.
type App struct {
	// Name is that of the app's module in Odoo.
	Name string
	// Sequence orders what several apps add to one list.
	Sequence Sequence
	// Preset is the access group that the console offers where the app is installed.
	Preset *Preset
	// Models may add to the models of other apps, as stock adds quantities to products.
	Models Models
	// SecretFamilies can be neither read nor changed, and ProtectedFamilies only read, whatever the rules say.
	// A family is a model together with every model whose name continues it after a dot.
	SecretFamilies, ProtectedFamilies []string
	// TokenRoutes start the addresses of the app's pages that take a token in their path.
	TokenRoutes []string
	// Lookalikes are proposed to an administrator who hides a field.
	Lookalikes []Lookalike
}

// Models holds what one app knows, by the name of the model.
// The key "hr.*" stands for every model whose name starts with "hr.", and anyModel for every model.
type Models map[string]Model

const anyModel = "*"

// Sequence is a place in a list, as in Odoo: lower comes first. Whatever has none comes last, by its app's name.
type Sequence int

func (s Sequence) compare(other Sequence) int {
	return cmp.Compare(cmp.Or(s, math.MaxInt), cmp.Or(other, math.MaxInt))
}

var registered []App

// register adds an app to the catalog. It returns a value so that a declaration can call it.
//
//nolint:unparam // only a declaration needs the result
func register(app App) bool {
	registered = append(registered, app)
	return true
}

// SecretFamilies lists those of all apps.
func SecretFamilies() []string { return load().secretFamilies }

// ProtectedFamilies lists those of all apps.
func ProtectedFamilies() []string { return load().protectedFamilies }

// TokenRoutes lists those of all apps.
func TokenRoutes() []string { return load().tokenRoutes }

// list splits names that are written with white space between them.
func list(names string) []string { return strings.Fields(names) }

// phrases splits phrases that are written with commas between them.
func phrases(text string) []string { return strings.Split(text, ", ") }
