package records

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Results have the tokens in URLs redacted, but Odoo matches a pattern against the stored text, so repeated guesses
// could reveal a token. A pattern therefore counts only where it matches outside the tokens. Odoo can decide that for
// most records. The gateway reads the others, and decides itself.

const (
	// maxUncertain bounds the texts that are read for one condition, and uncertainBatch those in memory at once.
	maxUncertain   = 5000
	uncertainBatch = 250
)

var urlField = regexp.MustCompile(`(^|_)(url|link)$`)

func mayHoldURLs(field *odoo.Field) bool {
	return field != nil && (field.Stored || field.Related != "") &&
		(field.Type == odoo.HTML || field.Type == odoo.LongText ||
			field.Type == odoo.Char && urlField.MatchString(field.Name))
}

// mayMatchToken reports whether a checked condition is a pattern on one of the model's own fields that may hold URLs.
func (m *Model) mayMatchToken(condition domain.Condition) bool {
	pattern, _ := condition.Value.(string)
	return condition.Operator.IsPattern() && strings.Trim(pattern, "%") != "" &&
		mayHoldURLs(m.schema.Fields[condition.Path])
}

// outsideTokens rewrites a checked domain so that its patterns do not match the tokens in links.
func (m *Model) outsideTokens(ctx context.Context, where domain.Node) (domain.Node, error) {
	return domain.Rewrite(where, func(leaf domain.Node) (domain.Node, error) {
		condition, ok := leaf.(domain.Condition)
		if !ok || !m.mayMatchToken(condition) {
			return leaf, nil
		}
		var negated bool
		condition.Operator, negated = condition.Operator.Positive()
		certain := certainMatches(condition)
		if err := m.reader.budget.addValues(len(linktoken.Markers())); err != nil {
			return nil, err
		}
		confirmed, err := m.confirmMatches(ctx, condition, domain.And{
			m.withoutTokenPatterns(where), condition, domain.Not{Node: certain},
		})
		var matches domain.Node = domain.And{condition, domain.Or{certain, odoo.In("id", confirmed)}}
		if negated {
			matches = domain.Not{Node: matches}
		}
		return matches, err
	})
}

// withoutTokenPatterns is what a domain requires of every record, apart from the patterns that may match a token.
func (m *Model) withoutTokenPatterns(where domain.Node) domain.Node {
	rest := domain.And{}
	if all, ok := where.(domain.And); ok {
		for _, term := range all {
			rest = append(rest, m.withoutTokenPatterns(term))
		}
	} else if !slices.ContainsFunc(domain.Conditions(where), m.mayMatchToken) {
		return where
	}
	return rest
}

// certainMatches selects, among the records that match a pattern, those where that cannot be due to a token:
// the text has no link with one, or the match starts a word.
func certainMatches(condition domain.Condition) domain.Node {
	var unmarked domain.And
	for _, mark := range linktoken.Markers() {
		unmarked = append(
			unmarked,
			domain.Condition{Path: condition.Path, Operator: domain.NotILike, Value: likeEscaper.Replace(mark)},
		)
	}
	var certain domain.Or
	if pattern := condition.Value.(string); !isAnchored(condition.Operator) && linktoken.StopsBeforeTokens(pattern) {
		for _, before := range []string{" ", ">"} {
			certain = append(certain, domain.Condition{
				Path: condition.Path, Operator: condition.Operator, Value: before + pattern,
			})
		}
	}
	return append(certain, unmarked)
}

func isAnchored(operator domain.Operator) bool {
	return operator == domain.EqualLike || operator == domain.EqualILike
}

// confirmMatches reads the uncertain records, and returns those that meet the condition outside their tokens.
func (m *Model) confirmMatches(
	ctx context.Context,
	condition domain.Condition,
	uncertain domain.Node,
) (confirmed []int64, err error) {
	search := m.search(uncertain)
	search.Order, search.Context = "id", search.Context.WithArchived()
	pattern := condition.Value.(string)
	if !isAnchored(condition.Operator) {
		pattern = "%" + pattern + "%"
	}
	matches, err := linktoken.LikeOutsideTokens(pattern, strings.HasSuffix(string(condition.Operator), "ilike"))
	if err != nil {
		return nil, fault.New(fault.Invalid, "records.pattern_too_long", condition.Path)
	}
	ids, err := m.firstIDs(ctx, search, maxUncertain+1)
	if err != nil {
		return nil, err
	}
	if len(ids) > maxUncertain {
		return nil, fault.New(fault.Invalid, "records.pattern_may_match_token", maxUncertain, m.Name(), condition.Path)
	}
	for batch := range slices.Chunk(ids, uncertainBatch) {
		found, err := m.reader.conn.SearchRead(ctx, m.byIDs(batch), []string{condition.Path})
		if err != nil {
			return nil, err
		}
		for _, record := range found {
			if matches(record.Text(condition.Path)) {
				confirmed = append(confirmed, record.ID())
			}
		}
	}
	return confirmed, nil
}
