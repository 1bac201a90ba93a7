package catalog

import (
	"context"

	"odoo-mcpd/internal/odoo/domain"
)

// submitDialog opens a dialog with a context, fills in some values, and presses one of its buttons.
func submitDialog(ctx context.Context, s Sender, dialog, button string, values, opened Values) (any, error) {
	made, err := s.Ask(ctx, Call{Model: dialog, Method: "create", Args: []Arg{{"vals_list", []any{values}}}, Context: opened})
	if err != nil {
		return nil, err
	}
	return s.Send(ctx, Call{Model: dialog, Method: button, IDs: idsIn(made), Context: opened})
}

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
