package e2e

import (
	"fmt"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestPolicyBlanksWhatARefusalQuotesOfLinkedRecords(t *testing.T) {
	t.Parallel()
	c := newChangesClerk(t)
	check := c.admin.Create(t, "ir.actions.server", gt.Args{
		"name": changesName("Check"), "model_id": c.g.Odoo.Ref(t, "sale.model_sale_order"), "state": "code",
		"code": `raise UserError("%s in %s has a limit of %.2f, not 200." % (record.partner_id.vat, record.partner_id.city, record.partner_id.sudo().credit_limit))`,
	})
	c.g.Apply(t, strings.Replace(changesPolicy, "hide: [vat]", "hide: [vat, credit_limit]", 1)+
		fmt.Sprintf("custom_tools: [{name: check, description: Check., action_id: %d, model: sale.order, groups: "+
			"[Sales]}]", check))
	contact := c.admin.Create(t, "res.partner", gt.Args{
		"name": changesName("Taxed"), "city": "Lyon", "vat": "FR23334175221", "credit_limit": 1250.5,
	})
	order := c.user.Create(t, "sale.order", gt.Args{"partner_id": contact})
	refusal := c.press(t, c.propose(t, "check", gt.Args{"record_ids": order}), "Approve", "failed").Error
	gt.Same(t, refusal, "Odoo refused: [hidden] in Lyon has a limit of [hidden], not 200.")
}
