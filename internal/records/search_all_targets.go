package records

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/policy"
)

// This file chooses the models that a search across models looks at.

// target is a model in which to search for a query.
type target struct {
	Allowed
	query relevance.Sentence
	// named is true if the query asks for the model, as "unpaid invoices" does.
	named bool
	// secondary is true if its records only support others, as lines and stages do, and the query does not name it.
	secondary bool
	// loose is true if some of the query's words are enough.
	loose bool
}

// ReadableModels lists the models that both policy and Odoo let the caller read.
func (r *Reader) ReadableModels(ctx context.Context) ([]Allowed, error) {
	models, err := r.Models(ctx, "")
	return slices.DeleteFunc(models, func(m Allowed) bool { return !slices.Contains(m.Operations, policy.Read) }), err
}

// targets lists the readable models, the likeliest first, as far as their names tell.
func (r *Reader) targets(ctx context.Context, query string) ([]*target, error) {
	sentence, err := parseQuery(query)
	if err == nil {
		err = r.checkHiddenNames(ctx)
	}
	if err != nil {
		return nil, err
	}
	models, err := r.ReadableModels(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(models, func(m Allowed) bool { return m.Model == attachmentModel }) {
		models = append(models, Allowed{Model: attachmentModel, Label: locale.New("search.attachment").String()})
	}
	lineModels := map[string]bool{}
	for _, model := range models {
		lineModels[catalog.For(model.Model).LineModel] = true
	}
	targets := make([]*target, len(models))
	for i, model := range models {
		t := &target{Allowed: model, query: sentence}
		t.named = slices.ContainsFunc(t.names(), func(name catalog.Filter) bool {
			return slices.ContainsFunc(name.Phrases, func(phrase string) bool {
				return sentence.Index(relevance.Split(phrase)) >= 0
			})
		})
		t.secondary = !t.named && (lineModels[t.Model] || catalog.For(t.Model).Keywords.Secondary || t.isTechnical())
		targets[i] = t
	}
	slices.SortStableFunc(targets, func(a, b *target) int { return cmp.Compare(a.rank(), b.rank()) })
	return targets, nil
}

var nameSeparator = regexp.MustCompile(`/| and `)

// names are the phrases that ask for the model, or for one kind of its records.
func (t *target) names() []catalog.Filter {
	known := catalog.For(t.Model)
	phrases := slices.Concat([]string{t.Model, t.Label}, nameSeparator.Split(t.Label, -1), known.Aliases)
	for _, noun := range known.Nouns {
		phrases = append(phrases, nameSeparator.Split(noun.Plural, -1)...)
	}
	if t.Model == attachmentModel {
		phrases = append(phrases, "attachment", "file", "document")
	}
	return append(slices.Clip(known.Keywords.Kinds), catalog.Filter{Phrases: phrases})
}

// The ranks of models. A main model has that of its noun, which lies between the first two.
const (
	namedRank  = 0
	commonRank = 1000
	customRank = 2000
	otherRank  = 3000
)

// technicalModel matches Odoo's own machinery, and what only configures other records.
var technicalModel = regexp.MustCompile(`^(ir|base|bus|mail|web|digest|iap|resource|onboarding|utm|uom)\.|` +
	`^res\.(country|currency|lang|groups)|` +
	`\.(wizard|mixin|config|settings|type|stage|tags?|category|template|rule|reason|rel)$`)

func (t *target) isTechnical() bool {
	return t.rank() >= otherRank && technicalModel.MatchString(t.Model) || t.isAnalysis()
}

// isAnalysis reports whether the model is one of Odoo's views for totals, whose rows repeat those of documents.
func (t *target) isAnalysis() bool {
	return strings.HasSuffix(t.Model, ".report") || strings.HasPrefix(t.Model, "report.")
}

func (t *target) rank() int {
	known := catalog.For(t.Model)
	switch {
	case t.named:
		return namedRank
	case known.Nouns != nil:
		return int(known.Nouns[0].Sequence)
	case known.IsCommon():
		return commonRank
	case strings.HasPrefix(t.Model, "x_"):
		return customRank
	}
	return otherRank + strings.Count(t.Model, ".") // fleet.vehicle comes before fleet.vehicle.model.brand
}

// likeliest picks as many targets as one search takes. Among unknown models it prefers those with a chatter, which
// Odoo's apps give to the records that people work on.
func (r *Reader) likeliest(ctx context.Context, targets []*target) (picked, left []*target, err error) {
	if len(targets) <= maxSearchedModels {
		return targets, nil, nil
	}
	described := paginate(targets, 0, 3*maxSearchedModels)
	likely, err := parallel.Map(ctx, schemaLoaders, described, func(t *target) (bool, error) {
		if t.rank() < otherRank {
			return true, nil
		}
		schema, err := r.schema(ctx, t.Model)
		if fault.Is(err, fault.NotFound, fault.OdooDenied, fault.OdooFailed) {
			return false, nil
		}
		return err == nil && schema.Fields["message_ids"] != nil, err
	})
	if err != nil {
		return nil, nil, err
	}
	first, rest := partition(described, func(t *target) bool { return likely[slices.Index(described, t)] })
	all := slices.Concat(first, rest, targets[len(described):])
	return all[:maxSearchedModels], all[maxSearchedModels:], nil
}
