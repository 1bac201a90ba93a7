package tools

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

type fetched struct {
	ID, Title, Text, URL string
	Metadata             map[string]string
}

func TestSearchAndFetch(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, readPolicy)
	email := strings.ToLower(r.Tag) + "@buyer.example"
	customer := r.NewContact(t, "Interiors", gt.Args{"email": email, "comment": "Keeps " + r.Tag + "bees."})
	order := r.NewOrder(t, gt.Args{"partner_id": customer, "client_order_ref": "PO-" + r.Tag}, r.NewProduct(t), 70)
	others := r.Admin.Create(t, "sale.order", gt.Args{"partner_id": customer, "user_id": r.Admin.ID})
	file := r.NewAttachment(t, "sale.order", order, r.Tag+"terms.txt", strings.Repeat("Net 30.\n", 6000)+"The end.")
	public := r.NewAttachment(t, "sale.order", others, r.Tag+"terms of another.txt", "Net 60.")
	r.Admin.Write(t, "ir.attachment", public, gt.Args{"public": true})
	r.Admin.Call(t, nil, "sale.order", "message_post", []any{order}, gt.Args{"body": "They want oak."})
	contactID, orderID := fmt.Sprint("res.partner/", customer), fmt.Sprint("sale.order/", order)
	fileID := fmt.Sprint("ir.attachment/", file)

	search := func(query string) []string {
		t.Helper()
		ids, answer := []string{}, r.Call(t, "search", gt.Args{"query": query})
		for _, result := range gt.Decode[struct{ Results []fetched }](t, answer).Results {
			gt.Contains(t, result.URL, r.Gateway.Odoo.URL)
			ids = append(ids, result.ID)
		}
		return ids
	}
	fetch := func(id string) fetched {
		t.Helper()
		return gt.Decode[fetched](t, r.Call(t, "fetch", gt.Args{"id": id}))
	}

	t.Run("search", func(t *testing.T) {
		gt.Same(t, search(r.Tag+" Interiors draft quotations this year"), []string{orderID})
		gt.Same(t, search("orders for "+r.Tag+" desks"), []string{orderID})
		gt.Same(t, search(r.Tag+"bees"), []string{contactID})
		gt.Same(t, search(r.Tag+"terms"), []string{fileID})
		gt.Same(t, search(email), []string{contactID, orderID})
		log, err := r.Gateway.Store.SearchLog(t.Context(), store.LogQuery{}, 1)
		gt.Must(t, err)
		gt.Same(t, log.Entries[0].Detail, fmt.Sprintf("res.partner [%d], sale.order [%d]", customer, order))
		r.Request(t, "tools/call", gt.Args{"name": "search", "arguments": gt.Args{"query": r.Tag + "x"}}).
			Expect(t, http.StatusOK, `"structuredContent":{"results":[]}`)
	})

	t.Run("fetch", func(t *testing.T) {
		record := fetch(orderID)
		gt.Contains(t, record.Text, "- Customer: "+r.Tag+" Interiors", "- Status: Quotation", "Desk | 1 | 70 |",
			"terms.txt ("+fileID+")", "> They want oak.")
		gt.Same(t, fetch(record.URL).ID, orderID)
		start := fetch(fileID)
		gt.Same(t, start.URL, record.URL)
		gt.Contains(t, fetch(start.Metadata["next_id"]).Text, "The end.")
		gt.Contains(t, fetch("sale.order?query="+r.Tag).Text, "("+orderID+")")
		gt.Contains(t, fetch("models").Text, "(sale.order)")
		r.Fails(t, "fetch", gt.Args{"id": fmt.Sprint("sale.order/", others)}, "records.no_such_record")
		r.Fails(t, "fetch", gt.Args{"id": fmt.Sprint("ir.attachment/", public)}, "records.no_such_record")
		r.Fails(t, "fetch", gt.Args{"id": "crm.lead/1"}, "records.model_closed", "crm.lead")
	})

	t.Run("hidden fields", func(t *testing.T) {
		r.Gateway.Apply(t, policyHiding("res.partner", "email, comment"))
		gt.Same(t, append(search(email), search(r.Tag+"bees")...), []string{})
		gt.Lacks(t, fetch(contactID).Text, email, "bees")
		r.Gateway.Apply(t, policyHiding("sale.order", "client_order_ref, message_ids, attachment_ids"))
		gt.Same(t, append(search("PO-"+r.Tag), search(r.Tag+"terms")...), []string{})
		gt.Lacks(t, fetch(orderID).Text, "PO-", "oak", "terms.txt")
	})
}
