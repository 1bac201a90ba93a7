package records

import (
	"context"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// checkDomain returns a caller's domain as it may be sent to Odoo. In the result, every field is visible, every value
// has its field's type, and each name search has become conditions on fields.
func (m *Model) checkDomain(ctx context.Context, filter domain.Node) (domain.Node, error) {
	// Older versions push a negation into a dotted condition, which turns "no line is" into "some line is not".
	keepDots := !domain.Negates(filter)
	return domain.Rewrite(filter, func(leaf domain.Node) (domain.Node, error) {
		if sub, ok := leaf.(domain.Any); ok {
			return m.checkPath(ctx, sub.Path, keepDots, func(end step) (domain.Node, error) {
				return end.linked(ctx, func(target *Model) (domain.Node, error) {
					return target.checkDomain(ctx, sub.Where)
				})
			})
		}
		condition := leaf.(domain.Condition)
		return m.checkPath(ctx, condition.Path, keepDots, func(end step) (domain.Node, error) {
			return end.compare(ctx, condition)
		})
	})
}

// checkPath checks a dotted path. atEnd makes the condition on its last field, which checkPath then turns into one on
// this model.
func (m *Model) checkPath(
	ctx context.Context, dotted string, keepDots bool, atEnd func(step) (domain.Node, error),
) (domain.Node, error) {
	steps, err := m.path(ctx, dotted)
	if err != nil {
		return nil, err
	}
	for _, s := range steps {
		if err := s.checkFilterable(); err != nil {
			return nil, err
		}
	}
	node, err := atEnd(steps[len(steps)-1])
	for i := len(steps) - 2; i >= 0 && err == nil; i-- {
		inner, target := node, steps[i+1].model
		if single, ok := inner.(domain.Condition); ok && keepDots && target.allowsJoinTo(steps.last()) &&
			!target.mayMatchToken(single) {
			single.Path = steps[i].field.Name + "." + single.Path
			node = single
		} else {
			node, err = steps[i].linked(ctx, func(*Model) (domain.Node, error) { return inner, nil })
		}
	}
	return node, err
}

// linked is the condition that a linked record is in its model's scope, and meets a checked condition.
func (s step) linked(ctx context.Context, condition func(target *Model) (domain.Node, error)) (domain.Node, error) {
	target, err := s.model.linked(ctx, s.field)
	if err != nil {
		return nil, err
	}
	where, err := condition(target)
	if err == nil {
		where, err = target.outsideTokens(ctx, where)
	}
	if err != nil {
		return nil, err
	}
	if s.field.Name != ownerLists[target.Name()] || s.model.scope() != nil { // a record's own list is all in scope
		target.noteScope()
	}
	r := s.model.reader
	if err := r.budget.addLookups(1); err != nil {
		return nil, err
	}
	return r.conn.Linked(ctx, s.field.Name, s.field, target.search(where).Where, r.context)
}

func (s step) checkFilterable() error {
	switch field := s.field; {
	case field.Name == "display_name":
	case !field.Searchable: // Odoo 14 would drop the condition, and answer as if there were none
		advice := locale.New("records.hint_stored_field")
		if len(field.Depends) > 0 {
			advice = locale.New("records.hint_sources", strings.Join(paginate(field.Depends, 0, maxCandidates), ", "))
		}
		return fault.New(fault.Invalid, "records.not_searchable", field.Name, s.model.Name(), advice)
	case !field.Stored && !hasKnownSources(s.model.Name(), field) && !field.Type.IsLink() &&
		s.model.reader.caller.Grant.HidesOn(s.model.Name()):
		return fault.New(fault.Denied, "records.opaque_filter", fault.Safe(field.Name), fault.Safe(s.model.Name()))
	}
	return nil
}
