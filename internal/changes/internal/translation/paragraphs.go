package translation

import (
	"regexp"
	"slices"
	"strings"
)

var (
	htmlTag = regexp.MustCompile(`<(/?)([a-zA-Z][a-zA-Z0-9]*)[^>]*>`)
	// inlineTags are those that Odoo counts as part of a paragraph's text.
	inlineTags = strings.Fields(`abbr b bdi bdo br cite code data del dfn em font i ins kbd mark q s samp small span
		strong sub sup time u var wbr`)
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
