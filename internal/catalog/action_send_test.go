package catalog

import (
	"context"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
)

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
		"on hold":              {[]openItem{held}, 0, "reminder.all_on_hold"},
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

// failingSender answers every mail with an error, and has saved the message of the first all the same.
type failingSender struct {
	Sender
	err   error
	sends int
}

func (s *failingSender) With(Values) Env                        { return s }
func (s *failingSender) Ask(context.Context, Call) (any, error) { return 1.0, nil }

func (s *failingSender) Search(context.Context, Search, ...string) ([]Values, error) { return nil, nil }

func (s *failingSender) Send(context.Context, Call) (any, error) {
	s.sends++
	return nil, s.err
}

func (s *failingSender) Count(context.Context, string, domain.Node) (int, error) {
	return 2 - s.sends, nil
}

func TestMailsThatStopHalfwayAreEachAccountedFor(t *testing.T) {
	for kind, second := range map[fault.Kind]string{fault.OdooRefused: mailNotSent, fault.Unanswered: mailUnknown} {
		var mails []*outgoingMail
		for _, id := range []float64{1, 2, 3} {
			mails = append(mails, &outgoingMail{document: Values{"id": id}, recipients: []Recipient{{Named: true}}})
		}
		sender := &failingSender{err: fault.New(kind, "fault.verbatim", "No")}
		done, err := sendMails(t.Context(), sender, Action{Major: 19}, mails)
		same(t, err, sender.err)
		same(t, done.Result, Values{"mail": mailNotSent, "mails": []Values{
			{"record_id": int64(1), "mail": mailQueued},
			{"record_id": int64(2), "mail": second},
			{"record_id": int64(3), "mail": mailNotSent},
		}})
	}
}
