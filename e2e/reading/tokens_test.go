package reading

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

// ownedPolicy opens contacts, and what belongs to them, to MCP and to scripts.
const ownedPolicy = `
settings: {accept_odoo_api_keys: true}
access_groups:
  - name: Contacts
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, delete]
    models:
      res.partner: {allow: [read, write]}
      sale.order: {allow: [read]}
      product.product: {allow: [read]}
      ir.attachment: {allow: [read]}
      mail.message: {allow: [read]}
      mail.activity: {allow: [read, write, delete]}
`

func TestReadingSearchesTextsAroundTheirTokens(t *testing.T) {
	t.Parallel()
	s := persona.NewScript(t)
	s.Gateway.Apply(t, ownedPolicy)
	const link = `<a href="/my/orders/7?access_token=9c4711fa-face-4dde-8b1d-0123456789ab">View</a>` +
		` /odoo/documents/xKqZmwPrTsuV`
	contact := s.NewContact(t, "Buyer", gt.Args{"comment": "Ref PO4711 " + link})
	post := func(body any) int64 {
		return s.Admin.Create(t, "mail.message", gt.Args{
			"model": "res.partner", "res_id": contact, "message_type": "comment", "body": body,
		})
	}
	linked := post("<p>Your PO 4711 is on INV/2026/0001, face up, at 5% off. " + link + "</p>")
	inWords := post("<p>" + link + " The surface of REF-4711.</p>")
	onlyToken, plain, empty := post("<p>"+link+"</p>"), post("<p>PO 4711 has a new surface.</p>"), post(false)
	all := []int64{linked, inWords, onlyToken, plain, empty}

	for pattern, want := range map[string][]int64{
		"PO 4711": {linked, plain}, "4711": {linked, inWords, plain}, "inv/2026/0001": {linked},
		"face":    {linked, inWords, plain},
		`5\% off`: {linked}, "PO%0001": {linked}, "REF_4711": {inWords},
		"orders/7?access_token=": {linked, inWords, onlyToken},
		// A right guess gets the answer of a wrong one.
		"token=9": {}, "token=8": {}, "9c47": {}, "dde": {}, "token=_": {}, "token=%dde": {}, `89ab">`: {}, "KqZmw": {},
		"/documents/x": {},
	} {
		expectMatches(t, s.Salesperson, "mail.message", all, []match{
			{[]any{"body", "ilike", pattern}, want},
			{
				[]any{"body", "not ilike", pattern}, slices.DeleteFunc(slices.Clone(all), func(id int64) bool {
					return slices.Contains(want, id)
				}),
			},
		})
	}
	expectMatches(t, s.Salesperson, "mail.message", all, []match{
		{[]any{"body", "like", "ref-4711"}, []int64{}},
		{[]any{"body", "ilike", 4711}, []int64{linked, inWords, plain}},
		{[]any{"body", "=ilike", "<p>your po%"}, []int64{linked}},
		{[]any{"body", "=like", "%token=9%"}, []int64{}},
	})
	gt.Same(t, s.Find(t, "mail.message", all, "!", []any{"body", "=ilike", "%4711%"}), []int64{onlyToken, empty})
	gt.Same(t, s.Find(t, "mail.message", all, "|", []any{"id", "=", empty}, []any{"body", "ilike", "rface"}),
		[]int64{inWords, plain, empty})
	s.Fails(t, "search_records", gt.Args{"model": "mail.message", "domain": []any{[]any{"body", ">", "<p>"}}},
		"records.operator_on_links_text", ">")

	t.Run("along a link", func(t *testing.T) {
		order := s.NewOrder(t, gt.Args{"partner_id": contact}, 0)
		product := s.Admin.Create(t, "product.product", gt.Args{
			"name": s.Tag, "description_sale": "Ref PO4711 " + link,
		})
		for _, through := range []struct {
			model, path string
			id          int64
		}{
			{
				"sale.order", "partner_id.comment", order,
			}, {"res.partner", "message_ids.body", contact}, {"product.product", "description_sale", product},
		} {
			ids := []int64{through.id}
			expectMatches(t, s.Salesperson, through.model, ids, []match{
				{[]any{through.path, "ilike", "4711"}, ids}, {[]any{through.path, "ilike", "9c47"}, []int64{}},
			})
		}
	})

	t.Run("totals and scripts", func(t *testing.T) {
		domain := append(gt.IDIn(all...), []any{"body", "ilike", "4711"})
		gt.Same(t, s.Table(t, "aggregate_records", gt.Args{"model": "mail.message", "domain": domain}).Rows,
			[][]any{{3}})
		s.SignIn(t)
		gt.Same(t, s.Object(t, `"mail.message", "search_count", [%s]`, gt.JSON(t, domain)).Value, "3")
	})

	t.Run("more texts than one read takes", func(t *testing.T) {
		many := make([]gt.Args, 260)
		for i := range many {
			many[i] = gt.Args{
				"model": "res.partner", "res_id": contact, "message_type": "comment", "body": fmt.Sprintf("%s X%s",
					link, strings.Repeat("4711", i%2)),
			}
		}
		var ids []int64
		s.Admin.Call(t, &ids, "mail.message", "create", []any{many}, nil)
		// a search along a link would read them ever after
		defer s.Admin.Call(t, nil, "mail.message", "unlink", []any{ids}, nil)
		found := s.Table(t, "search_records", gt.Args{
			"model": "mail.message", "domain": append(gt.IDIn(ids...), []any{"body", "ilike", "4711"}), "count": true,
		})
		gt.Same(t, found.Total, 130)
	})
}
