package catalog

import (
	"cmp"
	"context"
	"html"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/htmltext"
	"odoo-mcpd/internal/kit/locale"
)

// Odoo Community has no template for reminders. So the headings of the list are Odoo's own labels, which it has in
// every language, and the few sentences around it are here.

type reminderWording struct{ subject, opening, closing string }

// reminderWordings are by the first part of Odoo's code for a language, or by the whole code.
var reminderWordings = map[string]reminderWording{
	"en": {
		"Payment reminder",
		"Hello,\n\nAccording to our records, the invoices below are past their due date. Please pay the total shown.",
		"If you have already paid, please disregard this message. Thank you.",
	},
	"da": {
		"Betalingspåmindelse",
		"Hej\n\nIfølge vores bogføring er nedenstående fakturaer forfaldne. Vi beder dig betale det samlede beløb.",
		"Hvis du allerede har betalt, kan du se bort fra denne besked. På forhånd tak.",
	},
	"de": {
		"Zahlungserinnerung",
		"Guten Tag,\n\nlaut unseren Unterlagen sind die folgenden Rechnungen überfällig. Bitte begleichen Sie den " +
			"Gesamtbetrag.",
		"Falls Sie bereits gezahlt haben, betrachten Sie diese Nachricht bitte als gegenstandslos. Vielen Dank.",
	},
	"es": {
		"Recordatorio de pago",
		"Buenos días:\n\nSegún nuestros registros, las siguientes facturas están vencidas. Le rogamos que abone el " +
			"total indicado.",
		"Si ya ha realizado el pago, ignore este mensaje. Gracias.",
	},
	"fr": {
		"Rappel de paiement",
		"Bonjour,\n\nSauf erreur de notre part, les factures ci-dessous sont échues. Nous vous remercions de régler " +
			"le total indiqué.",
		"Si vous avez déjà effectué ce règlement, veuillez ne pas tenir compte de ce message.",
	},
	"it": {
		"Sollecito di pagamento",
		"Buongiorno,\n\ndai nostri registri le seguenti fatture risultano scadute. La preghiamo di saldare il totale " +
			"dovuto.",
		"Se ha già effettuato il pagamento, La preghiamo di ignorare questo messaggio. Grazie.",
	},
	"nl": {
		"Betalingsherinnering",
		"Goedendag,\n\nVolgens onze administratie zijn de onderstaande facturen vervallen. Wij verzoeken u het " +
			"totaalbedrag te voldoen.",
		"Als u al hebt betaald, kunt u dit bericht als niet verzonden beschouwen. Dank u wel.",
	},
	"pl": {
		"Przypomnienie o płatności",
		"Dzień dobry,\n\nwedług naszych danych minął termin płatności poniższych faktur. Prosimy o uregulowanie " +
			"podanej kwoty.",
		"Jeśli płatność została już dokonana, prosimy zignorować tę wiadomość. Dziękujemy.",
	},
	"pt": {
		"Lembrete de pagamento",
		"Olá,\n\nDe acordo com os nossos dados, as faturas abaixo estão vencidas. Pedimos que efetue o pagamento do " +
			"total indicado.",
		"Caso já tenha efetuado o pagamento, por favor ignore esta mensagem. Agradecemos a atenção.",
	},
	"ro": {
		"Reamintire de plată",
		"Bună ziua,\n\nConform evidențelor noastre, facturile de mai jos au depășit scadența. Vă rugăm să achitați " +
			"totalul indicat.",
		"Dacă ați efectuat deja plata, vă rugăm să ignorați acest mesaj. Vă mulțumim.",
	},
	"sv": {
		"Betalningspåminnelse",
		"Hej!\n\nEnligt vår bokföring har fakturorna nedan förfallit. Vänligen betala det totala beloppet.",
		"Om du redan har betalat kan du bortse från det här meddelandet. Tack.",
	},
	"tr": {
		"Ödeme hatırlatması",
		"Merhaba,\n\nKayıtlarımıza göre aşağıdaki faturaların vadesi geçmiştir. Belirtilen toplam tutarı ödemenizi " +
			"rica ederiz.",
		"Ödemeyi yaptıysanız lütfen bu mesajı dikkate almayın. Teşekkür ederiz.",
	},
	"ja": {
		"お支払いのお願い",
		"いつもお世話になっております。\n\n下記の請求書はお支払期限を過ぎております。合計金額のお支払いをお願いいたします。",
		"行き違いでお支払い済みの場合は、ご容赦ください。",
	},
	"zh_CN": {"付款提醒", "您好：\n\n根据我们的记录，以下发票已逾期。请支付所列总额。", "如您已付款，请忽略此邮件。谢谢。"},
}

