package signin

import (
	"context"
	"net/http"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store/secrets"
)

// On Odoo's own host, people take the console for a part of Odoo, and expect logging out of Odoo to close it.
// So a console session lasts only while the browser is logged in to Odoo as the same person, or has been
// logged in as nobody ever since the sign-in. Odoo changes the session's id at each login and logout.

// sessionCheckTimeout keeps the console within reach while Odoo hangs.
const sessionCheckTimeout = 5 * time.Second

// binding is the browser's Odoo session, as a console session last saw it.
type binding struct {
	// Console and Odoo are digests of the two sessions.
	Console  string `json:"console"`
	Odoo     string `json:"odoo"`
	LoggedIn bool   `json:"logged_in"`
}

func bindingTo(sessionID string, loggedIn bool) binding {
	return binding{Odoo: secrets.Digest(odoo.SessionPrefix(sessionID)), LoggedIn: loggedIn}
}

func (s *Service) bind(w http.ResponseWriter, token string, bound binding) error {
	bound.Console = secrets.Digest(token)
	return setEncrypted(s, w, bindingCookie, bound)
}

// checkBinding ends the console session if its person has logged out of Odoo here, or someone else has logged in.
func (s *Service) checkBinding(w http.ResponseWriter, r *http.Request, req *Request, token string) error {
	if !s.onOdooHost || token == "" {
		return nil
	}
	console, err := s.identity.ConsoleSession(r.Context(), token)
	if fault.Is(err, fault.Unauthenticated) {
		return nil // there is nothing to end
	} else if err != nil {
		return err
	}
	if valid, err := s.bindingValid(w, r, req, token, console.UserID); valid || err != nil {
		return err
	}
	return s.endSession(w, r, req, "This browser is not logged in to Odoo as this person any more.")
}

func (s *Service) bindingValid(
	w http.ResponseWriter, r *http.Request, req *Request, token string, userID int64,
) (bool, error) {
	id := valueOf(r, odooCookie.name)
	bound, ok := readEncrypted[binding](s, r, bindingCookie)
	if ok && bound.Console == secrets.Digest(token) && bound.Odoo == bindingTo(id, false).Odoo {
		return !bound.LoggedIn || !s.odooSessionEnded(w, r, req, id), nil
	}
	current, err := s.currentOdooSession(w, r, req)
	if current == nil || current.UserID() != userID {
		return false, err
	}
	return true, s.bind(w, token, bindingTo(id, true))
}

// odooSessionEnded reports whether Odoo says that the session has ended, as after a timeout or a logout elsewhere.
func (s *Service) odooSessionEnded(w http.ResponseWriter, r *http.Request, req *Request, id string) bool {
	ctx, cancel := context.WithTimeout(r.Context(), sessionCheckTimeout)
	defer cancel()
	current := odoo.NewSession(0, id, deviceOf(r, req), nil)
	err := s.odoo.CheckSession(ctx, current)
	s.updateOdooCookie(w, r, current.ID())
	return fault.Is(err, fault.Unauthenticated)
}
