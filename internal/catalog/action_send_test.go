package catalog

import "testing"

func TestWhatAReminderAsksFor(t *testing.T) {
	const today = "2027-03-01"
	item := func(kind, due string, amount float64) openItem {
		return openItem{move: Values{KindField: kind}, due: due, amount: amount, currency: "USD", named: true}
	}
	late := item("out_invoice", "2027-02-28", 100)
	held, inEuros := late, item("entry", today, -100)
	held.onHold, inEuros.currency = true, "EUR"
	for name, test := range map[string]struct {
		items []openItem
		owed  float64
		why   string
	}{
		"due today":            {[]openItem{item("out_invoice", today, 100)}, 0, "reminder.nothing_overdue"},
		"on hold":              {[]openItem{held}, 0, "reminder.nothing_overdue"},
		"a credit is deducted": {[]openItem{late, item("out_refund", "2027-04-01", -30.1)}, 69.9, ""},
		"paid but not matched": {[]openItem{late, item("entry", today, -100)}, 0, "reminder.covered"},
		"a refunded credit":    {[]openItem{late, item("out_refund", today, -30), item("entry", today, 30)}, 100, ""},
		"no invoice, no claim": {[]openItem{late, item("entry", "2020-01-01", 500)}, 100, ""},
		"another currency":     {[]openItem{late, inEuros}, 100, ""},
	} {
		t.Run(name, func(t *testing.T) {
			account := customerAccount{balances: balancesOf(test.items, today)}
			same(t, account.balances[0].total(), test.owed)
			same(t, string(account.whyNotDue()), test.why)
		})
	}
}

func TestAPlannedPaymentSettlesTheOldestInstalment(t *testing.T) {
	invoice := Values{"id": 1.0, KindField: "out_invoice", "state": "posted", "amount_residual": 80.0}
	items := withNamedInvoice([]openItem{{move: invoice, amount: 30}, {move: invoice, amount: 70}}, invoice, true)
	same(t, []float64{items[0].amount, items[1].amount}, []float64{10, 70})
}

func TestReminderLanguages(t *testing.T) {
	for lang, want := range map[string]string{"de_CH": "de", "zh_CN": "zh_CN", "zh_TW": "", "en_GB": "en"} {
		wording, inEnglish := wordingFor(lang)
		if same(t, inEnglish, want == ""); inEnglish {
			want = "en"
		}
		same(t, wording, reminderWordings[want])
	}
	for format, want := range map[string]string{"%d.%m.%Y": "05.03.2027", "%d %b %Y": "2027-03-05", "": "2027-03-05"} {
		same(t, statementStyle{dateFormat: format}.date("2027-03-05"), want)
	}
}

func TestAMailHasTheWorstStatusOfItsRecipients(t *testing.T) {
	m := outgoingMail{recipients: []Recipient{{ID: 1, Named: true}, {ID: 2}, {ID: 3, Obstacle: HasNoEmail}}}
	status := func(ofEach ...string) string {
		var notifications []Values
		for i, status := range ofEach {
			notifications = append(notifications, Values{
				"res_partner_id": []any{float64(i + 1), ""}, "notification_status": status,
			})
		}
		return m.status(notifications)
	}
	same(t, status("sent", "sent", "exception"), mailSent) // the page has said that the third is not reached
	same(t, status("sent", "ready"), mailQueued)
	same(t, status(), mailQueued)
	same(t, status("ready", "bounce"), mailFailed)
}
