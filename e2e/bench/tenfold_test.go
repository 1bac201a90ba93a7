package bench

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// BenchmarkTenfold times work at one size and at ten times that.
// The gateway runs in this process, so that the web can be faked.
func BenchmarkTenfold(b *testing.B) {
	internet := gt.NewInternet()
	g := gt.Start(b, benchPolicy, internet.Option)
	user := benchManager(b, g.Odoo)
	app, person, key := g.Connect(b, user), g.SignIn(b, user), gt.NewKey(b, user)
	call := func(tool string, args gt.Args) func() { return calling(b, app, tool, args) }
	search := func(args gt.Args) func() { args["model"] = "res.partner"; return call("search_records", args) }
	read := func(name, content string) func() { return call("read_attachment", benchAttach(b, user, name, content)) }
	page := func(kilobytes int) string {
		return "<h1>Prices</h1>" + strings.Repeat("<p>An <b>oak</b> desk, <a href='/d'>at 120 EUR</a>.</p>",
			kilobytes<<10/55)
	}
	contacts := user.Search(b, "res.partner", []any{[]any{"is_company", "=", true}, []any{"id", ">", 200}})

	for _, work := range []struct {
		name string
		size int
		at   func(n int) func()
	}{
		{"rows", 50, func(n int) func() { return search(gt.Args{"fields": "name,city", "limit": n}) }},
		{"dotted_rows", 50, func(n int) func() { return search(gt.Args{"fields": "country_id.code", "limit": n}) }},
		{"ids_in_domain", 1000, func(n int) func() {
			return search(gt.Args{"domain": []any{[]any{"id", "in", times(n, func(i int) int { return i + 1 })}}})
		}},
		{"conditions", 20, func(n int) func() {
			return search(gt.Args{
				"domain": times(n, func(i int) []any { return []any{"city", "!=", fmt.Sprint("City ", i)} }),
			})
		}},
		{"groups", 20, func(n int) func() {
			return call("aggregate_records", gt.Args{"model": "res.partner", "groupby": "country_id", "limit": n})
		}},
		{"legacy_rows", 50, func(n int) func() {
			ids := strings.Join(times(n, func(i int) string {
				return fmt.Sprintf("<value><int>%d</int></value>", contacts[i])
			}), "")
			return legacyCall(b, g, user, key,
				"read", "<value><array><data>"+ids+"</data></array></value><value>name</value>")
		}},
		{"exported_rows", 50, func(n int) func() {
			args := gt.Args{"model": "res.partner", "domain": []any{[]any{"id", "in", contacts[:n]}}, "format": "xlsx"}
			return func() {
				app.At(gt.Decode[gt.Args](b, app.Call(b, "export_records", args))["url"].(string)).Send(b,
					http.MethodGet, "").Expect(b, http.StatusOK)
			}
		}},
		{"proposed_contacts", 10, func(n int) func() {
			return call("create_record", gt.Args{
				"model": "res.partner", "values": times(n, func(i int) gt.Args {
					return gt.Args{"name": fmt.Sprint("New ", i), "country_id": "BE"}
				}),
			})
		}},
		{"proposed_lines", 10, func(n int) func() {
			lines := times(n, func(i int) gt.Args { return gt.Args{"product_id": 5 + i%2, "product_uom_qty": i + 1} })
			return call("create_record", gt.Args{
				"model": "sale.order", "values": gt.Args{"partner_id": 100, "order_line": lines},
			})
		}},
		{"approved_updates", 10, func(n int) func() {
			return approving(b, app, person, "update_record", func() gt.Args {
				return gt.Args{
					"model": "res.partner", "values": times(n, func(i int) gt.Args {
						return gt.Args{"id": contacts[i], "street2": rand.Text()}
					}),
				}
			})
		}},
		{"proposed_note_KB", 10, func(n int) func() {
			return call("post_message", gt.Args{
				"model": "res.partner", "record_id": 100, "body": page(n), "body_is_html": true,
			})
		}},
		{"proposed_file_KB", 500, func(n int) func() {
			return call("attach_file", gt.Args{
				"model": "res.partner", "record_id": 100, "filename": "a.bin",
				"content_base64": base64.StdEncoding.EncodeToString(make([]byte, n<<10)),
			})
		}},
		{"fetched_file_KB", 500, func(n int) func() {
			address := fmt.Sprintf("shop.example/%d.png", n)
			internet.Serve(address, "image/png", "\x89PNG\r\n\x1a\n"+strings.Repeat("x", n<<10))
			return call("fetch_file_to_field", gt.Args{
				"model": "res.partner", "record_id": 100, "field": "image_1920", "url": "https://" + address,
			})
		}},
		{"web_page_KB", 100, func(n int) func() {
			address := fmt.Sprint("shop.example/", n)
			internet.Serve(address, "text/html; charset=utf-8", page(n))
			return call("web_fetch", gt.Args{"url": "https://" + address})
		}},
		{"text_KB", 1000, func(n int) func() { return read("a.txt", strings.Repeat("Café in Zürich\r\n", n<<10/18)) }},
		{"csv_KB", 1000, func(n int) func() {
			return read("a.csv", strings.Repeat("\"Oak, solid\";Ghent;12,50\n", n<<10/25))
		}},
		{"xlsx_rows", 2000, func(n int) func() { return read("a.xlsx", benchWorkbook(b, n)) }},
	} {
		b.Run(fmt.Sprint(work.name, "_", work.size), func(b *testing.B) {
			times := medianTimes(b, work.at(work.size), work.at(10*work.size))
			b.ReportMetric(times[0], "ms")
			b.ReportMetric(times[1], "tenfold-ms")
			b.ReportMetric(times[1]/times[0], "growth")
		})
	}
}

func times[T any](n int, item func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

func benchWorkbook(b *testing.B, rows int) string {
	b.Helper()
	book := excelize.NewFile()
	for row := 1; row <= rows; row++ {
		gt.Must(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]any{
			fmt.Sprint("Contact ", row), "Ghent", row, 12.5,
		}))
	}
	var file bytes.Buffer
	gt.Must(b, book.Write(&file))
	return file.String()
}
