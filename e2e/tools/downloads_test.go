package tools

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestExport(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, readPolicy)
	g := r.Gateway
	g.Apply(t, "settings: {related_items: 1}")
	customer := r.Admin.Create(t, "res.partner", gt.Args{"name": "=HYPERLINK(1) " + r.Tag})
	product := r.NewProduct(t)
	small := r.NewOrder(t, gt.Args{
		"partner_id": customer, "date_order": "2026-07-14 22:00:00", "validity_date": "2026-08-01",
	}, product, -1.5)
	large := r.NewOrder(t, gt.Args{"partner_id": customer, "date_order": "2026-01-14 10:00:00", "validity_date": false},
		product, 10, 20)
	args := gt.Args{
		"model": "sale.order", "domain": gt.IDIn(small, large), "order": "amount_total desc", "format": "CSV",
		"fields": "partner_id,date_order,validity_date,amount_total,order_line.price_unit",
	}

	link := r.Link(t, "export_records", args)
	file := link.Open(t, r.App).Expect(t, http.StatusOK)
	gt.Same(t, file.Body,
		fmt.Sprintf("\ufeffid,partner_id,date_order,validity_date,amount_total,order_line.price_unit\n"+
			"%d,'=HYPERLINK(1) %s,2026-01-14T12:00:00+02:00,,30,\"10, 20\"\n%d,'=HYPERLINK(1) "+
			"%[2]s,2026-07-15T01:00:00+03:00,2026-08-01,-1.5,'-1.5\n", large, r.Tag, small))
	gt.Same(t, []any{link.Records, file.Header.Get("Content-Disposition"), file.Header.Get("X-Content-Type-Options")},
		[]any{2, "attachment; filename=" + link.Filename, "nosniff"})
	entry := g.Log(t)[0]
	gt.Same(t, []string{entry.Tool, entry.Model, entry.Detail}, []string{"download", "sale.order", "csv of 2 records"})

	args["format"] = "xlsx"
	book, err := excelize.OpenReader(
		strings.NewReader(r.App.Link(t, "export_records", args).Open(t, r.App).Expect(t, http.StatusOK).Body),
	)
	gt.Must(t, err)
	rows, err := book.GetRows("Records")
	gt.Must(t, err)
	gt.Same(t, rows[2], []string{
		fmt.Sprint(small), "=HYPERLINK(1) " + r.Tag, "2026-07-15 01:00:00", "2026-08-01", "-1.5", "-1.5",
	})
	empty := r.Link(t, "export_records", gt.Args{
		"model": "res.partner", "domain": gt.IDIn(0), "fields": "name", "format": "csv",
	})
	gt.Same(t, empty.Open(t, r.App).Body, "\ufeffid,name\n")

	// Only its user opens it.
	linkPath := strings.TrimPrefix(link.URL, g.URL)
	gt.Same(t, g.SignIn(t, r.User).Get(t, linkPath).Body, file.Body)
	gt.Lacks(t, g.Browser(t).Get(t, linkPath).Expect(t, http.StatusOK, "Sign in").Body, r.Tag)
	landing := g.Browser(t).Get(t, linkPath).Submit(t, "Sign in", url.Values{
		"login": {r.User.Login}, "password": {r.User.Password},
	}).Expect(t, http.StatusOK, "Your download") // in place of the form, which a file would leave on screen
	gt.Same(t, landing.Header.Get("Refresh"), "0; url="+linkPath)
	g.SignIn(t, r.Admin).Get(t, linkPath).ExpectError(t, http.StatusNotFound, "records.download_expired")
	link.Open(t, g.Connect(t, r.Admin)).ExpectError(t, http.StatusNotFound, "records.download_expired")
	link.Open(t, g.App("nonsense")).ExpectError(t, http.StatusUnauthorized, "odoo.not_an_api_key")

	request, err := g.Store.DownloadRequest(t.Context(), path.Base(link.URL), r.User.ID, time.Now())
	gt.Must(t, err)
	gt.Must(t, g.Store.AddDownload(t.Context(), store.Download{
		ID: "old", UserID: r.User.ID, Request: request, ExpiresAt: time.Now(),
	}, 100))
	gt.Link{URL: g.URL + path.Dir(linkPath) + "/old"}.Open(t, r.App).
		ExpectError(t, http.StatusNotFound, "records.download_expired")

	// It obeys the policy of the moment.
	g.Apply(t, policyHiding("sale.order.line", "price_unit"))
	link.Open(t, r.App).ExpectError(t, http.StatusForbidden, "records.hidden_field")
	r.Fails(t, "export_records", args, "records.hidden_field", "amount_total")
	r.Fails(t, "export_records", gt.Args{"model": "crm.lead", "format": "csv"}, "records.model_closed", "crm.lead")
	r.Fails(t, "export_records", gt.Args{"model": "sale.order", "fields": "access_token", "format": "csv"},
		"records.secret_field", "access_token")
	r.Fails(t, "export_records", gt.Args{"model": "sale.order", "format": "pdf"}, "tools.bad_format", "pdf")
	g.Apply(t, "settings: {enabled: false}")
	empty.Open(t, r.App).ExpectError(t, http.StatusNotFound, "gateway.switched_off")
}

