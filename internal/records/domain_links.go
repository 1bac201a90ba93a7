package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// maxNameMatches bounds the records that one name in a domain may stand for.
const maxNameMatches = 1000

// byLink compares a link with ids, with names, or with both.
func (c comparison) byLink(ctx context.Context) (domain.Node, error) {
	if c.isPattern() {
		node, err := c.linked(ctx, func(target *Model) (domain.Node, error) {
			return comparison{step: step{model: target}, operator: c.operator, values: c.values}.byName(ctx)
		})
		return c.withNegation(node), err
	}
	ids, names, err := c.idsAndNames(ctx)
	switch {
	case err != nil:
		return nil, err
	case c.field.Type.IsMany() && !c.isEquality():
		return nil, fault.New(fault.Invalid, "records.operator_on_list", c.operator)
	case names == nil:
		return c.condition(ids), nil
	case !c.isEquality():
		return nil, errNameOperator()
	}
	target, err := c.target(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.model.reader.budget.addLookups(len(names)); err != nil {
		return nil, err
	}
	found, err := parallel.Map(ctx, maxParallel, names, func(name any) ([]int64, error) {
		return target.resolve(ctx, name.(string))
	})
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Concat(found...) {
		ids = append(ids, id)
	}
	c.operator = domain.In
	return c.condition(ids), nil
}

func errNameOperator() error {
	return fault.New(fault.Invalid, "records.operator_on_name")
}

// idsAndNames sorts the values into ids, among which false stands for none, and names.
func (c comparison) idsAndNames(ctx context.Context) (ids, names []any, err error) {
	ids = []any{}
	var numerals []any
	for _, value := range c.values {
		switch text, isText := value.(string); {
		case isBlank(value):
			ids = append(ids, false)
		case isText && isDigits(strings.TrimSpace(text)):
			numerals = append(numerals, strings.TrimSpace(text))
		case isText:
			names = append(names, text)
		default:
			id, err := parseInteger(value)
			if err != nil {
				return nil, nil, err
			}
			ids = append(ids, id)
		}
	}
	if numerals == nil {
		return ids, names, nil
	}
	asIDs, err := c.numeralsAsIDs(ctx, numerals)
	if asIDs == nil {
		names = append(names, numerals...)
	}
	return append(ids, asIDs...), names, err
}

// numeralsAsIDs reads "7" as the id 7. It returns nil if records have such names, as accounts have their codes.
func (c comparison) numeralsAsIDs(ctx context.Context, numerals []any) ([]any, error) {
	ids := make([]int64, len(numerals))
	for i, numeral := range numerals {
		id, ok := numeralID(numeral.(string))
		if !ok {
			return nil, nil
		}
		ids[i] = id
	}
	target, err := c.target(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.model.reader.budget.addLookups(1); err != nil {
		return nil, err
	}
	byID := odoo.In("id", ids)
	var withName, withID int
	named, err := comparison{step: step{model: target}, operator: domain.In, values: numerals}.byName(ctx)
	if err == nil {
		withName, err = c.model.reader.conn.Count(ctx, target.search(named))
	}
	if withName == 0 && (err == nil || fault.Is(err, fault.Invalid, fault.OdooDenied)) {
		return byID.Value.([]any), nil
	}
	if err == nil {
		withID, err = c.model.reader.conn.Count(ctx, target.search(byID))
	}
	if withID > 0 {
		return nil, fault.New(fault.Invalid, "records.id_or_name", numerals[0], target.Name(), c.field.Name)
	}
	return nil, err
}

// target is the model whose ids the field holds.
func (c comparison) target(ctx context.Context) (*Model, error) {
	if c.field.Name == "id" {
		return c.model, nil
	}
	return c.model.linked(ctx, c.field)
}

// hierarchy checks child_of and parent_of, which walk a parent field and take names as well as ids.
func (c comparison) hierarchy(ctx context.Context) (domain.Node, error) {
	target, err := c.target(ctx)
	if err != nil {
		return nil, err
	}
	hidden := func(field string) bool { return c.model.reader.hides(target.Name(), field) }
	if c.model.namesOnly || slices.ContainsFunc(catalog.ParentFields, hidden) {
		return nil, fault.New(fault.Denied, "records.hierarchy_hidden", fault.Safe(target.Name()), c.operator)
	}
	ids, names, err := c.idsAndNames(ctx)
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, isBlank)
	if names != nil {
		if err := c.model.reader.budget.addLookups(1); err != nil {
			return nil, err
		}
		// As in Odoo, a part of a name is enough here.
		named, err := comparison{step: step{model: target}, operator: domain.ILike, values: names}.byName(ctx)
		if err != nil {
			return nil, err
		}
		search := target.search(named)
		search.Limit, search.Order = maxNameMatches+1, "id"
		found, err := c.model.reader.conn.SearchIDs(ctx, search)
		if err != nil {
			return nil, err
		}
		if len(found) > maxNameMatches {
			return nil, fault.New(fault.Invalid, "records.too_many_named", maxNameMatches, target.Name())
		}
		ids = append(ids, odoo.In("id", found).Value.([]any)...)
	}
	if len(ids) == 0 {
		return domain.Or{}, nil
	}
	return domain.Condition{Path: c.field.Name, Operator: c.operator, Value: ids}, nil
}
