package policy

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// planted is a value that one rule hides.
type planted struct {
	model, fields string
	// pattern matches the value and what is one step from it, however they are written.
	pattern *regexp.Regexp
	// seenIn are places where the sweep must find it while nothing is hidden, each a model and a route.
	seenIn []string
}

func (p planted) rule() string { return fmt.Sprintf("%s: {hide: [%s]}", p.model, p.fields) }

// anyFormat matches amounts with any separators: 1873.29, 1,873.29 and 1 873,29.
func anyFormat(amounts ...float64) *regexp.Regexp {
	var forms []string
	for _, amount := range amounts {
		if amount == 0 {
			continue
		}
		whole, cents, _ := strings.Cut(strconv.FormatFloat(amount, 'f', 2, 64), ".")
		forms = append(forms,
			strings.Join(strings.Split(whole, ""), `(?:[.,'\p{Z}]|&nbsp;)?`)+"[.,]"+strings.TrimSuffix(cents, "0")+"0*")
	}
	return regexp.MustCompile(`(?:^|\D)(?:` + strings.Join(forms, "|") + `)(?:\D|$)`)
}

// priced is a price, the price of each quantity that was moved or is left, and some totals.
func priced(price float64, totals ...float64) *regexp.Regexp {
	return anyFormat(append(totals, price, price*bought, price*sold, price*(sold+2), price*(bought-sold))...)
}

func (b *business) planted(t *testing.T) []planted {
	t.Helper()
	totals := []string{"amount_untaxed", "amount_tax", "amount_total"}
	invoiced := b.amounts(t, "account.move", b.invoice, append(totals, "amount_residual")...)
	return []planted{
		{
			"product.template", "standard_price", priced(plantedCost, (plantedInvoicePrice-plantedCost)*sold),
			[]string{
				"stock.quant search_records", "stock.quant read", "account.move.line search_records",
				"product.product export_records",
			},
		},
		{
			"product.product", "lst_price", priced(plantedListPrice), []string{
				"product.template search_records", "product.product resource",
			},
		},
		{"product.supplierinfo", "price", priced(plantedVendorPrice), []string{"product.supplierinfo search_read"}},
		{
			"sale.order", "amount_total", priced(plantedSalePrice,
				append(b.amounts(t, "sale.order", b.sale, totals...), b.quoted)...),
			[]string{
				"sale.order get_messages", "sale.order get_record", "sale.report read_group",
				"crm.lead search_records", "mail.message search_records",
			},
		},
		{
			"account.move", "amount_total",
			priced(plantedInvoicePrice, append(invoiced, plantedPayment)...),
			[]string{
				"account.move get_messages", "account.invoice.report aggregate_records",
				"account.payment search_records", "res.partner search_records", "sale.order.line search_records",
			},
		},
		{
			"purchase.order", "amount_total", priced(plantedPurchasePrice,
				b.amounts(t, "purchase.order", b.purchase, totals...)...),
			[]string{"purchase.order get_messages", "purchase.report search_records", "stock.move search_records"},
		},
		{"crm.lead", "expected_revenue", anyFormat(plantedRevenue), []string{"crm.lead aggregate_records"}},
		{
			"res.partner", "phone, email, vat, street, credit_limit",
			regexp.MustCompile(`(?i)99 ?00 ?73 ?41|quarrington|303265045|` + anyFormat(plantedCreditLimit).String()),
			[]string{"crm.lead search_records", "project.task search_records"},
		},
	}
}

func TestHiddenValuesShowNowhere(t *testing.T) {
	t.Parallel()
	b := newBusiness(t)
	values, records := b.planted(t), b.records(t)

	open := b.sweep(t, records)
	for _, value := range values {
		var places []string
		holders := map[string]sweptModel{}
		for _, answer := range open {
			if value.pattern.MatchString(answer.text) {
				places, holders[answer.model] = append(places, answer.model+" "+answer.route), records[answer.model]
			}
		}
		t.Run(value.model+" "+value.fields, func(t *testing.T) {
			for _, place := range value.seenIn {
				if !slices.Contains(places, place) {
					t.Errorf("with nothing hidden, the sweep does not find it through %s", place)
				}
			}
			// One at a time, so that no rule covers for another.
			b.Gateway.Apply(t, presetPolicy(t, value.rule()))
			value.expectNowhere(t, b.sweep(t, holders))
			b.expectNoFilterOn(t, value, open)
		})
	}

	t.Run("all at once", func(t *testing.T) {
		var rules []string
		for _, value := range values {
			rules = append(rules, value.rule())
		}
		b.Gateway.Apply(t, presetPolicy(t, strings.Join(rules, ", ")))
		answers := b.sweep(t, records)
		for _, value := range values {
			value.expectNowhere(t, answers)
		}
	})
}

