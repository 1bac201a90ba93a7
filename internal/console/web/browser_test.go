package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/testkit/browsertest"
)

func TestFormInChromium(t *testing.T) {
	page := web.Page(fstest.MapFS{"form.html": {Data: []byte(`<form class="card" method="post">
		<label class="field"><span>Name</span><input name="name"></label>
		<label class="check"><input type="checkbox" name="agreed"><span>Agreed</span></label>
		<button class="primary">Save</button></form>`)}}, "form.html")
	mux := http.NewServeMux()
	web.MountAssets(mux)
	mux.HandleFunc("GET "+web.Root, func(w http.ResponseWriter, r *http.Request) {
		frame := web.NewFrame(r)
		frame.Name, frame.Login, frame.Administrator, frame.Approvals = "Administrator", "admin", true, 2
		if err := page.Render(w, http.StatusOK, frame, "A form", nil); err != nil {
			t.Error(err)
		}
	})
	mux.HandleFunc("POST "+web.Root, func(w http.ResponseWriter, r *http.Request) {
		web.Redirect(w, web.Root, "Saved "+r.FormValue("name")+", "+r.FormValue("agreed"))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	b := browsertest.Start(t)
	b.Open(server.URL + web.Root)
	b.Fill("name", "<Ș>")
	b.Check("agreed", "", true)
	b.Click("Save")
	// The capitals come from the stylesheet, so the policy lets it load.
	b.See("Saved <Ș>, on", "ADMINISTRATION")
	b.Narrow()
	if strings.Contains(b.Text(), "Approvals") {
		t.Error("a phone shows the navigation before it is asked for")
	}
	b.Unfold("Menu")
	b.See("Approvals", "Sign out")
	b.Screenshot("kit")
}
