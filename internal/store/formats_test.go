package store

import (
	"cmp"
	"database/sql"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var newFixture = flag.String("fixture", "", "write a filled store and its rows to this new folder in testdata")

// formerTable selects a table's rows from where a migration has put them.
type formerTable struct{ name, query string }

// beforeSteps has, by today's table, what stood in its place until format 4. A row is selected only if the columns
// that it has gained say that it is a single change.
var beforeSteps = map[string]formerTable{
	"proposals": {"proposals", `SELECT id, user_id, login, connection_id, app, proposals.status, automatic,
			request, summary, outcome, asked, seal, open_seal, idempotency_key, created, expires, decided, lease
		FROM proposals JOIN steps ON proposal_id = id
		WHERE title = '' AND revision = 0 AND position = 0 AND name = '' AND fingerprint = seal
			AND steps.status = proposals.status`},
	"steps":      {"steps", `SELECT * FROM steps WHERE position > 0`},
	"step_files": {"proposal_files", `SELECT proposal_id, data FROM step_files WHERE position = 0 AND name = ''`},
}

// beforeChunks has the steps as they were in format 4.
var beforeChunks = map[string]formerTable{
	"steps": {"steps", `SELECT proposal_id, position, name, status, request, summary, fingerprint, outcome FROM steps
		WHERE progress = ''`},
}

// render writes all of a store's rows, with some tables as they once were.
func render(t *testing.T, s *Store, former map[string]formerTable) string {
	t.Helper()
	var text strings.Builder
	for _, name := range tables {
		table := cmp.Or(former[name], formerTable{name, `SELECT * FROM ` + name})
		for _, row := range rowsOf(t, s, table.query) {
			text.WriteString(table.name + " " + row + "\n")
		}
	}
	return text.String()
}

// TestStoresOfEarlierReleasesOpenWhole reads the stores in testdata, which are never rewritten.
// Each must still hold the rows.txt beside it.
func TestStoresOfEarlierReleasesOpenWhole(t *testing.T) {
	t.Parallel()
	if dir := filepath.Join("testdata", *newFixture); *newFixture != "" {
		s := open(t, Location{Data: dir})
		fill(t, s)
		must(t, errors.Join(os.WriteFile(filepath.Join(dir, "rows.txt"), []byte(render(t, s, nil)), 0o600), s.Close()))
	}
	former := map[string]map[string]formerTable{
		"format1": beforeSteps, "format2": beforeSteps, "format3": beforeSteps, "format4": beforeChunks,
	}
	for _, fixture := range got(os.ReadDir("testdata")).must(t) {
		lite, postgres := kinds["sqlite"](t), kinds["postgres"](t)
		must(t, os.CopyFS(lite.Data, os.DirFS(filepath.Join("testdata", fixture.Name()))))
		want := string(got(os.ReadFile(filepath.Join(lite.Data, "rows.txt"))).must(t))
		backup := got(os.ReadFile(sqlitePath(lite.Data))).must(t)
		upgraded := open(t, lite)
		must(t, restore(t, postgres, backup, RestoreOptions{Source: upgraded}))
		same(t, render(t, upgraded, former[fixture.Name()]), want)
		same(t, render(t, open(t, postgres), former[fixture.Name()]), want)
	}
}

// The fixtures are SQLite's, and have proposals of only one status.
func TestFormat4GivesEachProposalAStep(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		ctx, old, dialect := t.Context(), connectBare(t, at), "sqlite"
		if at.URL != "" {
			dialect = "postgres"
		}
		got(old.ExecContext(ctx, `CREATE TABLE store_formats (format BIGINT PRIMARY KEY);
			INSERT INTO store_formats VALUES (1), (2), (3)`)).must(t)
		for _, file := range got(filepath.Glob("migrations/" + dialect + "/000[123]_*.sql")).must(t) {
			got(old.ExecContext(ctx, string(got(os.ReadFile(file)).must(t)))).must(t)
		}
		stepStatus := map[string]string{"rejected": "pending", "expired": "pending"}
		statuses := strings.Fields("pending applying applied needs_input rejected expired stale failed unknown undone")
		for _, status := range statuses {
			got(old.ExecContext(ctx, `INSERT INTO proposals (id, user_id, login, connection_id, app, status, automatic,
					request, summary, outcome, asked, seal, created, expires)
				VALUES ($1, 7, '', '', '', $1, FALSE, 'request', 'summary', 'outcome', '', 'seal', 0,
					0)`, status)).must(t)
		}
		got(old.ExecContext(ctx, `INSERT INTO proposal_files VALUES ('pending', $1)`, []byte{0, 255})).must(t)
		must(t, old.Close())

		s := open(t, at)
		for _, status := range statuses {
			same(t, got(s.Proposal(ctx, 7, status)).must(t).Steps, []Step{{
				Status:  cmp.Or(stepStatus[status], status),
				Request: "request", Summary: "summary", Fingerprint: "seal", Outcome: "outcome",
			}})
		}
		got(s.StepFile(ctx, "pending", 0)).is(t, StepFile{Data: []byte{0, 255}})
	})
}

// connectBare opens a store's database without migrating it.
func connectBare(t *testing.T, at Location) *sql.DB {
	t.Helper()
	if at.URL != "" {
		return got(sql.Open("pgx", at.URL)).must(t)
	}
	return sqlitePool(sqlitePath(at.Data), 1, 0).db
}
