package changes

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// A write of plain text changes one language. But Odoo empties a field in all languages at once, and a write of HTML
// replaces the others too. This file keeps them, by sending the new paragraphs as translations, or else refuses.

// translates reports whether a request's value is meant for its language alone,
// even where all languages have one text so far.
func (p *plan) translates(any) bool {
	return p.request.Translate || p.context.Lang != p.caller.User.Lang
}

// keepTranslations returns writes that leave the other languages as they are.
func (p *plan) keepTranslations(
	ctx context.Context,
	model *records.UnfilteredModel,
	writes []odoo.Write,
	translates func(value any) bool,
) ([]odoo.Write, error) {
	var ids []int64
	var each []odoo.Write
	for _, write := range writes {
		for id := range slices.Chunk(write.IDs, 1) {
			ids, each = append(ids, id...), append(each, odoo.Write{IDs: id, Values: write.Values})
		}
	}
	for i, write := range each {
		for _, name := range slices.Sorted(maps.Keys(write.Values)) {
			field, value := model.Schema().Fields[name], write.Values[name]
			if field == nil || !field.Translated || field.Type != odoo.HTML && !isEmpty(value) {
				continue
			}
			texts, err := p.texts(ctx, model, ids, field)
			if err != nil {
				return nil, err
			}
			t := translation{p, model, write.IDs[0], field, texts[write.IDs[0]]}
			if !t.endangered(translates(value)) {
				continue
			}
			if each[i].Terms, err = t.terms(ctx, value, len(write.Values) == 1); err != nil {
				return nil, fault.Within(name, err)
			}
			writes = each
		}
	}
	return writes, nil
}

// checkLineTranslations refuses values for a line that would change it in other languages.
// Only a record's own call can keep those.
func (p *plan) checkLineTranslations(
	ctx context.Context,
	model *records.UnfilteredModel,
	id int64,
	values Values,
	translates func(any) bool,
) error {
	writes, err := p.keepTranslations(ctx, model, []odoo.Write{{IDs: []int64{id}, Values: values}}, translates)
	if err == nil && writes[0].Terms != nil {
		return fault.New(
			fault.Invalid, "changes.translation_in_line", writes[0].Terms.Field,
			id,
			model.Name(),
		)
	}
	return err
}

// texts reads a field of some records in every installed language.
func (p *plan) texts(
	ctx context.Context,
	model *records.UnfilteredModel,
	ids []int64,
	field *odoo.Field,
) (map[int64]map[string]string, error) {
	return once(p, fmt.Sprintln("texts", model.Name(), field.Name, ids), func() (map[int64]map[string]string, error) {
		languages, err := once(p, "languages", func() (map[string]string, error) {
			return p.conn.Languages(ctx)
		})
		if err != nil || len(languages) < 2 {
			return nil, err
		}
		texts := map[int64]map[string]string{}
		for _, id := range ids {
			texts[id] = map[string]string{}
		}
		in := p.context
		for in.Lang = range languages {
			found, err := p.conn.Read(ctx, model.Name(), ids, []string{field.Name}, in)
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

// translation is one field of one record, and its text in each language.
type translation struct {
	*plan
	model *records.UnfilteredModel
	id    int64
	field *odoo.Field
	texts map[string]string
}

// differing lists the languages whose text is not that of the context's language.
func (t translation) differing() []string {
	return slices.DeleteFunc(
		slices.Sorted(maps.Keys(t.texts)),
		func(lang string) bool { return t.texts[lang] == t.texts[t.context.Lang] },
	)
}

// endangered reports whether a write would replace a text that is to stay.
func (t translation) endangered(translating bool) bool {
	inOtherLanguage := t.context.Lang != odoo.SourceLang && t.texts[t.context.Lang] != ""
	if len(t.differing()) > 0 || inOtherLanguage && translating {
		return true
	}
	if inOtherLanguage {
		t.warn("“" + labelOf(t.field) + "” has one text for all languages, so this replaces it in all of them.")
	}
	return false
}

// terms pairs the paragraphs of a new value with those that the record has.
// alone says that no other field is written with it.
func (t translation) terms(ctx context.Context, value any, alone bool) (*odoo.Terms, error) {
	const replaces fault.Safe = "Odoo would replace this text in the other languages too."
	text, _ := value.(string)
	switch {
	case text == "":
		return nil, fault.New(
			fault.Invalid, "changes.translation_emptied",
		)
	case !t.conn.SetsTerms():
		return nil, fault.New(fault.Invalid, "changes.translation_unsupported", replaces)
	case !alone:
		return nil, fault.New(fault.Invalid, "changes.translation_not_alone", replaces)
	}
	sources, err := t.conn.SourceTerms(ctx, t.model.Name(), t.id, t.field.Name, t.context)
	if err != nil {
		return nil, err
	}
	changed, ok := pairParagraphs(t.texts[t.context.Lang], text, sources)
	if !ok {
		return nil, fault.New(fault.Invalid, "changes.translation_paragraphs", replaces, t.id)
	}
	terms := &odoo.Terms{Field: t.field.Name, ByLang: map[string]map[string]string{t.context.Lang: changed}}
	for lang := range t.texts {
		// it has no translation, and so follows
		if t.context.Lang == odoo.SourceLang && !slices.Contains(t.differing(), lang) {
			terms.ByLang[lang] = changed
		}
	}
	t.see(terms)
	return terms, nil
}

var (
	htmlTag = regexp.MustCompile(`<(/?)([a-zA-Z][a-zA-Z0-9]*)[^>]*>`)
	// inlineTags are those that Odoo counts as part of a paragraph's text.
	inlineTags = strings.Fields(
		"abbr b bdi bdo br cite code data del dfn em font i ins kbd mark q s samp small span strong sub sup time u " +
			"var wbr",
	)
)

// paragraphs splits HTML into the texts that Odoo translates one by one, and the tags between them.
func paragraphs(source string) (texts, tags []string) {
	start := 0
	add := func(end int) {
		if text := strings.TrimSpace(source[start:end]); text != "" {
			texts, tags = append(texts, text), append(tags, "")
		}
	}
	for _, at := range htmlTag.FindAllStringSubmatchIndex(source, -1) {
		if !slices.Contains(inlineTags, strings.ToLower(source[at[4]:at[5]])) {
			add(at[0])
			start, tags = at[1], append(tags, source[at[0]:at[1]])
		}
	}
	add(len(source))
	return texts, tags
}

// pairParagraphs maps the source of each paragraph that differs to its new text. It fails unless only the words have
// changed, or the new text is bare paragraphs, which then take the old markup.
func pairParagraphs(old, next string, sources map[string][]string) (changed map[string]string, ok bool) {
	oldTexts, oldTags := paragraphs(old)
	texts, tags := paragraphs(next)
	bare := !slices.ContainsFunc(tags, func(tag string) bool { return tag != "" && tag != "<p>" && tag != "</p>" })
	if len(texts) != len(oldTexts) || !bare && !slices.Equal(tags, oldTags) {
		return nil, false
	}
	changed, wanted := map[string]string{}, map[string]string{}
	for i, text := range texts {
		was := oldTexts[i]
		// Odoo has one translation for equal paragraphs
		if earlier, repeated := wanted[was]; repeated && earlier != text {
			return nil, false
		}
		if wanted[was] = text; text == was {
			continue
		}
		known := sources[strings.ReplaceAll(was, "&nbsp;", "\u00a0")] // as Odoo lists its terms
		if len(known) == 0 {
			return nil, false
		}
		for _, source := range known {
			changed[source] = text
		}
	}
	return changed, true
}
