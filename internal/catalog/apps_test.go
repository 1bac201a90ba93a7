package catalog

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

// These tests catch the slips that are easy to make in an app's file, and that would otherwise do nothing.

func TestEachAppHasAFileOfItsName(t *testing.T) {
	files, err := filepath.Glob("app_*.go")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, app := range registered {
		want = append(want, "app_"+app.Name+".go")
	}
	slices.Sort(want)
	same(t, files, want)
}

func TestNoAppOverwritesAnother(t *testing.T) {
	setBy := map[Field]string{}
	for _, app := range registered {
		for name, model := range app.Models {
			for field, value := range reflect.ValueOf(model).Fields() {
				if value.Kind() != reflect.String || value.IsZero() {
					continue
				}
				key := Field{name, field.Name}
				if other := setBy[key]; other != "" {
					t.Errorf("both %s and %s set the %s of %s", other, app.Name, field.Name, name)
				}
				setBy[key] = app.Name
			}
		}
	}
}

func TestPresetsAreComplete(t *testing.T) {
	presets := load().presets
	for i, preset := range presets {
		if preset.Key == "" || preset.Name == "" || preset.Summary == "" || len(preset.OdooGroups) == 0 ||
			len(preset.Models) == 0 {
			t.Errorf("a preset needs a Key, a Name, a Summary, OdooGroups and Models: %+v", preset)
		}
		clashes := func(other Preset) bool { return other.Key == preset.Key || other.Name == preset.Name }
		if slices.ContainsFunc(presets[:i], clashes) {
			t.Errorf("another preset has the key or the name of %s", preset.Name)
		}
	}
}

func TestTwinsNameEachOther(t *testing.T) {
	for name, model := range load().models {
		if model.Twin != "" && For(model.Twin).Twin != name {
			t.Errorf("%s is not the twin of its twin, %s", name, model.Twin)
		}
	}
}

func TestAFieldHoldsOneFigure(t *testing.T) {
	for figure, fields := range load().figureFields {
		for _, field := range fields {
			if FigureOf(field.Model, field.Name) != figure {
				t.Errorf("%s of %s holds two figures", field.Name, field.Model)
			}
		}
	}
}

func TestRecipesHaveDomainsInJSON(t *testing.T) {
	for _, recipe := range Recipes() {
		if !json.Valid([]byte(recipe.Domain)) {
			t.Errorf("the domain of %q is not JSON", recipe.Gives)
		}
	}
}
