package web

import "net/http"

const (
	// contentPolicy allows no script, and nothing from another host.
	contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'"
	ownFormsOnly  = "; form-action 'self'"
)

// Protect sets the headers of everything that the console answers with. [Template.Render] calls it.
func Protect(header http.Header) {
	header.Set("Content-Security-Policy", contentPolicy+ownFormsOnly)
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	// With no-referrer, browsers would also blank the Origin of the console's own forms.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}
