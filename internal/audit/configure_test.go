package audit

import (
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

func openLog(t *testing.T) (*Log, *store.Store) {
	t.Helper()
	db, err := store.OpenSQLite(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return New(db), db
}

func TestConfigureLogsWhatChangedWithoutSecrets(t *testing.T) {
	log, db := openLog(t)
	const app = `apps: [{name: Bot, client_id: bot, redirect_uris: [https://example.com/cb], secret: `
	for _, step := range []struct{ file, want string }{
		{`settings: {logging: false}`, "settings › logging: true → false"},
		{`access_groups: [{name: A}, {name: B, models: {res.partner: {allow: [read]}}}]`, ""},
		{
			`access_groups: [{name: B, models: {res.partner: {allow: [READ, write]}}}]`,
			"access_groups › A › name: A → (none)\naccess_groups › B › models › res.partner › allow: read → read write",
		},
		{app + `the-first-secret-of-all}]`, ""},
		{app + `the-second-secret-of-all}]`, "apps › Bot › secret_sha256: changed (a secret)"},
	} {
		err := log.Configure(t.Context(), settings.NewSource(db), Actor{UserID: 2, Login: "ana"},
			func(c *settings.Config) error { return c.Merge([]byte(step.file)) })
		if err != nil {
			t.Fatal(err)
		}
		entries, _ := db.RecentLog(t.Context(), 1)
		if got := entries[0]; got.Login != "ana" || step.want != "" && got.Detail != step.want ||
			strings.Contains(got.Detail, "secret-of-all") ||
			strings.Contains(got.Detail, secrets.Digest("the-first-secret-of-all")) {
			t.Errorf("%s: got %+v", step.file, got)
		}
	}
	for _, file := range []string{`settings: {logging: false}`, `settings: {logging: maybe}`} {
		_ = log.Configure(t.Context(), settings.NewSource(db), Actor{}, func(c *settings.Config) error {
			return c.Merge([]byte(file))
		})
	}
	if entries, _ := db.RecentLog(t.Context(), 10); len(entries) != 5 {
		t.Errorf("an edit that changed nothing was logged: %+v", entries[0])
	}
}

func TestExportGoesOnPastAPage(t *testing.T) {
	log, db := openLog(t)
	for range exportPage + 1 {
		entry := store.LogEntry{Time: time.UnixMilli(1e12), Event: "error", App: "=cmd()", RecordIDs: []int64{1, 2}}
		if err := db.AppendLog(t.Context(), entry); err != nil {
			t.Fatal(err)
		}
	}
	var file strings.Builder
	if err := log.Export(t.Context(), &file, store.LogQuery{}, time.FixedZone("", 3600)); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(file.String(),
		"2001-09-09T02:46:40+01:00,error,,0,,'=cmd(),,,,1 2,0,\n"); got != exportPage+1 {
		t.Errorf("got %d rows: %.300s", got, file.String())
	}
}
