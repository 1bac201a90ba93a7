package catalog

import "odoo-mcpd/internal/odoo/domain"

func linksTo(path string, ids ...int64) domain.Condition {
	all := make([]any, len(ids))
	for i, id := range ids {
		all[i] = id
	}
	return domain.Condition{Path: path, Operator: domain.In, Value: all}
}

func idsOfValues(records []Values) (ids []int64) {
	for _, record := range records {
		ids = append(ids, record.id())
	}
	return ids
}
