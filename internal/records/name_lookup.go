package records

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// idsNamed returns the ids of up to limit records with that name, whatever its letter case.
// A user may be "me", or "uid" as in Odoo's own filters.
func (m *Model) idsNamed(ctx context.Context, name string, limit int) ([]int64, error) {
	where, err := m.nameCondition(ctx, domain.Equal, name)
	if err != nil {
		return nil, err
	}
	search := m.search(where)
	search.Limit, search.Order = limit, "id"
	ids, err := m.reader.conn.SearchIDs(ctx, search)
	if err != nil || len(ids) > 0 {
		return ids, err
	}
	if m.Name() == "res.users" && isCurrentUser(name) {
		return []int64{m.reader.caller.User.ID}, nil
	}
	return m.idsDisplayedAs(ctx, strings.TrimSpace(name), limit)
}

// numeralID reads a text as an id. One that is too long for that is a name, such as a barcode.
func numeralID(text string) (id int64, ok bool) {
	id, err := strconv.ParseInt(text, 10, 32)
	return id, err == nil
}

func isCurrentUser(name string) bool { return strings.EqualFold(name, "me") || name == "uid" }

// withNamesInline turns `many2one = name` into a condition on the linked record's name, unless it stands under an Or or
// a Not. A computed link is left alone, because its search method may understand only ids.
func (m *Model) withNamesInline(filter domain.Node) (_ domain.Node, changed bool) {
	switch node := filter.(type) {
	case domain.And:
		all := slices.Clone(node)
		for i, term := range all {
			if inline, ok := m.withNamesInline(term); ok {
				all[i], changed = inline, true
			}
		}
		return all, changed
	case domain.Condition:
		field := m.schema.Fields[node.Path]
		name, isText := node.Value.(string)
		if field != nil && field.Type == odoo.Many2one && field.Stored && node.Operator == domain.Equal &&
			isText && !isBlank(name) && !isDigits(strings.TrimSpace(name)) && !isCurrentUser(name) {
			node.Path += ".display_name"
			return node, true
		}
	}
	return filter, false
}

// displayedParts pick the name out of a display name, such as "California (US)", "Vendor / Desks", "400000 Sales" or
// "Acme, Ann".
var displayedParts = []*regexp.Regexp{
	regexp.MustCompile(`^(.+?) [(-]`), regexp.MustCompile(`^.*(?: /|,|:) (.+)$`), regexp.MustCompile(`^\S+ (.+)$`),
}

// idsDisplayedAs finds records by their display name, which Odoo may put together from several fields.
func (m *Model) idsDisplayedAs(ctx context.Context, name string, limit int) (ids []int64, err error) {
	var anyOf domain.Or
	for _, pattern := range displayedParts {
		if part := pattern.FindStringSubmatch(name); part != nil {
			where, err := m.nameCondition(ctx, domain.Equal, part[1])
			if err != nil {
				return nil, err
			}
			anyOf = append(anyOf, where)
		}
	}
	if anyOf == nil {
		return nil, nil
	}
	candidates, err := m.searchDisplayNames(ctx, anyOf, maxNameMatches)
	for _, record := range candidates {
		if len(ids) < limit && strings.EqualFold(record.Text("display_name"), name) {
			ids = append(ids, record.ID())
		}
	}
	return ids, err
}

func (m *Model) searchDisplayNames(ctx context.Context, where domain.Node, limit int) ([]odoo.Record, error) {
	search := m.search(where)
	search.Limit, search.Order = limit, "id"
	return m.reader.conn.SearchRead(ctx, search, []string{"display_name"})
}

// resolve returns the ids that a name in a domain stands for, those of archived records too. It refuses a name that
// matches nothing, because an empty result would suggest "no such orders" where the truth is "no such country".
func (m *Model) resolve(ctx context.Context, name string) ([]int64, error) {
	m = m.withArchived()
	ids, err := m.idsNamed(ctx, name, maxNameMatches+1)
	switch {
	case err != nil:
		return nil, err
	case len(ids) > maxNameMatches:
		return nil, fault.New(fault.Invalid, "records.too_many_named", maxNameMatches, m.Name())
	case len(ids) > 0 || m.reader.native:
		return ids, nil
	}
	longest := slices.MaxFunc(append(strings.Fields(name), ""), func(a, b string) int {
		return cmp.Compare(len(a), len(b))
	})
	where, err := m.nameCondition(ctx, domain.ILike, likeEscaper.Replace(longest))
	if err != nil {
		return nil, err
	}
	near, err := m.searchDisplayNames(ctx, where, 3)
	if err != nil {
		return nil, err
	}
	hints := []locale.Message{locale.New("records.hint_ilike")}
	for _, record := range near {
		hints = append(hints, locale.New("records.hint_id", record.Text("display_name"), record.ID()))
	}
	return nil, fault.New(fault.Invalid, "records.name_not_found", name, m.Name(), locale.Join(" ", hints...))
}
