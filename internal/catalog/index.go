package catalog

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Models holds what one app knows, by the name of the model. It may add to the models of other apps.
// The key "hr.*" stands for every model whose name starts with "hr.", and anyModel for every model.
type Models map[string]Model

const anyModel = "*"

// For returns all that the apps know of a model. It is never nil: of a model that no app names, it holds what is
// true of every model. The result is shared, and must not be changed.
func For(model string) *Model {
	index := models()
	if known := index[model]; known != nil {
		return known
	}
	if family := index[familyKey(model)]; family != nil {
		return family
	}
	return index[anyModel]
}

func familyKey(model string) string {
	prefix, _, _ := strings.Cut(model, ".")
	return prefix + ".*"
}

// models is built on first use, so that commands which need no catalog do not pay for it.
var models = sync.OnceValue(func() map[string]*Model {
	index := map[string]*Model{}
	for _, app := range apps {
		for name := range app.Models {
			if index[name] == nil {
				index[name] = gather(name)
			}
		}
	}
	return index
})

// gather adds up what the apps say of every model, of a model's family, and of the model itself, in that order.
func gather(model string) *Model {
	sum := new(Model)
	for _, key := range slices.Compact([]string{anyModel, familyKey(model), model}) {
		for _, app := range apps {
			if part, ok := app.Models[key]; ok {
				sum.add(part)
			}
		}
		if model == anyModel {
			break
		}
	}
	return sum
}

// add joins lists and maps, and takes any other value that is set.
// It goes by reflection, so that a new field of Model cannot be forgotten here.
func (m *Model) add(part Model) {
	sum := reflect.ValueOf(m).Elem()
	for field, value := range reflect.ValueOf(part).Fields() {
		switch into := sum.FieldByIndex(field.Index); {
		case value.IsZero():
		case value.Kind() == reflect.Slice:
			into.Set(reflect.AppendSlice(into, value))
		case value.Kind() == reflect.Map:
			if into.IsNil() {
				into.Set(reflect.MakeMap(value.Type()))
			}
			for key, entry := range value.Seq2() {
				into.SetMapIndex(key, entry)
			}
		default:
			into.Set(value)
		}
	}
}

// list splits names that are written with spaces between them.
func list(names string) []string { return strings.Fields(names) }

func sortedModels(app app) []string { return slices.Sorted(maps.Keys(app.Models)) }
