package web

import (
	"fmt"
	"net/http"
	"net/url"
)

const flashCookie = "mcpd_flash"

// Redirect sends the browser on to a path of the gateway, whose page then shows flash once, if it is not empty.
// The message travels in a cookie, so it must hold no secret.
func Redirect(w http.ResponseWriter, path, flash string) {
	Protect(w.Header())
	if flash != "" {
		setFlash(w, flash)
	}
	w.Header().Set("Location", path)
	w.WriteHeader(http.StatusSeeOther)
}

func setFlash(w http.ResponseWriter, message string) {
	seconds := 60
	if message == "" {
		seconds = -1
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // holds no secret, and must also work over plain http
		Name: flashCookie, Value: url.QueryEscape(fmt.Sprintf("%.300s", message)), Path: "/mcp",
		MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

func flashOf(r *http.Request) string {
	cookie, err := r.Cookie(flashCookie)
	if err != nil {
		return ""
	}
	message, _ := url.QueryUnescape(cookie.Value) // a damaged message is no message
	return message
}
