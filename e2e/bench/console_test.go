package bench

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// BenchmarkConsoleMillionEntries opens whole pages, with their checks in Odoo, on 30 days of log. It has
// 200 users, 60 models, and two common apps that never use each other's tool, which is the worst case.
func BenchmarkConsoleMillionEntries(b *testing.B) {
	g := gt.Start(b, benchPolicy)
	db, err := sql.Open("sqlite", filepath.Join(g.Data, "odoo-mcpd.db"))
	gt.Must(b, err)
	_, err = db.ExecContext(b.Context(), `
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
		INSERT INTO log (time, event, user_id, login, app, address, tool, model, record_ids, duration_ns,
			outcome, detail)
		SELECT $1 + i * 2592, iif(i % 11 = 0, 'error', 'model_access'), 1 + i / 7 % 200, 'user' || (1 + i / 7 % 200),
			'app' || (i % 2), '192.0.2.1', 'tool' || (i % 2), 'model.' || (i / 13 % 60), '[1,2,3]', 12000000,
				'ok', '' FROM n`,
		time.Now().AddDate(0, 0, -30).UnixMilli())
	gt.Must(b, err)
	gt.Must(b, db.Close())
	admin := g.SignIn(b, g.Odoo.Admin())
	for _, page := range [][2]string{
		{"overview of 30 days", "?span=month"},
		{"no filter", "/log"},
		{"one old day", "/log?until=" + time.Now().AddDate(0, 0, -25).Format(time.DateOnly)},
		{"a common value", "/log?event=model_access"},
		{"an absent value", "/log?model=none"},
		{"all five filters", "/log?login=user7&app=app1&tool=tool1&model=model.3&event=error"},
		{"values that never meet", "/log?app=app0&tool=tool1&event=model_access"},
	} {
		b.Run(page[0], func(b *testing.B) {
			for b.Loop() {
				admin.Get(b, gt.AdminPath+page[1]).Response.Expect(b, http.StatusOK)
			}
		})
	}
}
