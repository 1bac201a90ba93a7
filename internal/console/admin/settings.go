package admin

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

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

// Spell writes a choice as words.
func (setting) Spell(choice string) string {
	words := strings.ReplaceAll(choice, "_", " ")
	return strings.ToUpper(words[:1]) + words[1:]
}

type section struct {
	Title    string
	Settings []setting
}

func showSettings(v *visit) error { return v.settingsForm(nil) }

func (v *visit) settingsForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	var sections []section
	for _, d := range settings.Declarations {
		if len(sections) == 0 || sections[len(sections)-1].Title != d.Section {
			sections = append(sections, section{Title: d.Section})
		}
		stored := d.Get(&v.config.Settings)
		s := setting{Declaration: d, IsSet: stored != ""}
		if !d.Secret {
			s.Value, s.Was = stored, stored
			if typed, was, edited := v.edited(d); edited && !errors.Is(failure, errOvertaken) {
				s.Value, s.Was = typed, was
			}
		}
		last := &sections[len(sections)-1]
		last.Settings = append(last.Settings, s)
	}
	return settingsPage.Render(v.w, p.status, v.frame, "Settings", struct {
		problem
		Sections []section
	}{p, sections})
}

// edited returns what was typed for a setting and what the form had shown, and whether the two differ.
func (v *visit) edited(d settings.Declaration) (typed, was string, edited bool) {
	if !v.r.PostForm.Has("was." + d.Key) {
		return "", "", false
	}
	typed, was = v.text(d.Key), v.text("was."+d.Key)
	switch {
	case d.Secret:
		return typed, "", typed != "" || v.text("clear."+d.Key) != ""
	case d.Kind == reflect.Bool:
		typed = strconv.FormatBool(typed == "true")
	case d.Kind == reflect.Slice:
		typed = strings.Join(strings.Fields(typed), " ")
	}
	return typed, was, typed != was
}

// saveSettings sets only what this administrator changed, so it undoes nobody else's change to another setting.
func saveSettings(v *visit) error {
	err := v.configure(func(config *settings.Config) error {
		var problems []error
		for _, d := range settings.Declarations {
			typed, was, edited := v.edited(d)
			if !edited {
				continue
			}
			if now := d.Get(&config.Settings); !d.Secret && now != was && now != typed {
				return overtaken("“" + d.Title + "”")
			}
			problems = append(problems, d.Set(&config.Settings, typed))
		}
		return errors.Join(problems...)
	})
	if err != nil {
		return v.settingsForm(err)
	}
	return v.done("/settings", "Settings saved. They apply from the next request.")
}
