package bench

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestAPlainReadIsOneLeanCallAndTheCheck(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, benchPolicy, tap.Upstream(t))
	app := g.Connect(t, g.Odoo.NewUser(t))
	var mu sync.Mutex
	var calls map[string]int
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // Odoo refuses half a body
		call := strings.TrimPrefix(r.URL.Path, "/web/dataset/call_kw/")
		if bytes.Contains(body, []byte(`"prefetch_fields":false`)) {
			call += " lean"
		}
		mu.Lock()
		if calls != nil && call != "res.users/read" { // the profile is renewed every ten seconds
			calls[call]++
		}
		mu.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		tap.Odoo.ServeHTTP(w, r)
	})
	count := func(into map[string]int) {
		mu.Lock()
		defer mu.Unlock()
		calls = into
	}
	grouping := "formatted_read_group lean"
	if g.Odoo.Major < 19 {
		grouping = "read_group lean"
	}
	for _, c := range []struct {
		tool, want string
		args       gt.Args
	}{
		{"search_records", "search_read lean", companies(10)},
		{"search_records", "search_read", gt.Args{"model": "res.partner", "fields": "name,contact_address"}},
		{"get_record", "search_read lean", gt.Args{"model": "res.partner", "record_id": 100, "fields": benchFields}},
		{"aggregate_records", grouping, gt.Args{"model": "res.partner", "groupby": "country_id"}},
	} {
		count(nil)
		app.Call(t, c.tool, c.args) // fetches the schemas
		made := map[string]int{}
		count(made)
		app.Call(t, c.tool, c.args)
		count(nil)
		gt.Same(t, made, map[string]int{"res.partner/" + c.want: 1, "res.users/has_group": 1})
	}
}
