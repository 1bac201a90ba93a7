package consent

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// modelNames is the plural names of some models: the main ones of Odoo's apps, and all the others.
type modelNames struct{ Main, Others []string }

// describeModels names the records that an app of the person's could read, and those that it could change.
func describeModels(ctx context.Context, person *identity.Caller) (read, changed modelNames, err error) {
	grant := person.Grant
	if len(grant.Models()) == 0 {
		return read, changed, nil
	}
	labels, err := records.ModelLabels(ctx, person, "en_US")
	if person.User.Portal { // Odoo gives portal users no labels
		labels = map[string]string{}
		for _, model := range grant.Models() {
			labels[model] = strings.ReplaceAll(model, ".", " ")
		}
	}
	read = namesOf(labels, func(model string) bool { return grant.Allows(model, policy.Read) })
	changed = namesOf(labels, grant.MayChange)
	return read, changed, err
}

// namesOf names those of the labelled models that are allowed.
func namesOf(labels map[string]string, allowed func(model string) bool) (names modelNames) {
	named := map[string]bool{}
	for _, noun := range catalog.Nouns() {
		if named[noun.Model] = true; labels[noun.Model] != "" && allowed(noun.Model) {
			names.Main = append(names.Main, noun.Plural)
		}
	}
	for model, label := range labels {
		if !named[model] && label != "" && allowed(model) {
			names.Others = append(names.Others, plural(label))
		}
	}
	slices.Sort(names.Others)
	if names.Main, names.Others = slices.Compact(names.Main), slices.Compact(names.Others); names.Main == nil {
		return modelNames{Main: names.Others}
	}
	return names
}

// plural turns a model's English label, such as "Product Unit of Measure", into "Product units of measure".
func plural(label string) string {
	words := strings.Fields(label)
	for i, word := range words {
		if i == 0 && word[0] >= 'a' && word[0] <= 'z' {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		} else if i > 0 && word != strings.ToUpper(word) {
			words[i] = strings.ToLower(word)
		}
	}
	head, rest, _ := strings.Cut(strings.Join(words, " "), " of ")
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(head, ending) })
	}
	switch {
	case ends("ss", "x", "ch", "sh"):
		head += "es"
	case ends("s", ")", "."):
	case ends("y") && !ends("ay", "ey", "oy"):
		head = strings.TrimSuffix(head, "y") + "ies"
	default:
		head += "s"
	}
	if rest == "" {
		return head
	}
	return head + " of " + rest
}
