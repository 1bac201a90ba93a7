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
			len(preset.Models) == 0 || (preset.Jobs == "") != (preset.Work == nil) {
			t.Errorf("a preset needs a Key, a Name, a Summary, OdooGroups, Models, and Jobs with Work: %+v", preset)
		}
		clashes := func(other Preset) bool { return other.Key == preset.Key || other.Name == preset.Name }
		if slices.ContainsFunc(presets[:i], clashes) {
			t.Errorf("another preset has the key or the name of %s", preset.Name)
		}
	}
}

func TestPresetsDeleteOnlyLines(t *testing.T) {
	lines := list("product.pricelist.item product.supplierinfo")
	for _, model := range load().models {
		lines = append(lines, model.LineModel)
	}
	for _, preset := range load().presets {
		for model, permit := range preset.Work {
			if slices.Contains(permit.Allow, "delete") && !slices.Contains(lines, model) {
				t.Errorf("%s deletes records of %s", preset.Name, model)
			}
		}
	}
}

func TestEachBusinessActionAndDialogIsInAPreset(t *testing.T) {
	var all []Work
	for _, preset := range load().presets {
		all = append(all, preset.Work)
	}
	work := joinWork(all...)
	for method, models := range load().actionModels {
		for _, model := range models {
			if model != anyModel && !slices.Contains(work[model].Methods, method) {
				t.Errorf("no preset allows %s on %s", method, model)
			}
		}
	}
	for _, dialog := range Dialogs() {
		if !slices.Contains(work[dialog.Model].Methods, dialog.Method) {
			t.Errorf("no preset allows the dialog %s", dialog.Model)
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

func TestKeywordsAndJobsAreInJSON(t *testing.T) {
	var texts []string
	for _, model := range load().models {
		for _, filter := range slices.Concat(model.Keywords.Kinds, model.Keywords.States) {
			texts = append(texts, filter.Domain)
		}
	}
	for _, step := range slices.Concat(Jobs()...) {
		texts = append(texts, step.Domain, step.Values)
	}
	for _, text := range texts {
		if text != "" && !json.Valid([]byte(text)) {
			t.Errorf("%s is not JSON", text)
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
