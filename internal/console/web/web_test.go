package web

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

var testFiles = fstest.MapFS{
	"page.html": {
		Data: []byte(
			`{{define "lead"}}The lead{{end}}{{template "part" $.With .Data.Text}} ` +
				`{{$.When .Data.Time}} {{count 1200 "row"}}`,
		),
	},
	"parts.html":  {Data: []byte(`{{define "part"}}<p>{{.Data}}</p>{{template "csrf" $}}{{end}}`)},
	"broken.html": {Data: []byte(`before {{.Missing}}`)},
}

func render(t *testing.T, frame Frame) *httptest.ResponseRecorder {
	t.Helper()
	w := httptest.NewRecorder()
	data := map[string]any{"Text": "<b>bold</b>", "Time": time.Date(2026, 7, 14, 23, 30, 0, 0, time.UTC)}
	if err := Page(testFiles, "page.html", "parts.html").Render(w, http.StatusOK, frame, "A title", data); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestPageShowsTextAsText(t *testing.T) {
	body := render(t, Frame{Name: "<i>", CSRF: "token", Zone: time.FixedZone("", 3600)}).Body.String()
	for _, want := range []string{
		"<h1>A title</h1>", "The lead", "&lt;b&gt;bold", "&lt;i&gt;", "15 Jul 2026, 00:30", "1,200 rows",
		`name="` + CSRFField + `" value="token"`,
	} {
		if !strings.Contains(body, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestBrokenPageWritesNothing(t *testing.T) {
	w := httptest.NewRecorder()
	if err := Page(testFiles, "broken.html").Render(w, http.StatusOK, Frame{}, "", nil); err == nil ||
		w.Body.Len() > 0 {
		t.Errorf("got error %v and %d bytes", err, w.Body.Len())
	}
}

func TestOnlyALeavingFormMayLeave(t *testing.T) {
	for _, leaves := range []bool{false, true} {
		policy := render(t, Frame{FormRedirectsToApp: leaves}).Header().Get("Content-Security-Policy")
		if strings.Contains(policy, "form-action 'self'") == leaves ||
			!strings.Contains(policy, "frame-ancestors 'none'") {
			t.Errorf("FormRedirectsToApp %t: got %s", leaves, policy)
		}
	}
}

func TestFlashIsShownOnce(t *testing.T) {
	w := httptest.NewRecorder()
	Redirect(w, Root, `Saved "Vânzări"; 100%`)
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, Root, nil)
	r.AddCookie(w.Result().Cookies()[0])
	shown := render(t, NewFrame(r))
	if !strings.Contains(shown.Body.String(), "Saved &#34;Vânzări&#34;; 100%") ||
		shown.Result().Cookies()[0].MaxAge >= 0 {
		t.Errorf("got %v\n%s", shown.Header(), shown.Body)
	}
}

func TestNavigationMarksOneEntry(t *testing.T) {
	for path, want := range map[string]string{
		"": "Home", "/admin": "Overview", "/admin/log/7": "Log", "/approvals/x": "Approvals", "/other": "",
	} {
		var got string
		for _, menu := range (Frame{Administrator: true, Path: Root + path}).Navigation() {
			for _, e := range menu.Entries {
				if e.Current {
					got += e.Title
				}
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestFailHidesInternalErrors(t *testing.T) {
	w := httptest.NewRecorder()
	Fail(w, http.StatusInternalServerError, Frame{}, errors.New("the password is hunter2"))
	if body := w.Body.String(); strings.Contains(body, "hunter2") ||
		!strings.Contains(body, "<h1>Something went wrong") {
		t.Error(body)
	}
}
