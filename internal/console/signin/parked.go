package signin

import (
	"net/http"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store/secrets"
)

// Logging in to Odoo destroys the session that the browser brings. So before Odoo's login page, a session that is
// logged in is parked, and the browser gets an anonymous one. The parked session comes back when its user signs in.
//
// It also comes back on a prompt Back, which proves nothing about who pressed it. The only other choice is to leave
// the browser logged out: Odoo has one cookie for its login page and for all else, and single sign-on returns to Odoo
// itself, so the gateway cannot serve that page with a cookie of its own.

const (
	// backWindow is how long Back is taken for the act of the person who has just left for Odoo's login page.
	backWindow = 2 * time.Minute
	// workingDay is how long a parked session is left alive where an open tab can bring it back unseen.
	// Ending it sooner could log its user out at work.
	workingDay = 12 * time.Hour
)

// parkedSession is the Odoo session that the browser was logged in on. Its zero value is none.
type parkedSession struct {
	ID     string    `json:"session_id"`
	UserID int64     `json:"user_id"`
	Since  time.Time `json:"left"`
	// AnonymousID is the session that the browser got in its place.
	AnonymousID string `json:"stand_in"`
	// Tab is in the address of the page that was left. Only that tab's history has it.
	Tab string `json:"tab"`
}

// is reports whether a session id is the parked session's.
func (p parkedSession) is(sessionID string) bool {
	return p.ID != "" && odoo.SameSession(p.ID, sessionID)
}

func (p parkedSession) isFromTab(tab string) bool { return p.ID != "" && secrets.Equal(p.Tab, tab) }

func (p parkedSession) open(device odoo.Device) *odoo.Session {
	return odoo.NewSession(p.UserID, p.ID, device, nil)
}

// park finds an anonymous session to take the place of the browser's current one.
func (s *Service) park(r *http.Request, current *odoo.Session) (parkedSession, error) {
	anonymousID, err := s.odoo.AnonymousSession(r.Context(), current.Device())
	return parkedSession{
		ID: current.ID(), UserID: current.UserID(), Since: time.Now(), AnonymousID: anonymousID, Tab: tabOf(r),
	}, err
}

// scheduleEnd has a parked session ended in Odoo once its user can no longer get it back.
func (s *Service) scheduleEnd(r *http.Request, req *Request, parked parkedSession) error {
	server, err := s.odoo.Server(r.Context())
	if err != nil || parked.ID == "" {
		return err
	}
	ttl := odooLoginCookie.ttl
	if server.Version.AlwaysSetsCookie() {
		ttl = workingDay
	}
	return s.identity.ParkSession(r.Context(), parked.open(deviceOf(r, req)), time.Now().Add(ttl))
}

// endParked ends a parked session at once.
func (s *Service) endParked(r *http.Request, req *Request, parked parkedSession) error {
	if parked.ID == "" {
		return nil
	}
	if err := s.odoo.Destroy(r.Context(), parked.open(deviceOf(r, req))); err != nil {
		return err
	}
	return s.identity.UnparkSession(r.Context(), parked.ID)
}

// unpark ends the sign-in on Odoo's login page, and leaves the browser with a session that was parked.
func (s *Service) unpark(w http.ResponseWriter, r *http.Request, sessionID string) error {
	if err := s.identity.UnparkSession(r.Context(), sessionID); err != nil {
		return err
	}
	s.setCookie(w, odooLoginCookie, "")
	s.updateOdooCookie(w, r, sessionID)
	return nil
}

// mayGoBack reports whether Back still returns the parked session: it is prompt, and nobody has got past the password
// on Odoo's form. A wrong password there leaves no trace that the gateway could read.
func (s *Service) mayGoBack(r *http.Request, req *Request, parked parkedSession) (bool, error) {
	id := valueOf(r, odooCookie.name)
	if time.Since(parked.Since) > backWindow || !odoo.SameSession(id, parked.AnonymousID) {
		return false, nil
	}
	awaits, err := s.odoo.AwaitsCode(r.Context(), id, deviceOf(r, req))
	return !awaits, err
}

// goBack answers the person who has gone Back from Odoo's login page.
func (s *Service) goBack(w http.ResponseWriter, r *http.Request, req *Request, parked parkedSession) error {
	allowed, err := s.mayGoBack(r, req, parked)
	if err != nil {
		return err
	}
	if !allowed {
		return s.render(w, r, req, passwordPage, form{}, fault.New(fault.Invalid, "signin.unfinished"))
	}
	if err := s.unpark(w, r, parked.ID); err != nil {
		return err
	}
	return s.askBeforeOdooLogin(w, r, req, false)
}

// explainBroughtBack answers a browser that has its parked session again, from a late answer to another tab.
// Odoo's login page cannot work then, since its form belongs to the anonymous session.
func (s *Service) explainBroughtBack(w http.ResponseWriter, r *http.Request, req *Request, sessionID string) error {
	if err := s.unpark(w, r, sessionID); err != nil {
		return err
	}
	return s.render(w, r, req, passwordPage, form{}, fault.New(fault.Invalid, "signin.session_brought_back"))
}
