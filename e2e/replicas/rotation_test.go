package replicas

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/storetest"
)

// Odoo 19 gives a session a new id after rotationInterval, and deletes the old one after deletionTimer.
const (
	rotationInterval = 3 * time.Hour
	deletionTimer    = 2 * time.Minute
	// stablePrefix is how much of an id stays the same.
	stablePrefix = 42
)

// ageSession lets time pass for one session, under all its ids, by moving back the times in Odoo's files.
func ageSession(t *testing.T, id string, by time.Duration) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(os.Getenv("ODOO_TEST_SESSIONS"), id[:2], id[:stablePrefix]+"*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("the session is not in the folder that ODOO_TEST_SESSIONS names (%v)", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		gt.Must(t, err)
		session := gt.Decode[map[string]any](t, string(text))
		for _, field := range []string{"create_time", "deletion_time"} {
			if seconds, ok := session[field].(float64); ok {
				session[field] = seconds - by.Seconds() - 1
			}
		}
		text, err = json.Marshal(session)
		gt.Must(t, err)
		gt.Must(t, os.WriteFile(file, text, 0o600))
	}
}

func TestOdooRotatesASessionUnderParallelCalls(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	p := startPair(t, storetest.Postgres(t), tap.Upstream(t))
	var sent atomic.Value
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("session_id"); err == nil {
			sent.Store(cookie.Value)
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	callEverywhere := func() (sessionID string) {
		t.Helper()
		together(8, func(replica int) {
			p.apps[replica].Call(t, "search_records", gt.Args{
				"model": "res.partner", "fields": []string{"name"}, "limit": 1,
			})
		})
		whoAmI(t, p.apps[1]).Expect(t, http.StatusOK, p.user.Login)
		return sent.Load().(string)
	}

	id := callEverywhere()
	if p.gateways[0].Odoo.Major < 19 {
		gt.Same(t, callEverywhere(), id)
		return
	}
	for range 12 {
		ageSession(t, id, rotationInterval)
		next := callEverywhere()
		if next == id {
			t.Fatal("Odoo did not rotate the session")
		}
		ageSession(t, id, deletionTimer)
		gt.Same(t, callEverywhere(), next)
		id = next
	}
	p.browserAt(t, 1).Get(t, "/mcp/console/apps").Expect(t, http.StatusOK, "Test app")
}
