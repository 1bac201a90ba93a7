package changes

import (
	"context"
	"fmt"
)

// lock lets changes to existing records be checked and sent one at a time, for each user and for each record.
// Otherwise one is checked against what another is changing, and two payments of one invoice both pass.
func (s *Service) lock(ctx context.Context, p *plan) (unlock func(), err error) {
	if len(p.request.IDs) == 0 && p.request.Kind == Create || p.request.Kind == Message {
		return func() {}, nil
	}
	names, err := p.lockNames(ctx)
	if err != nil {
		return nil, err
	}
	if unlock, err = s.parts.Store.Lock(ctx, names...); err == nil {
		p.forget()
	}
	return unlock, err
}

// lockNames names the user and the request's records. A line goes by its document, through which it can be changed too.
func (p *plan) lockNames(ctx context.Context) ([]string, error) {
	model, ids := p.request.Model, p.request.IDs
	if _, isLine := documentOf(model); isLine {
		link, documents, err := p.documents(ctx, model, ids)
		if err != nil && !isRefusal(err) { // the checks say why
			return nil, err
		} else if link != nil {
			model, ids = string(link.Relation), documents
		}
	}
	names := []string{fmt.Sprint("changes of ", p.caller.User.ID)}
	for _, id := range ids {
		names = append(names, fmt.Sprintf("changes to %.80q %d", model, id))
	}
	return names, nil
}
