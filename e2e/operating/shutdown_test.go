package operating

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/wait"
)

type change struct {
	Status     string `json:"status"`
	ProposalID string `json:"proposal_id"`
	ApproveURL string `json:"approve_url"`
}

func TestShutdownFinishesAnApprovalAndEndsAWait(t *testing.T) {
	t.Parallel()
	tap, metrics := gt.NewTap(t), freeAddress(t)
	i := install(t, contactsPolicy, "--odoo-upstream", tap.URL, "--metrics-listen", metrics)
	server, user := i.serve(t), i.Odoo.NewUser(t, "base.group_partner_manager")
	app, name := i.App(gt.NewKey(t, user)), "Shutdown "+rand.Text()
	propose := func(name string) change {
		return gt.Decode[change](t,
			app.Call(t, "create_record", gt.Args{"model": "res.partner", "values": gt.Args{"name": name}}))
	}
	approved, undecided := propose(name), propose(name+" too")
	page := i.SignIn(t, user).Get(t, approved.ApproveURL)

	writing, release := make(chan struct{}), make(chan struct{})
	letThrough := sync.OnceFunc(func() { close(release) })
	defer letThrough()
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); strings.HasSuffix(r.URL.Path, "/create") ||
			bytes.Contains(body, []byte(`"res.partner","create"`)) {
			close(writing)
			<-release
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	i.URL = tap.URL // the browser follows no redirect away from here, so none to a gateway that has gone
	approval, waited := make(chan int, 1), make(chan string, 1)
	go func() {
		defer close(approval)
		approval <- page.Submit(t, "Approve", nil).Status
	}()
	select {
	case <-writing:
	case status := <-approval:
		t.Fatalf("the approval ended with %d before it wrote", status)
	}
	go func() {
		defer close(waited)
		waited <- app.Call(t, "get_proposal", gt.Args{"proposal_id": undecided.ProposalID, "wait_seconds": 60})
	}()
	wait.Until(t, "both are under way", func() bool {
		return strings.Contains(get(t, "http://"+metrics+"/metrics").Body, "odoo_mcpd_http_requests_in_flight 2\n")
	})

	server.terminate(t)
	gt.Same(t, gt.Decode[change](t, <-waited).Status, "pending")
	// The histogram's buckets end at 30 s and at 60 s: the wait did not run its course.
	timed := func(bound string) string {
		_, rest, _ := strings.Cut(get(t, "http://"+metrics+"/metrics").Body,
			`duration_seconds_bucket{route="/mcp",le="`+bound+`"} `)
		count, _, _ := strings.Cut(rest, "\n")
		return count
	}
	wait.Until(t, "the wait is counted", func() bool { return timed("+Inf") == "3" })
	gt.Same(t, timed("30"), "3")
	wait.Until(t, "no new connection is taken", func() bool { return !listens(t, i.listen) })

	letThrough()
	gt.Same(t, <-approval, http.StatusSeeOther)
	gt.Must(t, server.Wait())
	gt.Same(t, len(user.Search(t, "res.partner", []any{[]any{"name", "like", name}})), 1)
	i.serve(t)
	gt.Same(t, gt.Decode[change](t, app.Call(t, "get_proposal", gt.Args{"proposal_id": approved.ProposalID})).Status,
		"applied")
}

func TestReadinessEndsBeforeServiceDoes(t *testing.T) {
	t.Parallel()
	i := install(t, contactsPolicy, "--shutdown-delay", "1h")
	server := i.serve(t)
	get(t, i.URL+"/mcp/ready").Expect(t, http.StatusOK, `"ready"`)
	server.terminate(t)
	wait.Until(t, "it says that it is stopping", func() bool { return strings.Contains(server.log(t), "stopping") })
	get(t, i.URL+"/mcp/ready").Expect(t, http.StatusServiceUnavailable, `"stopping"`)
	get(t, i.URL+"/.well-known/oauth-authorization-server").Expect(t, http.StatusOK, "issuer")

	server.terminate(t)
	if server.Wait() == nil {
		t.Error("a second signal must end the process at once, and so not cleanly")
	}
}
