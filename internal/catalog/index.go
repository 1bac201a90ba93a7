package catalog

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// index is what all the apps add up to. It never changes once made.
type index struct {
	models map[string]*Model
	// versions has, under each name that a model has had, all of them, the oldest first.
	versions map[string][]string
	// actionModels has, by the method of a business action, the models that it is for.
	actionModels map[string][]string
	figureFields map[*Figure][]Field

	secretFamilies, protectedFamilies, tokenRoutes []string

	presets    []Preset
	lookalikes []Lookalike
	dialogs    []Dialog
	nouns      []Noun
	recipes    []Recipe
	jobs       []Job
	reports    []Report
	sections   []Section
	skills     []Skill
}

// load builds the index on first use, so that start-up does not pay for it.
var load = sync.OnceValue(func() *index { return newIndex(registered) })

func newIndex(apps []App) *index {
	apps = slices.SortedFunc(slices.Values(apps), func(a, b App) int {
		return cmp.Or(a.Sequence.compare(b.Sequence), cmp.Compare(a.Name, b.Name))
	})
	x := &index{
		models:   map[string]*Model{anyModel: gather(apps, anyModel)},
		versions: map[string][]string{}, actionModels: map[string][]string{}, figureFields: map[*Figure][]Field{},
	}
	for _, app := range apps {
		x.secretFamilies = append(x.secretFamilies, app.SecretFamilies...)
		x.protectedFamilies = append(x.protectedFamilies, app.ProtectedFamilies...)
		x.tokenRoutes = append(x.tokenRoutes, app.TokenRoutes...)
		x.lookalikes = append(x.lookalikes, app.Lookalikes...)
		if app.Preset != nil {
			x.presets = append(x.presets, *app.Preset)
		}
		for _, name := range slices.Sorted(maps.Keys(app.Models)) {
			if x.models[name] == nil {
				x.models[name] = gather(apps, name)
			}
			x.add(name, app.Models[name].named(name))
		}
	}
	slices.SortStableFunc(x.presets, func(a, b Preset) int { return a.Sequence.compare(b.Sequence) })
	slices.SortStableFunc(x.nouns, func(a, b Noun) int { return a.Sequence.compare(b.Sequence) })
	slices.SortStableFunc(x.recipes, func(a, b Recipe) int { return a.Sequence.compare(b.Sequence) })
	slices.SortStableFunc(x.reports, func(a, b Report) int { return a.Sequence.compare(b.Sequence) })
	slices.SortStableFunc(x.sections, func(a, b Section) int { return a.Sequence.compare(b.Sequence) })
	slices.SortFunc(x.skills, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return x
}

// add enters what one app says of a model in the lists that span models.
func (x *index) add(name string, model Model) {
	x.dialogs = append(x.dialogs, model.Dialogs...)
	x.nouns = append(x.nouns, model.Nouns...)
	x.recipes = append(x.recipes, model.Recipes...)
	x.reports = append(x.reports, model.Reports...)
	x.sections = append(x.sections, model.Sections...)
	x.jobs = append(x.jobs, model.Jobs...)
	x.skills = append(x.skills, model.Skills...)
	for _, action := range model.Actions {
		x.actionModels[action.Method] = append(x.actionModels[action.Method], name)
	}
	if model.FormerNames != nil {
		all := append(slices.Clone(model.FormerNames), name)
		for _, version := range all {
			x.versions[version] = all
		}
	}
	for figure, fields := range model.Figures {
		for _, field := range fields {
			x.figureFields[figure] = append(x.figureFields[figure], Field{name, field})
		}
	}
}

func (x *index) model(name string) *Model {
	if known := x.models[name]; known != nil {
		return known
	}
	return cmp.Or(x.models[prefixKey(name)], x.models[anyModel])
}

func prefixKey(model string) string {
	prefix, _, _ := strings.Cut(model, ".")
	return prefix + ".*"
}

// gather adds up what the apps say of every model, of those with a model's prefix, and of the model itself.
func gather(apps []App, name string) *Model {
	keys := []string{anyModel}
	if name != anyModel {
		keys = slices.Compact(append(keys, prefixKey(name), name))
	}
	sum := new(Model)
	for _, key := range keys {
		for _, app := range apps {
			if part, ok := app.Models[key]; ok {
				merge(reflect.ValueOf(sum).Elem(), reflect.ValueOf(part.named(name)))
			}
		}
	}
	sum.sources, sum.figures = sourcesByField(sum.Copies), figuresByField(sum.Figures)
	return sum
}

// merge joins lists and maps, and takes any other value that is set.
// It goes by reflection, so that a new field of Model needs no code here.
func merge(into, part reflect.Value) {
	switch {
	case part.IsZero():
	case part.Kind() == reflect.Struct:
		for i := range part.NumField() {
			merge(into.Field(i), part.Field(i))
		}
	case part.Kind() == reflect.Slice:
		joined := reflect.AppendSlice(into, part)
		into.Set(joined.Slice3(0, joined.Len(), joined.Len())) // clipped, so that a caller's append makes a copy
	case part.Kind() == reflect.Map:
		if into.IsNil() {
			into.Set(reflect.MakeMap(part.Type()))
		}
		for key, value := range part.Seq2() {
			entry := reflect.New(value.Type()).Elem()
			if earlier := into.MapIndex(key); earlier.IsValid() {
				entry.Set(earlier)
			}
			merge(entry, value)
			into.SetMapIndex(key, entry)
		}
	default:
		into.Set(part)
	}
}

// named returns the model with its name filled in wherever an entry refers to it, so that no app has to repeat it.
func (m Model) named(name string) Model {
	m.Dialogs = withEach(m.Dialogs, func(d *Dialog) { d.Source = name })
	m.Nouns = withEach(m.Nouns, func(n *Noun) { n.Model = name })
	m.Recipes = withEach(m.Recipes, func(r *Recipe) { r.Model = name })
	m.Reports = withEach(m.Reports, func(r *Report) { r.Model = name })
	m.Sections = withEach(m.Sections, func(s *Section) { s.Model = name })
	m.Skills = withEach(m.Skills, func(s *Skill) { s.Model = name })
	return m
}

func withEach[T any](entries []T, set func(*T)) []T {
	entries = slices.Clone(entries)
	for i := range entries {
		set(&entries[i])
	}
	return entries
}

// MisplacedAction returns the models that a business action is for, if the catalog knows a model and it is not among
// them. Any other model may have a method of its own by that name.
func MisplacedAction(model, method string) (belongsOn []string) {
	x := load()
	if models := x.actionModels[method]; x.models[model] != nil && !slices.Contains(models, anyModel) &&
		!slices.Contains(models, model) {
		return models
	}
	return nil
}
