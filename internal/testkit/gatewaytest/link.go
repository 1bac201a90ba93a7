package gatewaytest

import (
	"net/http"
	"testing"
)

// Link is where a file can be downloaded.
type Link struct {
	URL, Filename string
	Records       int
}

// Link calls a tool that answers with a download link.
func (a *App) Link(t testing.TB, tool string, args Args) Link {
	t.Helper()
	return Decode[Link](t, a.Call(t, tool, args))
}

// Open fetches the link with an app's token.
func (l Link) Open(t testing.TB, app *App) Response {
	t.Helper()
	return app.At(l.URL).Send(t, http.MethodGet, "")
}
