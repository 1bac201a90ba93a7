// Package translation keeps a write in one language from changing the others.
//
// A write of plain text changes one language. But Odoo empties a field in all languages at once, and a write of HTML
// replaces the others too. So the new paragraphs are sent as translations, or else the write is refused.
package translation

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Intended reports whether a request means its texts for its language alone, even where all languages have had one
// text so far.
func Intended(env *orm.Env, request change.Request) bool {
	return request.Translate || env.Context.Lang != env.Caller.User.Lang
}

// Guard examines the writes of one change.
type Guard struct {
	Env *orm.Env
	// Translates reports whether a value is meant for the context's language alone.
	Translates func(value any) bool
	// Warnings grows by one for each write that replaces a text which all languages share.
	Warnings []locale.Message
}

// Rewrite returns writes that leave the other languages as they are.
func (g *Guard) Rewrite(ctx context.Context, model *orm.Model, writes []odoo.Write) ([]odoo.Write, error) {
	var ids []int64
	var each []odoo.Write
	for _, write := range writes {
		for _, id := range write.IDs {
			ids, each = append(ids, id), append(each, odoo.Write{IDs: []int64{id}, Values: write.Values})
		}
	}
	for i, write := range each {
		for _, name := range slices.Sorted(maps.Keys(write.Values)) {
			field, value := model.Schema().Fields[name], write.Values[name]
			if field == nil || !field.Translated || field.Type != odoo.HTML && !orm.IsEmpty(value) {
				continue
			}
			texts, err := Texts(ctx, g.Env, model, ids, field)
			if err != nil {
				return nil, err
			}
			stored := storedText{model, ids[i], field, g.Env.Context.Lang, texts[ids[i]]}
			if !g.endangers(stored, value) {
				continue
			}
			if each[i].Terms, err = stored.terms(ctx, g.Env, value, len(write.Values) == 1); err != nil {
				return nil, fault.Within(name, err)
			}
			writes = each
		}
	}
	return writes, nil
}

// CheckLine refuses values for a line that would change it in other languages. Only a record's own write can keep
// those.
func (g *Guard) CheckLine(ctx context.Context, model *orm.Model, id int64, values odoo.Values) error {
	writes, err := g.Rewrite(ctx, model, []odoo.Write{{IDs: []int64{id}, Values: values}})
	if err == nil && writes[0].Terms != nil {
		return fault.New(fault.Invalid, "changes.translation_in_line", writes[0].Terms.Field, id, model.Name())
	}
	return err
}

// endangers reports whether writing a value would replace a text that is to stay.
func (g *Guard) endangers(stored storedText, value any) bool {
	inOtherLanguage := stored.lang != odoo.SourceLang && stored.byLang[stored.lang] != ""
	if len(stored.differing()) > 0 || inOtherLanguage && g.Translates(value) {
		return true
	}
	if inOtherLanguage {
		g.Warnings = append(g.Warnings, locale.New("warning.one_text", describe.Label(stored.field)))
	}
	return false
}

// Texts reads a field of some records in every installed language. It returns nil if only one is installed.
func Texts(
	ctx context.Context, env *orm.Env, model *orm.Model, ids []int64, field *odoo.Field,
) (map[int64]map[string]string, error) {
	key := fmt.Sprintln("texts", model.Name(), field.Name, ids)
	return orm.Memoize(env, key, func() (map[int64]map[string]string, error) {
		languages, err := orm.Memoize(env, "languages", func() (map[string]string, error) {
			return env.Conn.Languages(ctx)
		})
		if err != nil || len(languages) < 2 {
			return nil, err
		}
		texts := map[int64]map[string]string{}
		for _, id := range ids {
			texts[id] = map[string]string{}
		}
		in := env.Context
		for in.Lang = range languages {
			found, err := env.Conn.Read(ctx, model.Name(), orm.Existing(ids), []string{field.Name}, in)
			if err != nil {
				return nil, err
			}
			for _, record := range found {
				texts[record.ID()][in.Lang] = record.Text(field.Name)
			}
		}
		return texts, nil
	})
}

// storedText is one field of one record, and its text in each language. lang is the one that is to be written.
type storedText struct {
	model  *orm.Model
	id     int64
	field  *odoo.Field
	lang   string
	byLang map[string]string
}

// differing lists the languages whose text is not that of the language that is to be written.
func (t storedText) differing() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.byLang)), func(lang string) bool {
		return t.byLang[lang] == t.byLang[t.lang]
	})
}

// terms pairs the paragraphs of a new value with those that the record has.
// alone says that no other field is written with it.
func (t storedText) terms(ctx context.Context, env *orm.Env, value any, alone bool) (*odoo.Terms, error) {
	text, _ := value.(string)
	switch {
	case text == "":
		return nil, fault.New(fault.Invalid, "changes.translation_emptied")
	case !env.Conn.SetsTerms():
		return nil, fault.New(fault.Invalid, "changes.translation_unsupported")
	case !alone:
		return nil, fault.New(fault.Invalid, "changes.translation_not_alone")
	}
	sources, err := env.Conn.SourceTerms(ctx, t.model.Name(), t.id, t.field.Name, env.Context)
	if err != nil {
		return nil, err
	}
	changed, ok := pairParagraphs(t.byLang[t.lang], text, sources)
	if !ok {
		return nil, fault.New(fault.Invalid, "changes.translation_paragraphs", t.id)
	}
	terms := &odoo.Terms{Field: t.field.Name, ByLang: map[string]map[string]string{t.lang: changed}}
	for lang := range t.byLang {
		if t.lang == odoo.SourceLang && !slices.Contains(t.differing(), lang) { // it has no translation, so it follows
			terms.ByLang[lang] = changed
		}
	}
	return terms, nil
}