func (p planted) expectNowhere(t *testing.T, answers []sweptAnswer) {
	t.Helper()
	for _, answer := range answers {
		if at := p.pattern.FindStringIndex(answer.text); at != nil {
			t.Errorf("%s shows through %s of %s: …%.200s", p.fields, answer.route, answer.model,
				answer.text[max(0, at[0]-120):])
		}
	}
}

// expectNoFilterOn takes each field that held the value while nothing was hidden. Either the record
// is left out now, or the field is refused wherever it can be named: in a filter, an order, a grouping or a sum.
func (b *business) expectNoFilterOn(t *testing.T, value planted, open []sweptAnswer) {
	t.Helper()
	for _, answer := range open {
		if answer.route != "search_records" {
			continue
		}
		table, holders := gt.Decode[gt.Table](t, answer.text), map[string][]int64{}
		for i, row := range table.Rows {
			for j, cell := range row {
				if value.pattern.MatchString(gt.JSON(t, cell)) {
					holders[table.Columns[j]] = append(holders[table.Columns[j]], table.IDs()[i])
				}
			}
		}
		for field, ids := range holders {
			uses := map[string][]gt.Args{
				"search_records":    {{"order": field}, {"domain": []any{[]any{field, "!=", false}}}},
				"aggregate_records": {{"groupby": field}, {"aggregates": field + ":max"}},
			}
			// A name is neither stored nor hidden: Odoo is asked for one without the value.
			if isName := field == "display_name" || strings.HasSuffix(field, "_id"); isName ||
				len(b.Find(t, answer.model, ids)) == 0 {
				continue
			}
			for tool, calls := range uses {
				for _, args := range calls {
					b.Fails(t, tool, gt.With(args, "model", answer.model), "records.hidden_field", field)
				}
			}
		}
	}
}

// sweptModel is what the sweep reads of a model.
type sweptModel struct {
	ids []int64
	// sums are the numbers that Odoo can add up.
	sums    []string
	chatter bool
}

// records finds, in each model of the presets, the records that the business made or touched, or else any one.
func (b *business) records(t *testing.T) map[string]sweptModel {
	t.Helper()
	documents := []any{"|", "|", "|"}
	for model, id := range map[string]int64{
		"sale.order": b.sale, "account.move": b.invoice, "purchase.order": b.purchase, "crm.lead": b.lead,
	} {
		documents = append(documents, "&", []any{"res_model", "=", model}, []any{"res_id", "=", id})
	}
	records := map[string]sweptModel{}
	for _, model := range presetModels() {
		var fields map[string]struct {
			Type  string
			Store any
		}
		if b.User.Try(t, &fields, model, "fields_get", []any{}, gt.Args{
			"attributes": []string{"type", "store"},
		}) != nil {
			continue // another version has it
		}
		domain := gt.IDIn(0)
		switch {
		case model == "ir.attachment":
			domain = documents
		case model == "mail.message":
			domain = gt.Decode[[]any](t, strings.ReplaceAll(gt.JSON(t, documents), "res_model", "model"))
		case model == "account.move":
			domain = []any{"|", []any{"partner_id", "=", b.customer}, []any{"line_ids.product_id", "=", b.goods}}
		case fields["partner_id"].Store == true && fields["product_id"].Store == true &&
			model != "product.supplierinfo":
			domain = []any{
				"|", []any{"partner_id", "in", []int64{b.customer, b.vendor}}, []any{"product_id", "=", b.goods},
			}
		case model == "product.supplierinfo":
			domain = []any{[]any{"product_tmpl_id.name", "ilike", b.Tag}}
		case fields["product_id"].Store == true:
			domain = []any{[]any{"product_id", "=", b.goods}}
		case fields["partner_id"].Type != "":
			domain = []any{[]any{"partner_id", "in", []int64{b.customer, b.vendor}}}
		case fields["name"].Type != "":
			domain = []any{[]any{"name", "ilike", b.Tag}}
		}
		swept := sweptModel{ids: b.User.Search(t, model, domain), chatter: fields["message_ids"].Type != ""}
		if len(swept.ids) == 0 {
			b.User.Call(t, &swept.ids, model, "search", []any{[]any{}}, gt.Args{"limit": 1})
		}
		for name, field := range fields {
			if field.Store == true && (field.Type == "float" || field.Type == "monetary") {
				swept.sums = append(swept.sums, name)
			}
		}
		records[model] = swept
	}
	return records
}