func TestExportInBatches(t *testing.T) {
	t.Parallel()
	// This Odoo claims 100,001 products, and goes down after so many more reads of states, unless that is negative.
	var readsLeft atomic.Int64
	readsLeft.Store(-1)
	r := persona.NewSalesperson(t, readPolicy+"      res.country.state: {allow: [read]}\n",
		func(_ *server.Options, options *odoo.Options) {
			proxy := httputil.NewSingleHostReverseProxy(options.URL)
			proxy.Transport = &http.Transport{DisableKeepAlives: true}
			flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				if strings.HasSuffix(request.URL.Path, "res.country.state/search_read") && readsLeft.Add(-1) == -1 {
					w.WriteHeader(http.StatusServiceUnavailable)
					return
				}
				if strings.HasSuffix(request.URL.Path, "product.product/search") {
					fmt.Fprintf(w, `{"jsonrpc":"2.0","result":[%s1]}`, strings.Repeat("1,", 100_000))
					return
				}
				proxy.ServeHTTP(w, request)
			}))
			t.Cleanup(flaky.Close)
			options.Upstream = gt.ParseURL(t, flaky.URL)
		})
	app := r.Gateway.Connect(t, r.User)
	link := app.Link(t, "export_records", gt.Args{
		"model": "res.country.state", "fields": "code,name,country_id", "order": "id desc", "format": "csv",
	})
	states := r.Admin.Search(t, "res.country.state", nil)
	if len(states) <= 1000 {
		t.Fatalf("%d states fit in one batch", len(states))
	}
	gt.Same(t, strings.Count(link.Open(t, app).Expect(t, http.StatusOK).Body, "\n"), len(states)+1)

	app.Fails(t, "export_records", gt.Args{"model": "product.product", "format": "csv"},
		"records.export_too_large", "100000")

	readsLeft.Store(2) // the sample, and the first batch
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link.URL, nil)
	gt.Must(t, err)
	request.Header = app.Header
	response, err := http.DefaultClient.Do(request)
	gt.Must(t, err)
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err == nil {
		t.Error("half a file arrived as if it were whole")
	}
}

func TestReports(t *testing.T) {
	t.Parallel()
	odootest.LockPrinting(t)
	r := persona.NewSalesperson(t, readPolicy)
	app := r.Gateway.Connect(t, r.User)
	customer := r.NewContact(t, "Țară Ștefănescu", gt.Args{})
	order := r.NewOrder(t, gt.Args{"partner_id": customer}, r.NewProduct(t), 1234)
	args := gt.Args{"model": "sale.order", "record_ids": []int64{order}, "report": "sale.report_saleorder"}

	link := app.Link(t, "print_report", args)
	gt.Same(t, link.Filename, r.Admin.Read(t, "sale.order", order, "name")["name"].(string)+".pdf")
	pdf := link.Open(t, app).Expect(t, http.StatusOK)
	gt.Same(t, []string{
		pdf.Header.Get("Content-Type"), pdf.Header.Get("Content-Disposition"),
	}, []string{"application/pdf", "attachment; filename=" + link.Filename})
	// Some builds of wkhtmltopdf draw the report's own font as outlines. Only the letters that it lacks are then text.
	attached := gt.Args{"attachment_id": r.NewAttachment(t, "sale.order", order, "q.pdf", pdf.Body)}
	gt.Contains(t, app.Call(t, "read_attachment", attached), "[Page 1 of 1]", "Ț", "ă", "Ș")
	attached["page"] = 1
	app.Request(t, "tools/call", gt.Args{"name": "read_attachment", "arguments": attached}).Expect(t, http.StatusOK,
		`"image/jpeg"`)

	gt.Lacks(t, strings.Join(r.Tools(t), " "), "print_report")
	r.Fails(t, "print_report", args, "tools.print_needs_session")
	link.Open(t, r.App).ExpectError(t, http.StatusForbidden, "odoo.print_needs_session")

	foreign := r.Admin.Create(t, "sale.order", gt.Args{"partner_id": customer, "user_id": r.Admin.ID})
	app.Fails(t, "print_report", gt.Args{
		"model": "sale.order", "record_ids": []int64{order, foreign}, "report": args["report"],
	}, "records.no_such_record")
	app.Fails(t, "print_report", gt.Args{"model": "sale.order", "record_ids": order},
		"records.report_needed", "sale.report_saleorder")
	app.Fails(t, "print_report", gt.Args{
		"model": "sale.order", "record_ids": order, "report": "sale.report_saleorder_pro_forma",
	}, "records.report_not_allowed", "sale.report_saleorder_pro_forma")
	app.Fails(t, "print_report", gt.Args{"model": "res.partner", "record_ids": customer},
		"records.no_report_allowed", "res.partner")
	app.Link(t, "print_report", gt.Args{
		"model": "sale.order", "record_ids": order, "report": "sale.no_such_report",
	}).
		Open(t, app).ExpectError(t, http.StatusServiceUnavailable, "odoo.print_failed")

	r.Gateway.Apply(t, strings.Replace(readPolicy, ", sale.no_such_report", "", 1))
	gt.Same(t, app.Link(t, "print_report", gt.Args{"model": "sale.order", "record_ids": order}).Filename,
		link.Filename)
	r.Gateway.Apply(t, gt.ReadPolicy)
	link.Open(t, app).ExpectError(t, http.StatusForbidden, "records.no_report_allowed")
}
