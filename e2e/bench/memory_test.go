package bench

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// odooSQL fills Odoo's database directly, where its API would take many minutes.
func odooSQL(b *testing.B, o *odootest.Odoo, script string) {
	b.Helper()
	address := gt.ParseURL(b, os.Getenv("ODOO_TEST_POSTGRES"))
	address.Path = o.DB
	psql := exec.CommandContext(b.Context(), "psql", "--quiet", "--set=ON_ERROR_STOP=1", address.String())
	psql.Stdin = strings.NewReader(script)
	if output, err := psql.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
}

// BenchmarkMemory reports the most memory that the gateway ever held.
// It leaves 1,000 users and 100,000 contacts in the test database.
func BenchmarkMemory(b *testing.B) {
	p, o, tag := gt.Build(b), odootest.Open(b), strings.ToLower(rand.Text())

	b.Run("1000_users", func(b *testing.B) {
		r := startGateway(b, p)
		for batch := range 10 {
			var users []gt.Args
			for i := range 100 {
				login := fmt.Sprintf("%s_%d_%d", tag, batch, i)
				users = append(users, gt.Args{"name": login, "login": login})
			}
			var ids []int64
			o.Admin().Call(b, &ids, "res.users", "create", []any{users}, gt.Args{
				"context": gt.Args{"no_reset_password": true, "tracking_disable": true},
			})
			var keys []string
			var script strings.Builder
			for _, id := range ids {
				key, hash := newOdooKey(b)
				keys = append(keys, key)
				fmt.Fprintf(&script, "INSERT INTO res_users_apikeys (name, user_id, index, key) VALUES ('bench', %d, "+
					"'%s', '%s');\n", id, key[:8], hash)
			}
			odooSQL(b, o, script.String())
			for _, key := range keys {
				r.App(key).Call(b, "search_records", gt.Args{"model": "res.partner"})
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(r.megabytes(b, "VmHWM"), "MB-peak")
	})

	odooSQL(b, o,
		fmt.Sprintf(`INSERT INTO res_partner (name, complete_name, ref, email, city, active, autopost_bills,
			group_rfq, group_on)
		SELECT 'Contact ' || i, 'Contact ' || i, '%s', i || '@example.com', 'Ghent', true, 'ask', 'default',
			'default' FROM generate_series(1, 100000) i; ANALYZE res_partner`, tag))
	for _, format := range []string{"csv", "xlsx"} {
		b.Run("export_100000_"+format, func(b *testing.B) {
			r := startGateway(b, p)
			app, start := r.connect(b, o.Admin()), time.Now()
			link := gt.Decode[gt.Args](b, app.Call(b, "export_records", gt.Args{
				"model": "res.partner", "domain": []any{
					[]any{"ref", "=", tag},
				}, "fields": benchFields, "format": format,
			}))
			file := app.At(link["url"].(string)).Send(b, http.MethodGet, "").Expect(b, http.StatusOK)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(time.Since(start).Seconds(), "s")
			b.ReportMetric(float64(len(file.Body))/1e6, "MB-file")
			b.ReportMetric(r.megabytes(b, "VmHWM"), "MB-peak")
		})
	}
}

// newOdooKey makes an API key and its hash, in the form that Odoo stores.
func newOdooKey(b *testing.B) (key, hash string) {
	b.Helper()
	const rounds = 6000
	key, salt := hex.EncodeToString([]byte(rand.Text()[:20])), []byte(rand.Text())
	sum, err := pbkdf2.Key(sha512.New, key, salt, rounds, sha512.Size)
	gt.Must(b, err)
	spell := func(data []byte) string {
		return strings.ReplaceAll(base64.RawStdEncoding.EncodeToString(data), "+", ".")
	}
	return key, fmt.Sprintf("$pbkdf2-sha512$%d$%s$%s", rounds, spell(salt), spell(sum))
}
