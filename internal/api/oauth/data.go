package oauth

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// kinds names some models' records as people do: those of the apps' main models, and all the others.
type kinds struct{ Main, Others []string }

// describeData names the records that an app of the person's could read, and those that it could change.
func describeData(ctx context.Context, person *identity.Caller) (read, changed kinds, err error) {
	grant := person.Grant
	if len(grant.Models()) == 0 {
		return read, changed, nil
	}
	labels, err := records.ModelLabels(ctx, person, "en_US")
	if person.User.Portal { // to whom it describes none
		labels = map[string]string{}
		for _, model := range grant.Models() {
			labels[model] = strings.ReplaceAll(model, ".", " ")
		}
	}
	read = kindsOf(labels, func(model string) bool { return grant.Allows(model, policy.Read) })
	changed = kindsOf(labels, grant.MayChange)
	return read, changed, err
}

// kindsOf names those of the labelled models that are allowed.
func kindsOf(labels map[string]string, allowed func(model string) bool) (k kinds) {
	named := map[string]bool{}
	for _, noun := range catalog.Nouns() {
		if named[noun.Model] = true; labels[noun.Model] != "" && allowed(noun.Model) {
			k.Main = append(k.Main, noun.Plural)
		}
	}
	for model, label := range labels {
		if !named[model] && label != "" && allowed(model) {
			k.Others = append(k.Others, plural(label))
		}
	}
	slices.Sort(k.Others)
	if k.Main, k.Others = slices.Compact(k.Main), slices.Compact(k.Others); k.Main == nil {
		return kinds{Main: k.Others}
	}
	return k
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
