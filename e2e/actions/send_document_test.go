package actions

import (
	"bufio"
	"bytes"
	"html"
	"maps"
	"net"
	"regexp"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// mailbox is a contact whose mail a test can read.
type mailbox struct {
	id            int64
	name, address string
}

func newMailbox(t *testing.T, c *persona.Clerk, values gt.Args) mailbox {
	t.Helper()
	m := mailbox{name: gt.Unique("Contact"), address: odootest.NewAddress()}
	all := gt.Args{"name": m.name, "email": m.address}
	maps.Copy(all, values)
	m.id = c.Admin.Create(t, "res.partner", all)
	return m
}

// onlyMail returns the one mail that the contact has got, which must have so many PDFs and no other file.
func (m mailbox) onlyMail(t *testing.T, pdfs int) odootest.Mail {
	t.Helper()
	mails := odootest.Mails(t, m.address)
	if len(mails) != 1 || len(mails[0].Attachments) != pdfs {
		t.Fatalf("%s has %d mails, and wants one with %d files", m.address, len(mails), pdfs)
	}
	for name, content := range mails[0].Attachments {
		if !bytes.HasPrefix(content, []byte("%PDF")) {
			t.Errorf("%s is no PDF", name)
		}
	}
	return mails[0]
}

// approvePrinting approves a change that prints, and waits for it if it is a plan.
func approvePrinting(t *testing.T, c *persona.Clerk, change gt.Change) gt.Change {
	t.Helper()
	defer odootest.LockPrinting(t)()
	c.Page(t, change).Submit(t, "Approve", nil)
	return c.Await(t, change, "applied", strings.TrimSpace(strings.Repeat("applied ", len(change.Steps))))
}

// serverThatHangsUp greets as a mail server does, and drops the connection when it is offered a mail.
func serverThatHangsUp(t *testing.T) (port int) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	gt.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = conn.Write([]byte("220 Hello\r\n"))
			for lines := bufio.NewScanner(conn); lines.Scan() && strings.EqualFold(lines.Text()[:4], "EHLO"); {
				_, _ = conn.Write([]byte("250 Hello\r\n"))
			}
			_ = conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func TestSendDocument(t *testing.T) {
	t.Parallel()
	c := newPerson(t, `res.partner: {allow: [read, create]}, product.product: {allow: [read]},
		sale.order: {allow: [read, create], methods: [send_document, action_confirm], reports: [sale.report_saleorder]},
		sale.order.line: {allow: [read, create]}, account.move.line: {allow: [read, create]},
		account.move: {allow: [read, create], methods: [send_document, action_post],
			reports: [account.report_invoice_with_payments]},
		purchase.order: {allow: [read], methods: [send_document], reports: [purchase.report_purchasequotation]}`,
		"sales_team.group_sale_salesman", "account.group_account_invoice", "purchase.group_purchase_user",
		"base.group_partner_manager")
	elsewhere := c.Admin.Search(t, "res.company", []any{[]any{"name", "=", "My Company (Chicago)"}})[0]
	c.Admin.Write(t, "res.users", c.User.ID, gt.Args{"company_ids": []any{[]any{4, elsewhere}}})
	const tool = "call_model_method"
	send := func(model string, ids any, values gt.Args) gt.Args {
		return action(model, "send_document", ids, values)
	}
	lines := []gt.Args{{"product_id": c.Admin.Create(t, "product.product", gt.Args{
		"name": gt.Unique("Service"), "type": "service", "list_price": 120, "taxes_id": []any{},
	})}}
	newOrder := func(t *testing.T, model string, contact int64) int64 {
		if model == "purchase.order" {
			return c.User.Create(t, model, gt.Args{"partner_id": contact})
		}
		return c.User.Create(t, model, gt.Args{"partner_id": contact, "order_line": [][]any{{0, 0, lines[0]}}})
	}
	follow := func(t *testing.T, order int64, follower mailbox) {
		c.Admin.Call(t, nil, "sale.order", "message_subscribe", []any{[]int64{order}, []int64{follower.id}}, nil)
	}
	// newTemplate attaches no report. Its values have their expressions between << and >>.
	newTemplate := func(t *testing.T, values gt.Args) int64 {
		marks := strings.NewReplacer("<<", "{{", ">>", "}}")
		if c.Gateway.Odoo.Major == 14 {
			marks = strings.NewReplacer("<<", "${", ">>", "}")
		}
		all := gt.Args{
			"name": gt.Unique("Template"), "model_id": c.Gateway.Odoo.Ref(t, "sale.model_sale_order"),
			"subject": "About <<object.name>>", "body_html": "<p>Hello</p>", "use_default_to": false,
			"partner_to": "<<object.partner_id.id>>", "email_from": "sales@example.com",
		}
		maps.Copy(all, values)
		for _, field := range []string{"subject", "partner_to"} {
			all[field] = marks.Replace(all[field].(string))
		}
		return c.Admin.Create(t, "mail.template", all)
	}

	t.Run("a second company's quotation goes to its customer and its followers, as shown", func(t *testing.T) {
		t.Parallel()
		customer, follower := newMailbox(t, c, gt.Args{"lang": "fr_FR"}), newMailbox(t, c, nil)
		order := c.User.Create(t, "sale.order", gt.Args{
			"partner_id": customer.id, "company_id": elsewhere, "order_line": [][]any{{0, 0, lines[0]}},
			"warehouse_id": c.Admin.Search(t, "stock.warehouse", []any{[]any{"company_id", "=", elsewhere}})[0],
			"team_id":      false,
		})
		follow(t, order, follower)
		change := c.Propose(t, tool, send("sale.order", order, nil))
		page := c.Page(t, change)
		gt.Contains(t, gt.JSON(t, change.Preview), customer.address)
		gt.Lacks(t, gt.JSON(t, change.Preview), "Bonjour")
		c.ExpectField(t, "sale.order", order, "state", "draft")
		printed := []any{[]any{"name", "like", c.Values(t, "sale.order", order, "name")["name"]}}
		gt.Same(t, len(c.User.Search(t, "ir.attachment", printed)), 0)
		unlock := odootest.LockPrinting(t)
		link := regexp.MustCompile(`href="([^"]*report_saleorder[^"]*)"`).FindStringSubmatch(page.Body)
		gt.Same(t, len(link), 2)
		gt.Contains(t, c.Browser.Get(t, html.UnescapeString(link[1])).Body, "%PDF")
		unlock()

		gt.SameJSON(t, approvePrinting(t, c, change).Result, `{"mail":"sent"}`)
		mail := customer.onlyMail(t, 1)
		gt.Contains(t, mail.Text, "Bonjour", "120,00")
		gt.Contains(t, page.Text(), customer.address, follower.address, mail.Subject, "Bonjour", "120,00")
		gt.Same(t, follower.onlyMail(t, 1).Subject, mail.Subject)
		c.ExpectField(t, "sale.order", order, "state", "sent")
	})

	t.Run("a new customer's order, in one plan from an API key, with a text that stays text", func(t *testing.T) {
		t.Parallel()
		key, customer := *c, mailbox{address: odootest.NewAddress()}
		key.App = c.Gateway.App(gt.NewKey(t, c.User))
		const text = `{{ 6*7 }} ${6*7} <t t-out="6*7"/> <b>bold</b> https://example.com/?token=own`
		change := key.Propose(t, "propose_plan", plan(
			step("customer", "create_record", gt.Create("res.partner", gt.Args{
				"name": gt.Unique("Contact"), "email": customer.address,
			})),
			step("order", "create_record", gt.Create("sale.order", gt.Args{
				"partner_id": "$customer", "order_line": lines,
			})),
			step("", tool, gt.ActionOn("sale.order", "order", "action_confirm")),
			step("", tool, send("sale.order", "$order", gt.Args{
				"subject": "Your\n" + text, "body": "Dear all,\n\n" + text,
			})),
		))
		gt.Contains(t, c.Page(t, change).Text(), customer.address, "Your "+text, "Dear all, "+text, "Confirmation")
		approvePrinting(t, &key, change)
		mail := customer.onlyMail(t, 1)
		gt.Same(t, mail.Subject, "Your "+text)
		gt.Contains(t, mail.HTML, "<p>Dear all,</p>", "{{ 6*7 }} ${6*7} &lt;t t-out=", "&lt;b&gt;bold")
	})

	t.Run("an invoice is made, posted and sent in one plan, and only by email", func(t *testing.T) {
		t.Parallel()
		byPost := gt.Args{
			"street": "1 Main St", "city": "Lyon", "zip": "69001", "country_id": c.Gateway.Odoo.Ref(t, "base.fr"),
		}
		if c.Gateway.Odoo.Major >= 18 {
			byPost["invoice_sending_method"] = "snailmail"
		}
		customer := newMailbox(t, c, byPost)
		odootest.LockInvoices(t)
		change := c.Propose(t, "propose_plan", plan(
			step("invoice", "create_record", gt.Create("account.move", gt.Args{
				"move_type": "out_invoice", "partner_id": customer.id, "invoice_line_ids": lines,
			})),
			step("", tool, gt.ActionOn("account.move", "invoice", "action_post")),
			step("", tool, send("account.move", "$invoice", nil)),
		))
		gt.Contains(t, c.Page(t, change).Text(), customer.address, "Invoice: Send")
		invoice := approvePrinting(t, c, change).Steps[0].IDs[0]
		gt.Contains(t, customer.onlyMail(t, 1).Subject, c.Values(t, "account.move", invoice, "name")["name"].(string))
		c.ExpectField(t, "account.move", invoice, "is_move_sent", true)
		gt.Same(t, len(c.Admin.Search(t, "snailmail.letter", []any{[]any{"partner_id", "=", customer.id}})), 0)
	})

	t.Run("requests for quotation go each to its vendor", func(t *testing.T) {
		t.Parallel()
		vendors := []mailbox{newMailbox(t, c, nil), newMailbox(t, c, nil)}
		orders := []int64{newOrder(t, "purchase.order", vendors[0].id), newOrder(t, "purchase.order", vendors[1].id)}
		done := approvePrinting(t, c, c.Propose(t, tool, send("purchase.order", orders, nil)))
		gt.Same(t, done.States, []string{"sent", "sent"})
		for i, vendor := range vendors {
			number := c.Values(t, "purchase.order", orders[i], "name")["name"].(string)
			gt.Contains(t, vendor.onlyMail(t, 1).Text, vendor.name, number)
		}
		c.RunInOdoo(t, "purchase.order", orders[0], "button_confirm")
		c.Fails(t, tool, send("purchase.order", orders[0], nil), "actions.report_needed",
			"purchase.report_purchaseorder")
	})

	t.Run("to names other contacts, and a link's token is sent but not kept", func(t *testing.T) {
		t.Parallel()
		customer, one, other := newMailbox(t, c, nil), newMailbox(t, c, nil), newMailbox(t, c, nil)
		template := newTemplate(t, gt.Args{"body_html": `<a href="https://example.com/my?access_token=s3cr3t">Pay</a>`})
		change := c.Apply(t, tool, send("sale.order", newOrder(t, "sale.order", customer.id), gt.Args{
			"to":       []string{one.name, strings.ToUpper(other.address)},
			"template": c.Values(t, "mail.template", template, "name")["name"],
		}), one.address, other.address, "Pay (https://example.com/my?access_token=hidden")
		gt.Lacks(t, gt.JSON(t, change)+c.Page(t, change).Body, "s3cr3t")
		gt.Contains(t, one.onlyMail(t, 0).HTML+other.onlyMail(t, 0).HTML, "s3cr3t")
		gt.Same(t, len(odootest.Mails(t, customer.address)), 0)
	})

	t.Run("a template's own recipients", func(t *testing.T) {
		t.Parallel()
		customer, copied := newMailbox(t, c, nil), newMailbox(t, c, nil)
		order, unknown := newOrder(t, "sale.order", customer.id), odootest.NewAddress()
		withCopy := func(address string) gt.Args {
			return send("sale.order", order, gt.Args{"template": newTemplate(t, gt.Args{"email_cc": address})})
		}
		c.Fails(t, tool, withCopy(unknown), "send.template_address")
		gt.Same(t, len(c.Admin.Search(t, "res.partner", []any{[]any{"email", "=", unknown}})), 0)
		c.Apply(t, tool, withCopy(copied.address), customer.address, copied.address)
		gt.Same(t, copied.onlyMail(t, 0).Subject, customer.onlyMail(t, 0).Subject)
	})

	t.Run("a mail that fails is reported", func(t *testing.T) {
		t.Parallel()
		gone, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		gt.Must(t, err)
		gt.Must(t, gone.Close())
		server := c.Admin.Create(t, "ir.mail_server", gt.Args{ // archived, or Odoo would use it for all mail
			"name": "Gone", "smtp_host": "127.0.0.1", "smtp_port": gone.Addr().(*net.TCPAddr).Port, "active": false,
		})
		order := newOrder(t, "sale.order", newMailbox(t, c, nil).id)
		done := c.Apply(t, tool, send("sale.order", order, gt.Args{
			"template": newTemplate(t, gt.Args{"mail_server_id": server}),
		}))
		gt.SameJSON(t, done.ExpectError(t, "send.failed").Result, `{"mail":"failed"}`)
	})

	t.Run("a mail server that hangs up after the message is saved does not make it look unsent", func(t *testing.T) {
		t.Parallel()
		if c.Gateway.Odoo.Major > 14 {
			t.Skip("this Odoo uses no archived server, and an active one would get the mail of other tests")
		}
		server := c.Admin.Create(t, "ir.mail_server", gt.Args{
			"name": "Rude", "smtp_host": "127.0.0.1", "smtp_port": serverThatHangsUp(t), "active": false,
		})
		template := newTemplate(t, gt.Args{"mail_server_id": server})
		orders := []int64{
			newOrder(t, "sale.order", newMailbox(t, c, nil).id), newOrder(t, "sale.order", newMailbox(t, c, nil).id),
		}
		done := c.Apply(t, tool, send("sale.order", orders, gt.Args{"template": template}))
		gt.Same(t, done.States, []string{"sent", "sent"})
		gt.Same(t, strings.Count(gt.JSON(t, done.Result), `"mail":"queued"`), 3)
	})

	t.Run("a mail that is put off is reported as queued", func(t *testing.T) {
		t.Parallel()
		if c.Gateway.Odoo.Major < 17 {
			t.Skip("this Odoo's dialog puts no mail off")
		}
		customer := newMailbox(t, c, nil)
		done := c.Apply(t, tool, send("sale.order", newOrder(t, "sale.order", customer.id), gt.Args{
			"template": newTemplate(t, gt.Args{"scheduled_date": "2099-01-01 00:00:00"}),
		}), "puts it off")
		gt.SameJSON(t, done.Result, `{"mail":"queued"}`)
		gt.Same(t, len(odootest.Mails(t, customer.address)), 0)
	})

	t.Run("a hidden address is not shown, but binds, and no template carries a hidden value off", func(t *testing.T) {
		t.Parallel()
		c := newPerson(t, `res.partner: {allow: [read], hide: [email]},
			sale.order: {allow: [read], hide: [origin], methods: [send_document],
				reports: [sale.report_saleorder]}`,
			"sales_team.group_sale_salesman_all_leads")
		customer := newMailbox(t, c, nil)
		change := c.Propose(t, tool, send("sale.order", newOrder(t, "sale.order", customer.id), nil))
		gt.Lacks(t, gt.JSON(t, change)+c.Page(t, change).Body, customer.address)
		c.Admin.Write(t, "res.partner", customer.id, gt.Args{"email": odootest.NewAddress()})
		c.Press(t, change, "Approve", "stale")
		c.Fails(t, tool, send("sale.order", newOrder(t, "sale.order", c.Admin.Create(t, "res.partner", gt.Args{
			"name": gt.Unique("Contact"),
		})), nil), "actions.refusal_withheld")

		order := newOrder(t, "sale.order", customer.id)
		telling := gt.Args{"template": newTemplate(t, gt.Args{"subject": "From <<object.origin>>"})}
		c.Fails(t, tool, send("sale.order", order, telling), "send.template_hidden")
		c.Propose(t, tool, send("sale.order", order, gt.With(telling, "subject", "Your order")))
	})

	t.Run("another address or follower makes it stale", func(t *testing.T) {
		t.Parallel()
		customer := newMailbox(t, c, nil)
		order := newOrder(t, "sale.order", customer.id)
		for _, change := range []func(){
			func() { c.Admin.Write(t, "res.partner", customer.id, gt.Args{"email": odootest.NewAddress()}) },
			func() { follow(t, order, newMailbox(t, c, nil)) },
		} {
			proposed := c.Propose(t, tool, send("sale.order", order, nil))
			change()
			c.Press(t, proposed, "Approve", "stale")
		}
		c.ExpectField(t, "sale.order", order, "state", "draft")
	})

	t.Run("refusals", func(t *testing.T) {
		t.Parallel()
		order := newOrder(t, "sale.order", c.NewContact(t))
		follow(t, order, newMailbox(t, c, nil))
		c.Fails(t, tool, send("sale.order", order, nil), "send.unreachable")
		c.Fails(t, tool, send("sale.order", order, gt.Args{
			"template": c.Gateway.Odoo.Ref(t, "account.email_template_edi_invoice"),
		}), "send.wrong_template")
		c.RunInOdoo(t, "sale.order", order, "action_cancel")
		c.Fails(t, tool, send("sale.order", order, nil), "send.wrong_state")

		odootest.LockInvoices(t)
		draft := func(kind string) int64 { return c.User.Create(t, "account.move", gt.Args{"move_type": kind}) }
		c.Fails(t, tool, send("account.move", draft("out_invoice"), nil), "send.not_posted")
		c.Fails(t, tool, send("account.move", draft("in_invoice"), nil), "send.not_for_customer")
	})
}
