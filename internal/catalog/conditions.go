package catalog

import "odoo-mcpd/internal/odoo/domain"

// This file has the conditions that the catalog's domains are made of.

func fieldIs(path string, value any) domain.Node {
	return domain.Condition{Path: path, Operator: domain.Equal, Value: value}
}

func differs(path string, value any) domain.Node {
	return domain.Condition{Path: path, Operator: domain.NotEqual, Value: value}
}

func unset(path string) domain.Node { return fieldIs(path, false) }

func fieldIn[T int64 | string](path string, values ...T) domain.Node {
	return listCondition(path, domain.In, values)
}

func fieldNotIn[T int64 | string](path string, values ...T) domain.Node {
	return listCondition(path, domain.NotIn, values)
}

func childOf(path string, ids ...int64) domain.Node { return listCondition(path, domain.ChildOf, ids) }

func listCondition[T int64 | string](path string, operator domain.Operator, values []T) domain.Node {
	all := make([]any, len(values))
	for i, value := range values {
		all[i] = value
	}
	return domain.Condition{Path: path, Operator: operator, Value: all}
}
