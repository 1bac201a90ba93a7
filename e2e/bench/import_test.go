package bench

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/csv"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

var importRows = flag.Int("import.rows", 10_000, "how many contacts BenchmarkImport imports")

// contactsFile returns a header and so many new contacts, each with the tag in its email.
func contactsFile(tag string, count int) [][]string {
	places := [][2]string{{"Lyon", "France"}, {"Ghent", "Belgium"}, {"Porto", "Portugal"}, {"Austin", "United States"}}
	rows := [][]string{{"name", "email", "phone", "street", "zip", "city", "country_id"}}
	for i := range count {
		place := places[i%len(places)]
		rows = append(rows, []string{
			fmt.Sprintf("Contact %s %d", tag, i), fmt.Sprintf("c%d@%s.test", i, tag), fmt.Sprintf("+1 555 %07d", i),
			fmt.Sprint(i, " Main Street"), fmt.Sprintf("%05d", i), place[0], place[1],
		})
	}
	return rows
}

// BenchmarkImport times an import of contacts, from the call until all are saved, against Odoo's own load of the same
// rows. It does both once, and leaves the contacts in the test database.
func BenchmarkImport(b *testing.B) {
	// Odoo ends a request after two minutes, so its own import also sends a long file in parts of this size.
	const loadBatch = 2000
	r, tag := startGateway(b, gt.Build(b)), strings.ToLower(rand.Text()[:8])
	user := r.Odoo.NewUser(b, "base.group_partner_manager")
	app, browser := r.connect(b, user), r.SignIn(b, user)

	rows, started := contactsFile(tag+"a", *importRows), time.Now()
	for batch := range slices.Chunk(rows[1:], loadBatch) {
		var loaded struct{ IDs []int64 }
		user.Call(b, &loaded, "res.partner", "load", []any{rows[0], batch},
			gt.Args{"context": gt.Args{"import_file": true, "tracking_disable": true}})
		gt.Same(b, len(loaded.IDs), len(batch))
	}
	load := time.Since(started)

	var file strings.Builder
	gt.Must(b, csv.NewWriter(&file).WriteAll(contactsFile(tag+"b", *importRows)))
	args := gt.Args{"model": "res.partner", "attachment_id": user.Create(b, "ir.attachment", gt.Args{
		"name": "contacts.csv", "datas": base64.StdEncoding.EncodeToString([]byte(file.String())),
		"res_model": "res.partner", "res_id": user.Create(b, "res.partner", gt.Args{"name": tag}),
	})}
	started = time.Now()
	proposal := gt.Decode[gt.Change](b, app.Call(b, "import_records", args))
	propose := time.Since(started)
	browser.Get(b, proposal.ApproveURL).Submit(b, "Approve", nil)
	for proposal.Status == "pending" {
		wait := gt.Args{"proposal_id": proposal.ID, "wait_seconds": 20}
		proposal = gt.Decode[gt.Change](b, app.Call(b, "get_proposal", wait))
	}
	total := time.Since(started)
	gt.Same(b, len(user.Search(b, "res.partner", []any{[]any{"email", "like", tag + "b"}})), *importRows)

	started = time.Now()
	gt.Contains(b, app.Call(b, "import_records", args), fmt.Sprintf(`"unchanged":%d`, *importRows))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(started).Seconds(), "again-s")
	b.ReportMetric(propose.Seconds(), "propose-s")
	b.ReportMetric(total.Seconds(), "s")
	b.ReportMetric(load.Seconds(), "load-s")
	b.ReportMetric(total.Seconds()/load.Seconds(), "ratio")
	b.ReportMetric(r.megabytes(b, "VmHWM"), "MB-peak")
}