type sweptAnswer struct{ model, route, text string }

var attachmentLine = regexp.MustCompile(`(?m)^- Attachment (\d+):`)

// sweep reads all fields of the records through every route. Only a read that names a field or a file may be refused.
func (b *business) sweep(t *testing.T, records map[string]sweptModel) (answers []sweptAnswer) {
	t.Helper()
	for _, model := range slices.Sorted(maps.Keys(records)) {
		swept := records[model]
		keep := func(route, text string) { answers = append(answers, sweptAnswer{model, route, text}) }
		call := func(tool string, args gt.Args) string {
			args["model"] = model
			text := b.Call(t, tool, args)
			keep(tool, text)
			return text
		}
		domain, shown := gt.IDIn(swept.ids...), []int64{}
		var columns []string
		for more := true; more; {
			args := gt.Args{"domain": domain, "fields": "__all__", "offset": len(shown), "limit": 100}
			page := gt.Decode[gt.Table](t, call("search_records", args))
			columns, shown, more = page.Columns, append(shown, page.IDs()...), page.HasMore
		}
		if len(shown) == 0 {
			continue
		}
		export := b.Link(t, "export_records", gt.Args{
			"model": model, "domain": domain, "fields": "__all__", "format": "csv",
		})
		keep("export_records", export.Open(t, b.App).Expect(t, http.StatusOK).Body)
		keep("resource",
			b.Request(t, "resources/read", gt.Args{"uri": fmt.Sprintf("odoo://%s/record/%d", model, shown[0])}).Body)
		keep("search_read", b.execute(t, model, "search_read", domain))
		keep("read", b.execute(t, model, "read", shown))
		for _, id := range shown[:min(len(shown), 3)] {
			call("get_record", gt.Args{"record_id": id})
			if !swept.chatter {
				continue
			}
			for _, file := range attachmentLine.FindAllStringSubmatch(call("get_messages", gt.Args{"record_id": id}),
				-1) {
				text, _ := b.Try(t, "read_attachment", gt.Args{"attachment_id": file[1]})
				keep("read_attachment", text)
			}
		}
		var sums, maxima []string
		for _, field := range swept.sums {
			if slices.Contains(columns, field) {
				sums, maxima = append(sums, field+":sum"), append(maxima, field+":max")
			}
		}
		if sums != nil {
			call("aggregate_records", gt.Args{"domain": domain, "aggregates": sums})
			keep("read_group", b.execute(t, model, "read_group", domain, maxima, []string{}))
		}
		if len(sums) < len(swept.sums) {
			keep("read_group", b.execute(t, model, "read_group", domain, swept.sums, []string{}))
		}
	}
	return answers
}

// execute calls the legacy XML-RPC route, and returns the answer as it came.
func (b *business) execute(t *testing.T, model, method string, args ...any) string {
	t.Helper()
	call := "<methodCall><methodName>execute_kw</methodName><params>"
	for _, param := range gt.Decode[[]any](t,
		gt.JSON(t, []any{b.Gateway.Odoo.DB, b.User.ID, b.key, model, method, args})) {
		call += "<param>" + xmlValue(param) + "</param>"
	}
	legacy := b.At(b.Gateway.URL+"/mcp/xmlrpc/object").With("Content-Type", "text/xml")
	return legacy.Send(t, http.MethodPost, call+"</params></methodCall>").Expect(t, http.StatusOK).Body
}

func xmlValue(value any) string {
	switch value := value.(type) {
	case float64:
		return fmt.Sprintf("<value><int>%.0f</int></value>", value)
	case []any:
		var items strings.Builder
		for _, item := range value {
			items.WriteString(xmlValue(item))
		}
		return "<value><array><data>" + items.String() + "</data></array></value>"
	}
	return fmt.Sprintf("<value><string>%s</string></value>", value)
}
