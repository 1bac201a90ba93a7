package admin

import (
	"reflect"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings"
)

var settingsPage = page("settings")

// setting is a declaration as a field of the form.
type setting struct {
	settings.Declaration
	// Value is what the field shows, and Was the stored value. Neither ever holds a secret.
	Value, Was string
	IsSet      bool
}

// Control names the kind of field.
func (s setting) Control() string {
	switch {
	case s.Secret:
		return "secret"
	case len(s.Choices) > 0:
		return "choice"
	}
	return map[reflect.Kind]string{
		reflect.Bool: "switch", reflect.Int: "number", reflect.Slice: "list", reflect.String: "text",
	}[s.Kind]
}

// Items is a list's values.
func (s setting) Items() []string { return strings.Fields(s.Value) }

// ChoiceLabel writes a choice as words.
func (setting) ChoiceLabel(choice string) string {
	words := strings.ReplaceAll(choice, "_", " ")
	return strings.ToUpper(words[:1]) + words[1:]
}

type section struct {
	Title    string
	Settings []setting
}

func showSettings(r *request) error { return r.settingsForm(nil) }

func (r *request) settingsForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	var sections []section
	for _, d := range settings.Declarations {
		if len(sections) == 0 || sections[len(sections)-1].Title != d.Section {
			sections = append(sections, section{Title: d.Section})
		}
		stored := d.Get(&r.config.Settings)
		s := setting{Declaration: d, IsSet: stored != ""}
		if !d.Secret {
			s.Value, s.Was = stored, stored
			if typed, was, edited := r.edited(d); edited && !isEditConflict(failure) {
				s.Value, s.Was = typed, was
			}
		}
		last := &sections[len(sections)-1]
		last.Settings = append(last.Settings, s)
	}
	return settingsPage.Render(r.w, p.status, r.frame, "Settings", struct {
		problem
		Sections []section
	}{p, sections})
}

// edited returns what was typed for a setting and what the form had shown, and whether the two differ.
func (r *request) edited(d settings.Declaration) (typed, was string, edited bool) {
	if !r.http.PostForm.Has("was." + d.Key) {
		return "", "", false
	}
	typed, was = r.value(d.Key), r.value("was."+d.Key)
	switch {
	case d.Secret:
		return typed, "", typed != "" || r.value("clear."+d.Key) != ""
	case d.Kind == reflect.Bool:
		typed = strconv.FormatBool(typed == "true")
	case d.Kind == reflect.Slice:
		typed = strings.Join(strings.Fields(typed), " ")
	}
	return typed, was, typed != was
}

// saveSettings sets only what this administrator changed, so it undoes nobody else's change to another setting.
func saveSettings(r *request) error {
	err := r.configure(func(config *settings.Config) error {
		var problems []error
		for _, d := range settings.Declarations {
			typed, was, edited := r.edited(d)
			if !edited {
				continue
			}
			if now := d.Get(&config.Settings); !d.Secret && now != was && now != typed {
				return editConflict(locale.New("admin.this_setting", d.Title))
			}
			problems = append(problems, d.Set(&config.Settings, typed))
		}
		return fault.Join(problems...)
	})
	if err != nil {
		return r.settingsForm(err)
	}
	return r.redirect("/settings", "Settings saved. They apply from the next request.")
}
