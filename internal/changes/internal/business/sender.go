package business

import (
	"context"
	"sync/atomic"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

// Sender implements catalog.Sender.
type Sender struct {
	Env
	acted, inDoubt atomic.Bool
}

// NewSender returns the Sender of an approved action. Its reads see what has been sent.
func NewSender(env *orm.Env) *Sender { return &Sender{Env: Env{env: env, in: env.Context}} }

// Send implements catalog.Sender.
func (s *Sender) Send(ctx context.Context, call catalog.Call) (any, error) {
	answer, err := s.call(ctx, call)
	if err == nil {
		s.acted.Store(true)
	} else if odoo.MayHaveActed(err) {
		s.inDoubt.Store(true)
	}
	return answer, err
}

// Acted reports whether Odoo has made some change.
func (s *Sender) Acted() bool { return s.acted.Load() }

// InDoubt reports whether the answer to some change was lost.
func (s *Sender) InDoubt() bool { return s.inDoubt.Load() }
