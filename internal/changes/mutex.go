package changes

import (
	"context"
	"fmt"
	"slices"
	"sync"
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
	s.mutexes.lock(names)
	release, err := s.parts.Store.TakeTurn(ctx, names...) // among replicas
	if err != nil {
		s.mutexes.unlock(names)
		return nil, err
	}
	p.forget()
	return func() { release(); s.mutexes.unlock(names) }, nil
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

// namedMutexes is a mutex for every name. The zero value is ready to use.
type namedMutexes struct {
	mu   sync.Mutex
	held map[string]chan struct{}
}

// lock takes all of the names at once, so that two callers cannot each hold one that the other waits for.
func (m *namedMutexes) lock(names []string) {
	for released := m.tryLock(names); released != nil; released = m.tryLock(names) {
		<-released
	}
}

// tryLock returns nil if it has taken the names, or else a channel that closes when it is worth trying again.
func (m *namedMutexes) tryLock(names []string) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if at := slices.IndexFunc(names, func(name string) bool { return m.held[name] != nil }); at >= 0 {
		return m.held[names[at]]
	}
	if m.held == nil {
		m.held = map[string]chan struct{}{}
	}
	released := make(chan struct{})
	for _, name := range names {
		m.held[name] = released
	}
	return nil
}

func (m *namedMutexes) unlock(names []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.held[names[0]])
	for _, name := range names {
		delete(m.held, name)
	}
}
