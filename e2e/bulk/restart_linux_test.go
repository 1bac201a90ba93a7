package bulk

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/wait"
)

// daemon is the real binary behind a tap, which counts the writes that reach Odoo.
type daemon struct {
	clerk
	program gt.Program
	process atomic.Pointer[gt.Process]
	tap     *gt.Tap
	writes  atomic.Int64
	killed  atomic.Bool
}

func (d *daemon) start(t *testing.T, g *gt.Gateway) {
	t.Helper()
	process := d.program.Serve(t, "--odoo", g.Odoo.URL, "--db", g.Odoo.DB, "--odoo-upstream", d.tap.URL,
		"--trusted-proxy", "127.0.0.1/32")
	d.process.Store(process)
	if g.URL = strings.TrimSuffix(process.Endpoint, "/mcp"); d.Clerk != nil {
		d.App = g.App(d.Token())
	}
}

// killAt kills the gateway when Odoo has answered a call of a method that comes with or after the nth write,
// and before the gateway has that answer.
func (d *daemon) killAt(method string, n int64) {
	d.killed.Store(false)
	d.tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/write") {
			d.writes.Add(1)
		}
		if !strings.HasSuffix(r.URL.Path, method) || d.writes.Load() < n || d.killed.Load() {
			d.tap.Odoo.ServeHTTP(w, r)
			return
		}
		d.tap.Odoo.ServeHTTP(httptest.NewRecorder(), r)
		d.process.Load().Kill()
		d.killed.Store(true)
	})
}

// post sends a form whose answer may never come.
func (d *daemon) post(t *testing.T, path string, form url.Values) {
	t.Helper()
	_ = d.PostApproval(t.Context(), gt.Change{ApproveURL: d.Gateway.URL + gt.ApprovalsPath + "/" + path}, form.Encode())
}

func TestAKillRepeatsNoChunk(t *testing.T) {
	t.Parallel()
	d, g := &daemon{program: gt.Build(t), tap: gt.NewTap(t)}, &gt.Gateway{Odoo: odootest.Open(t)}
	d.program.Run(t, true, config, "config", "apply", "-")
	d.start(t, g)
	d.clerk = newClerk(t, g)
	parent, ids := d.newTags(t, 200+many)
	change := d.Propose(t, "update_record", updateWhere(tags, "parent_id", parent, gt.Args{"color": gt.Args{"add": 2}}))

	// The next process goes on after a kill between two chunks, and is itself killed with the second on its way.
	d.killAt("/has_group", 1)
	d.post(t, change.ID, d.ApprovalForm(t, change))
	wait.Until(t, "it is killed between two chunks", d.killed.Load)
	d.killAt("/write", 2)
	d.start(t, g)
	wait.Until(t, "it is killed within a chunk", d.killed.Load)
	d.start(t, g)
	gt.Same(t, d.await(t, change, "unknown").Records,
		counts{Total: 200 + many, Updated: 200, InDoubt: 200, NotReached: many - 200, LastID: ids[199]})
	gt.Same(t, d.writes.Load(), int64(2))
	gt.Same(t, d.tally(t, tags, ids, "color"), map[string]int{"3": 400, "1": many - 200})
	gt.Same(t, strings.Count(d.list(t, change), ",in doubt,"), 200)

	// An undo takes back what is sure, also if it is killed.
	d.killAt("/write", 3)
	d.post(t, change.ID+"/undo", url.Values{"csrf": {d.Page(t, change).Field("csrf")}})
	wait.Until(t, "it is killed within the undo", d.killed.Load)
	d.start(t, g)
	gt.Same(t, d.await(t, change, "unknown").Records.Undone, 200)
	gt.Same(t, d.tally(t, tags, ids[:200], "color"), map[string]int{"1": 200})
	gt.Same(t, d.writes.Load(), int64(3))
}
