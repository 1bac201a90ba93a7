package web

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"time"

	"golang.org/x/text/language"
)

// Root is the path of the console.
const Root = "/mcp/console"

// The names under which a form sends Frame.CSRF and Frame.FormID.
const (
	CSRFField   = "csrf"
	FormIDField = "form_id"
)

// Frame is what surrounds a page. Its zero value is for someone who is not signed in.
type Frame struct {
	// Name and Login are those of the person who is signed in.
	Name, Login           string
	Administrator, Portal bool
	CSRF                  string
	// Unconfirmed is true while Odoo does not answer, so that the person can only take access away.
	Unconfirmed bool
	// FormID differs each time that a page is shown, which tells a form that is sent twice from a second one like it.
	FormID string
	// Approvals is how many changes wait for this person.
	Approvals int
	// Zone is the person's time zone; nil is UTC.
	Zone *time.Location
	// Language decides how numbers are written.
	Language language.Tag
	// Path is the current path, which marks its entry in the navigation.
	Path string
	// Flash is the message of the [Redirect] that led here.
	Flash string
	// FormRedirectsToApp is true if the page's form ends up at an app. The page then has no form-action, since Chrome
	// applies that to every redirect, and apps' callbacks redirect on to hosts of their own.
	FormRedirectsToApp bool
}

// NewFrame starts a frame with what the request itself says, Path and Flash, and a new FormID.
func NewFrame(r *http.Request) Frame {
	return Frame{Path: r.URL.Path, Flash: flashOf(r), FormID: rand.Text()}
}

// Location is the person's time zone.
func (f Frame) Location() *time.Location { return cmp.Or(f.Zone, time.UTC) }

// When formats a time to the minute, and the zero time as a dash.
func (f Frame) When(t time.Time) string { return f.format(t, "2 Jan 2006, 15:04") }

// Instant formats a time to the second.
func (f Frame) Instant(t time.Time) string { return f.format(t, "2 Jan 2006, 15:04:05") }

// Day formats the day of a time.
func (f Frame) Day(t time.Time) string { return f.format(t, "2 Jan 2006") }

func (f Frame) format(t time.Time, layout string) string {
	if t.IsZero() {
		return "—"
	}
	return t.In(f.Location()).Format(layout)
}

// View is the dot of a page's template.
type View struct {
	Frame
	Title string
	Data  any
}

// With is the same view of other data.
func (v View) With(data any) View {
	v.Data = data
	return v
}
