package catalog

import (
	"reflect"
	"slices"
	"testing"
)

func TestOneAppAddsDefaultFieldsAndAPreset(t *testing.T) {
	x := newIndex(append(slices.Clone(registered), App{
		Name: "example",
		Preset: &Preset{
			Key: "example", Models: list("example.thing example.dropped"),
			Work: Work{"example.dropped": {Allow: edits}},
		},
		Models: Models{"example.thing": {ListFields: list("name colour")}},
	}))

	model := x.model("example.thing")
	same(t, model.ListFields, list("name colour"))
	same(t, model.Progress, StageFields) // as every model has
	installed := func(model string) bool { return model == "example.thing" || model == "mail.activity" }
	same(t, x.installedPresets(installed), []Preset{
		{Key: "example", Models: list("example.thing mail.activity"), Work: activityWork},
	})
}

func TestAppsAddUp(t *testing.T) {
	x := newIndex([]App{
		{Name: "a", Models: Models{
			"b.order": {Progress: list("from_a"), FieldAliases: map[string][]string{"total": {"sum"}}},
		}},
		{Name: "b", Sequence: 10, Models: Models{
			anyModel:  {Progress: list("any")},
			"b.*":     {Progress: list("prefixed")},
			"b.order": {Progress: list("own"), FieldAliases: map[string][]string{"total": {"amount"}}, Order: "id"},
		}},
	})

	for model, want := range map[string]string{
		"b.order": "any prefixed own from_a", "b.unknown": "any prefixed", "bb.unknown": "any", "": "any",
	} {
		same(t, x.model(model).Progress, list(want))
	}
	same(t, x.model("b.order").FieldAliases["total"], list("amount sum"))
	same(t, x.model("b.order").Order, "id")
}

// A caller that appends to a list of the catalog must get a copy, or it would race with other callers.
func TestSharedListsHaveNoSpareRoom(t *testing.T) {
	for name, model := range load().models {
		for field, value := range reflect.ValueOf(*model).Fields() {
			if value.Kind() == reflect.Slice && value.Cap() > value.Len() {
				t.Errorf("%s of %s has spare room", field.Name, name)
			}
		}
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
