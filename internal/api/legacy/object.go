package legacy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/api/legacy/xmlrpc"
	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/tools"
)

// execution is one execute_kw, by a confirmed caller.
type execution struct {
	*tools.Call
	handler *handler
	args    *arguments
	context records.NativeContext
	// proposed is the proposal that the call made, if any.
	proposed *changes.Proposal
}

// method is one of the model methods that are served.
type method struct {
	// parameters are in Odoo's order.
	parameters string
	changes    bool
	run        func(context.Context, *execution) (any, error)
}

var methods = map[string]method{
	"search":               {"domain offset limit order count", false, reading(search)},
	"search_count":         {"domain limit", false, reading(searchCount)},
	"search_read":          {"domain fields offset limit order", false, reading(searchRead)},
	"read":                 {"ids fields", false, reading(read)},
	"fields_get":           {"allfields attributes", false, reading(fieldsGet)},
	"read_group":           {"domain fields groupby offset limit orderby lazy", false, reading(readGroup)},
	"formatted_read_group": {"domain groupby aggregates having offset limit order", false, reading(formattedReadGroup)},
	"create":               {"vals", true, create},
	"write":                {"ids vals", true, write},
	"unlink":               {"ids", true, unlink},
	"message_post": {
		"ids body message_type subtype_xmlid partner_ids attachment_ids body_is_html", true, messagePost,
	},
}

// errWrongUser marks a valid key that was sent with another user's id. The client sees it as a refused login.
var errWrongUser = errors.New("the key is another user's")

func (h *handler) object(ctx context.Context, info gateway.RequestInfo, call xmlrpc.Call) (any, error) {
	if call.Method != "execute_kw" {
		return nil, unknownMethod(call.Method, "execute_kw")
	}
	outer := bind([]string{"db", "uid", "key", "model", "method", "args", "kwargs"}, call.Params, nil)
	database, userID, key := outer.text("db"), outer.count("uid"), outer.text("key")
	model, name := outer.text("model"), outer.text("method")
	positional := optional[[]any](outer, "args", "legacy.not_list")
	named := optional[map[string]any](outer, "kwargs", "legacy.not_struct")
	inner := &arguments{values: named}
	in, badContext := contextOf(optional[map[string]any](inner, "context", "legacy.not_struct"))
	if err := cmp.Or(outer.err, inner.err, badContext); err != nil {
		return nil, err
	}
	delete(named, "context")

	authed, err := h.authenticateKey(ctx, info, database, key)
	if err != nil {
		return nil, err
	}
	served, known := methods[name]
	task := gateway.Task{Name: audit.Unknown, Event: audit.ModelAccess, ReadOnly: !served.changes}
	if known {
		task.Name = name
	}
	if served.changes {
		task.Event = audit.WriteOperation
	}
	e := &execution{handler: h, args: bind(strings.Fields(served.parameters), positional, named), context: in}
	result, err := gateway.Run(ctx, authed, task, func(ctx context.Context, call *tools.Call) (any, error) {
		e.Call, call.Model = call, model
		switch {
		case call.User.ID != userID:
			return nil, fault.New(fault.Denied, "legacy.wrong_user", userID).Because(errWrongUser)
		case !known:
			return nil, unknownMethod(name, strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
		}
		return served.run(ctx, e)
	})
	if errors.Is(err, errWrongUser) {
		return nil, fault.New(fault.Unauthenticated, "fault.verbatim", err)
	}
	if err == nil && e.proposed != nil {
		err = h.faultUnlessApplied(e.proposed)
	}
	return result, err
}
