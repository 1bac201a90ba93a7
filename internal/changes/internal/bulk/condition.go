package bulk

import (
	"context"
	"strings"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// wording puts a domain that has passed its checks into words. What it cannot look up stays as it was written.
type wording struct{ env *orm.Env }

var operatorWords = map[domain.Operator]locale.Code{
	domain.Equal: "bulk.is", domain.NotEqual: "bulk.is_not", domain.In: "bulk.is", domain.NotIn: "bulk.is_not",
	domain.Less: "bulk.less", domain.LessOrEqual: "bulk.at_most",
	domain.Greater: "bulk.greater", domain.GreaterOrEqual: "bulk.at_least",
	domain.Like: "bulk.contains", domain.ILike: "bulk.contains",
	domain.NotLike: "bulk.lacks", domain.NotILike: "bulk.lacks",
	domain.EqualLike: "bulk.matches", domain.EqualILike: "bulk.matches",
	domain.ChildOf: "bulk.below", domain.ParentOf: "bulk.above",
}

// node is in brackets if it is nested and has several parts.
func (w wording) node(ctx context.Context, model *orm.Model, n domain.Node, nested bool) locale.Message {
	var parts []domain.Node
	var junction locale.Code
	switch n := n.(type) {
	case domain.Condition:
		return w.condition(ctx, model, n)
	case domain.Not:
		return locale.New("bulk.not", w.node(ctx, model, n.Node, false))
	case domain.Any:
		label, _, linked := w.path(ctx, model, n.Path)
		return locale.New("bulk.any", label, w.node(ctx, linked, n.Where, false))
	case domain.And:
		parts, junction = n, "bulk.and"
	case domain.Or:
		parts, junction = n, "bulk.or"
	}
	words := make([]locale.Message, len(parts))
	for i, part := range parts {
		words[i] = w.node(ctx, model, part, true)
	}
	if joined := joinWith(junction, words); !nested || len(parts) < 2 {
		return joined
	}
	return locale.New("bulk.bracketed", joinWith(junction, words))
}

func joinWith(junction locale.Code, words []locale.Message) locale.Message {
	var joined []locale.Message
	for i, word := range words {
		if i > 0 {
			joined = append(joined, locale.New(junction))
		}
		joined = append(joined, word)
	}
	return locale.Join(" ", joined...)
}

// path returns the labels along a dotted path, its last field, and the model that this links to. Both may be nil.
func (w wording) path(ctx context.Context, model *orm.Model, path string) (locale.Message, *odoo.Field, *orm.Model) {
	var labels []locale.Message
	var field *odoo.Field
	for name := range strings.SplitSeq(path, ".") {
		if field = nil; model != nil {
			field, _ = model.Field(ctx, name)
		}
		if field == nil {
			return locale.Text(path), nil, nil
		}
		if labels = append(labels, describe.Label(field)); field.Type.IsLink() {
			model, _ = model.Linked(ctx, field)
		} else {
			model = nil
		}
	}
	return locale.Join(" › ", labels...), field, model
}

func (w wording) condition(ctx context.Context, model *orm.Model, c domain.Condition) locale.Message {
	label, field, linked := w.path(ctx, model, c.Path)
	values, isList := c.Value.([]any)
	if !isList {
		values = []any{c.Value}
	}
	var words []locale.Message
	for _, value := range values[:min(len(values), change.MaxSamples)] {
		words = append(words, w.value(ctx, field, linked, value))
	}
	if more := len(values) - len(words); more > 0 {
		words = append(words, locale.New("bulk.others", more))
	}
	return locale.New(operatorWords[c.Operator], label, joinWith("bulk.or", words))
}

func (w wording) value(ctx context.Context, field *odoo.Field, linked *orm.Model, value any) locale.Message {
	if id, isID := value.(int64); isID && linked != nil {
		if found, _ := w.env.Read(ctx, linked, []int64{id}); len(found) == 1 {
			return locale.New("bulk.quoted", describe.Name(found[0]))
		}
	}
	switch text, isText := value.(string); {
	case field != nil && (field.Type == odoo.Boolean && !isText || field.Type == odoo.Selection && isText):
		return locale.New("bulk.quoted", describe.Value(field, value, time.UTC))
	case value == nil || value == false:
		return locale.New("bulk.empty")
	case isText:
		return locale.New("bulk.quoted", text)
	}
	return locale.Text(orm.JSON(value))
}
