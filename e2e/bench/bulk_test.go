package bench

import (
	"crypto/rand"
	"flag"
	"fmt"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

var bulkRecords = flag.Int("bulk.records", 20_000, "how many contacts BenchmarkBulkUpdate changes")

// BenchmarkBulkUpdate gives many contacts a job position, and undoes that. The floor is one write of them all.
// It leaves them in the test database, archived.
func BenchmarkBulkUpdate(b *testing.B) {
	o, tag := odootest.Open(b), rand.Text()
	odooSQL(b, o, fmt.Sprintf(`INSERT INTO res_partner (name, complete_name, ref, type, active, autopost_bills,
			group_rfq, group_on)
		SELECT 'Contact ' || i, 'Contact ' || i, '%s', 'contact', true, 'ask', 'default', 'default'
		FROM generate_series(1, %d) i`, tag, *bulkRecords))
	defer odooSQL(b, o, fmt.Sprintf(`UPDATE res_partner SET active = false WHERE ref = '%s'`, tag))
	r, where := startGateway(b, gt.Build(b)), []any{[]any{"ref", "=", tag}}
	app, browser := r.connect(b, o.Admin()), r.SignIn(b, o.Admin())
	timed := func(unit string, work func()) {
		start := time.Now()
		work()
		b.ReportMetric(time.Since(start).Seconds(), unit)
	}
	var change gt.Change
	press := func(button, status string) {
		browser.Get(b, gt.ApprovalsPath+"/"+change.ID).Submit(b, button, nil)
		for browser.Get(b, gt.ApprovalsPath+"/"+change.ID).Header.Get("Refresh") != "" {
			time.Sleep(time.Second) // as the page does
		}
		gt.Same(b, gt.Decode[gt.Change](b, app.Call(b, "get_proposal", gt.Args{"proposal_id": change.ID})).Status, status)
	}

	timed("s-propose", func() {
		change = gt.Decode[gt.Change](b, app.Call(b, "update_record",
			gt.Args{"model": "res.partner", "domain": where, "values": gt.Args{"function": "Buyer"}}))
	})
	timed("s-apply", func() { press("Approve", "applied") })
	gt.Same(b, len(o.Admin().Search(b, "res.partner", append(where, []any{"function", "=", "Buyer"}))), *bulkRecords)
	timed("s-undo", func() { press("Undo", "undone") })
	ids := o.Admin().Search(b, "res.partner", where)
	timed("s-bare", func() { o.Admin().Call(b, nil, "res.partner", "write", []any{ids, gt.Args{"function": "x"}}, nil) })
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(r.megabytes(b, "VmHWM"), "MB-peak")
}