func wordingFor(lang string) (_ reminderWording, inEnglish bool) {
	language, _, _ := strings.Cut(lang, "_")
	own := cmp.Or(reminderWordings[lang], reminderWordings[language])
	return cmp.Or(own, reminderWordings["en"]), own.subject == ""
}

// writeReminders puts each into its recipient's language.
func writeReminders(ctx context.Context, env Env, a Action, reminders []*reminder) error {
	styles := map[string]statementStyle{}
	for _, r := range reminders {
		companies, err := env.Read(ctx, "res.company", []int64{r.company})
		if len(companies) == 0 {
			return err
		}
		if _, known := styles[r.lang]; !known && !a.Planned {
			if styles[r.lang], err = readStatementStyle(ctx, env, r.lang, r.document.id()); err != nil {
				return err
			}
		}
		r.write(a, companies[0].text("display_name"), styles[r.lang])
	}
	return nil
}

// reminderLayout is the frame of the mail. Odoo's usual one would start with the full amount of one invoice.
const reminderLayout = "mail.mail_notification_light"

// write lets the caller's text take the place of all our sentences.
func (r *reminder) write(a Action, company string, style statementStyle) {
	wording, inEnglish := wordingFor(r.lang)
	r.inEnglish = inEnglish && (!a.Form.has("subject") || !a.Form.has("body"))
	r.subject = oneLine(cmp.Or(a.Form.text("subject"), company+": "+wording.subject))
	r.body = htmltext.Paragraphs(cmp.Or(a.Form.text("body"), wording.opening))
	if a.Planned { // a draft has no number yet
		return
	}
	for _, b := range r.balances {
		if b.total() > 0 {
			r.body += style.table(b)
		}
	}
	if !a.Form.has("body") {
		r.body += htmltext.Paragraphs(wording.closing)
	}
	r.dialog.context = Values{
		"lang": r.lang, "model_description": style.invoice,
		"default_email_layout_xmlid": reminderLayout, "custom_layout": reminderLayout, // the second up to Odoo 15
	}
}

// statementStyle is how a language writes a list of open items.
type statementStyle struct {
	lang, dateFormat string
	// These are Odoo's words.
	invoice, number, due, open, total string
}

func readStatementStyle(ctx context.Context, env Env, lang string, invoice int64) (statementStyle, error) {
	translated := env.With(Values{"lang": lang})
	label := func(field string) string { return translated.Label(ctx, Field{"account.move", field}).String() }
	style := statementStyle{
		lang: lang, number: label("name"), due: label("invoice_date_due"), open: label("amount_residual"),
		total: label(TotalField),
	}
	invoices, err := translated.Read(ctx, "account.move", []int64{invoice}, "type_name")
	if len(invoices) == 0 {
		return style, err
	}
	style.invoice = invoices[0].text("type_name")
	languages, err := env.Search(ctx, Search{Model: "res.lang", Where: fieldIs("code", lang)}, "date_format")
	if len(languages) > 0 {
		style.dateFormat = languages[0].text("date_format")
	}
	return style, err
}

func (s statementStyle) table(b balance) string {
	amount := func(value float64) string { return locale.Amount(value, b.currency).In(locale.Tag(s.lang)) }
	rows := statementRow("th", s.number, s.due, s.open)
	for _, item := range slices.Concat(b.overdue, b.credits) {
		rows += statementRow("td", item.move.text("name"), s.date(item.due), amount(item.amount))
	}
	return `<table style="margin-bottom:16px">` + rows + statementRow("th", s.total, "", amount(b.total())) + "</table>"
}

func statementRow(tag, name, date, amount string) string {
	cell := func(text, align string) string {
		return "<" + tag + ` style="padding:2px 16px 2px 0;text-align:` + align + `">` + html.EscapeString(text) +
			"</" + tag + ">\n" // for mail programs that drop the tags
	}
	return "<tr>" + cell(name, "left") + cell(date, "left") + cell(amount, "right") + "</tr>"
}

// date follows the language's format in Odoo, unless that needs the names of months or days.
func (s statementStyle) date(iso string) string {
	parts := strings.Split(iso, "-")
	if len(parts) != 3 {
		return iso
	}
	written := strings.NewReplacer("%Y", parts[0], "%m", parts[1], "%d", parts[2]).Replace(s.dateFormat)
	if written == "" || strings.Contains(written, "%") {
		return iso
	}
	return written
}
