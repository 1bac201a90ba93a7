package records

import (
	"context"
	"strings"

	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/odoo"
)

// Menus lists the user's menus in Odoo, or those that match a question, best first.
// They hold no business data, and need no rule.
func (r *Reader) Menus(ctx context.Context, question string) ([]odoo.Menu, error) {
	menus, err := r.conn.Menus(ctx, r.context)
	query := relevance.Parse(question)
	if err != nil || len(query) == 0 {
		return menus, err
	}
	return relevance.Best(menus, func(menu odoo.Menu) relevance.Match {
		last := len(menu.Path) - 1
		return query.Match(
			relevance.Part{Text: menu.Path[last], Weight: 1},
			relevance.Part{Text: strings.Join(menu.Path[:last], " "), Weight: 0.5})
	}), nil
}

// URL is where a person opens a record in Odoo.
func (r *Reader) URL(record Ref) string { return r.conn.RecordURL(record.Model, record.ID) }

// HomeURL is where a person opens Odoo.
func (r *Reader) HomeURL() string { return r.conn.HomeURL() }
