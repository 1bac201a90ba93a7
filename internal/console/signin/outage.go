package signin

import (
	"context"
	"net/http"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
)

// outagePatience is how long a page that can do without Odoo waits for it.
const outagePatience = 5 * time.Second

var errOdooSlow = fault.New(fault.Unanswered, "signin.odoo_timeout", outagePatience)

// DuringOutage lets handle answer someone who is signed in, when Odoo does not confirm them in time. It must only show
// or take away access: the visitor has no Odoo and no Grant, and may have lost their rights since their last page.
func DuringOutage(handle Handler) Option { return func(r *rules) { r.duringOutage = handle } }

func isOutage(err error) bool {
	return fault.Is(err, fault.Unavailable, fault.Unanswered, fault.OdooFailed)
}

type person struct {
	*identity.Caller
	administrator bool
}

// identify finds the person of a console session. During an outage it returns them unconfirmed, beside Odoo's error.
func (s *Service) identify(r *http.Request, v *Request, token string, page rules) (p person, err error) {
	config, from := v.Info.Config, v.Info.Address
	confirm := func(ctx context.Context) (p person, err error) {
		p.Caller, p.administrator, err = s.identity.Person(ctx, config, token, from)
		return p, err
	}
	if page.duringOutage == nil {
		p, err = confirm(r.Context())
	} else {
		p, err = parallel.Within(r.Context(), outagePatience, errOdooSlow, confirm)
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

// show answers a request that only reads. Odoo may confirm the visitor, and then fail the page's own calls.
func (page rules) show(w http.ResponseWriter, r *http.Request, v *Request, handle Handler) error {
	err := handle(w, r, v)
	if !isOutage(err) || page.duringOutage == nil {
		return err
	}
	v.Frame.Unconfirmed = true
	return page.duringOutage(w, r, v)
}
