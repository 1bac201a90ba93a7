package policy

import (
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestPolicyBlanksWhatARefusalQuotesOfLinkedRecords(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	check := c.Admin.Create(t, "ir.actions.server", gt.Args{
		"name": gt.Unique("Check"), "model_id": c.Gateway.Odoo.Ref(t, "sale.model_sale_order"), "state": "code",
		"code": `raise UserError("%s in %s has a limit of %.2f, not 200." % (record.partner_id.vat,
			record.partner_id.city, record.partner_id.sudo().credit_limit))`,
	})
	c.Gateway.Apply(t, strings.Replace(persona.ClerkPolicy, "hide: [vat]", "hide: [vat, credit_limit]", 1)+
		fmt.Sprintf("custom_tools: [{name: check, description: Check., action_id: %d, model: sale.order, groups: "+
			"[Sales]}]", check))
	contact := c.Admin.Create(t, "res.partner", gt.Args{
		"name": gt.Unique("Taxed"), "city": "Lyon", "vat": "FR23334175221", "credit_limit": 1250.5,
	})
	order := c.User.Create(t, "sale.order", gt.Args{"partner_id": contact})
	refusal := c.Press(t, c.Propose(t, "check", gt.Args{"record_ids": order}), "Approve", "failed").Error
	gt.Same(t, refusal, locale.New("odoo.refused", "[hidden] in Lyon has a limit of [hidden], not 200.").String())
}
