package signin

import (
	"context"
	"net/http"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
)

// outageTimeout is how long a page that can do without Odoo waits for it.
const outageTimeout = 5 * time.Second

var errOdooSlow = fault.New(fault.Unanswered, "signin.odoo_timeout", outageTimeout)

// DuringOutage lets handle answer someone who is signed in, when Odoo does not confirm them in time. It must only show
// or take away access: the person has no Odoo and no Grant, and may have lost their rights since their last page.
func DuringOutage(handle Handler) Option { return func(r *pageOptions) { r.duringOutage = handle } }

func isOutage(err error) bool {
	return fault.Is(err, fault.Unavailable, fault.Unanswered, fault.OdooFailed)
}

type person struct {
	*identity.Caller
	administrator bool
}

// identify finds the person of a console session. During an outage it returns them unconfirmed, beside Odoo's error.
func (s *Service) identify(r *http.Request, req *Request, token string, page pageOptions) (p person, err error) {
	config, from := req.Info.Config, req.Info.Address
	confirm := func(ctx context.Context) (p person, err error) {
		p.Caller, p.administrator, err = s.identity.Person(ctx, config, token, from)
		return p, err
	}
	if page.duringOutage == nil {
		p, err = confirm(r.Context())
	} else {
		p, err = parallel.Within(r.Context(), outageTimeout, errOdooSlow, confirm)
	}
	if !isOutage(err) {
		return p, err
	}
	outage := err
	if p.Caller, p.administrator, err = s.identity.UnconfirmedPerson(r.Context(), config, token, from); err != nil {
		return p, err
	}
	return p, outage
}

// show answers a request that only reads. Odoo may confirm the person, and then fail the page's own calls.
func (page pageOptions) show(w http.ResponseWriter, r *http.Request, req *Request, handle Handler) error {
	err := handle(w, r, req)
	if !isOutage(err) || page.duringOutage == nil {
		return err
	}
	req.Frame.Unconfirmed = true
	return page.duringOutage(w, r, req)
}
