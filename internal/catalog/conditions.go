package catalog

import "odoo-mcpd/internal/odoo/domain"

func linksTo(path string, ids ...int64) domain.Node { return among(path, domain.In, ids...) }

func idsOfValues(records []Values) (ids []int64) {
	for _, record := range records {
		ids = append(ids, record.id())
	}
	return ids
}
