package changes

import (
	"context"
	"fmt"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
)

// lock lets changes to existing records be checked and sent one at a time, for each user and for each record.
// Otherwise one is checked against what another is changing, and two payments of one invoice both pass.
func (s *Service) lock(ctx context.Context, env *orm.Env, request change.Request) (unlock func(), err error) {
	if len(request.IDs) == 0 && request.Kind == change.Create || request.Kind == change.Message {
		return func() {}, nil
	}
	names, err := lockNames(ctx, env, request.Model, request.IDs)
	if err != nil {
		return nil, err
	}
	if unlock, err = s.store.Lock(ctx, names...); err == nil {
		env.Invalidate()
	}
	return unlock, err
}

// lockNames names the user and the records. A line goes by its document, through which it can be changed too.
func lockNames(ctx context.Context, env *orm.Env, model string, ids []int64) ([]string, error) {
	if document, isLine := orm.DocumentModel(model); isLine {
		var documents []int64
		lines, err := env.Reader.ModelForLookup(ctx, model)
		if err == nil {
			documents, err = env.Documents(ctx, lines, ids)
		}
		if orm.UnlessRefusal(err) != nil { // after a refusal, the checks say why
			return nil, err
		} else if documents != nil {
			model, ids = document, documents
		}
	}
	names := []string{fmt.Sprint("changes of ", env.Caller.User.ID)}
	for _, id := range ids {
		names = append(names, fmt.Sprintf("changes to %.80q %d", model, id))
	}
	return names, nil
}
