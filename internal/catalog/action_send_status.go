package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file sends some mails, and finds out what became of each.

const messageModel = "mail.message"

// What becomes of a mail.
const (
	mailSent   = "sent"
	mailQueued = "queued"
	mailFailed = "failed"
	// mailUnknown may or may not have left, and mailNotSent is not even in the chatter.
	mailUnknown = "unknown"
	mailNotSent = "not_sent"
)

var mailStatusTexts = map[string]locale.Code{
	mailSent: "send.status_sent", mailQueued: "send.status_queued", mailFailed: "send.status_failed",
	mailUnknown: "send.status_unknown", mailNotSent: "send.status_not_sent",
}

// mailing is the mails of one action.
type mailing struct {
	action Action
	mails  []*outgoingMail
	// lastMessage is the id of the person's latest message on their documents, before any was sent.
	lastMessage int64
}

// sendMails sends nothing until all the dialogs are filled in. It prints one document at a time, since each takes two
// of Odoo's workers.
func sendMails(ctx context.Context, sender Sender, a Action, mails []*outgoingMail) (done Outcome, err error) {
	calls := make([]Call, len(mails))
	for i, m := range mails {
		if calls[i], err = m.fillDialog(ctx, sender, a.Major); err != nil {
			return done, err
		}
	}
	all := mailing{action: a, mails: mails}
	last, err := sender.Search(ctx, Search{Model: messageModel, Where: all.posted(mails), Order: "id desc", Limit: 1})
	if err != nil {
		return done, err
	} else if len(last) > 0 {
		all.lastMessage = last[0].id()
	}
	posted, err := all.send(ctx, sender, calls)
	if posted == 0 {
		return done, err
	}
	statuses := all.statuses(ctx, sender, mails[:posted])
	if err != nil && !fault.IsRefusal(err) { // Odoo may still be at it
		statuses = append(statuses, mailUnknown)
	}
	statuses = append(statuses, slices.Repeat([]string{mailNotSent}, len(mails)-len(statuses))...)
	return all.outcome(statuses), err
}

// send returns how many of the messages are in the chatter. Odoo talks to the mail server after it has saved a message,
// so a call can fail although its mail waits in the queue. To report that failure would have the mail sent twice.
func (g mailing) send(ctx context.Context, sender Sender, calls []Call) (posted int, _ error) {
	for i, call := range calls {
		if _, err := sender.Send(ctx, call); err != nil {
			// If this fails too, the first failure is all that is known.
			if saved, _ := sender.Count(ctx, messageModel, g.posted(g.mails[i:i+1])); saved == 0 {
				return i, err
			}
		}
	}
	return len(calls), nil
}

// posted selects the person's new messages on the documents of some mails.
func (g mailing) posted(mails []*outgoingMail) domain.Node {
	return domain.And{
		fieldIs("model", g.action.Model), fieldIn("res_id", mailedDocuments(mails)...),
		fieldIs("message_type", "comment"), fieldIs("create_uid", g.action.User),
		domain.Condition{Path: "id", Operator: domain.Greater, Value: g.lastMessage},
	}
}

func mailedDocuments(mails []*outgoingMail) (ids []int64) {
	for _, m := range mails {
		ids = append(ids, m.document.id())
	}
	return ids
}

// statuses goes by the notifications of each mail's message, which anyone may read, unlike the mail.
func (g mailing) statuses(ctx context.Context, env Env, mails []*outgoingMail) (statuses []string) {
	messages, err := env.Search(ctx, Search{Model: messageModel, Where: g.posted(mails)}, "res_id")
	var notifications []Values
	if err == nil {
		where := fieldIn("mail_message_id", recordIDs(messages)...)
		notifications, err = env.Search(ctx, Search{Model: "mail.notification", Where: where},
			"mail_message_id", "res_partner_id", "notification_status")
	}
	if err != nil {
		return slices.Repeat([]string{mailUnknown}, len(mails))
	}
	for _, m := range mails {
		statuses = append(statuses, m.status(slices.DeleteFunc(slices.Clone(notifications), func(n Values) bool {
			return withID(messages, n.ref("mail_message_id")).number("res_id") != m.document.number("id")
		})))
	}
	return statuses
}

// outcome has the status of each mail, so that nobody sends again those that have left.
func (g mailing) outcome(statuses []string) Outcome {
	done := Outcome{Result: Values{"mail": worstStatus(statuses)}}
	var each []Values
	var problems []locale.Message
	for i, m := range g.mails {
		status := locale.New(mailStatusTexts[statuses[i]])
		each = append(each, Values{"record_id": m.document.id(), "mail": statuses[i]})
		done.Entries = append(done.Entries, Entry{
			Name: m.document.name(), Record: Ref{m.model, m.document.id()},
			Rows: []Row{{Name: "mail", Label: locale.New("send.email"), Value: status}},
		})
		switch statuses[i] {
		case mailFailed:
			problems = append(problems, locale.New("send.failed", m.document.name()))
		case mailUnknown:
			problems = append(problems, locale.New("send.unknown", m.document.name()))
		}
	}
	if done.Problem = locale.Join(" ", problems...); len(each) > 1 {
		done.Result["mails"] = each
	}
	return done
}

// status is the worst among those who were to be reached. A mail that its template puts off has no notification yet.
func (m *outgoingMail) status(notifications []Values) string {
	var statuses []string
	for _, r := range m.recipients {
		at := slices.IndexFunc(notifications, func(n Values) bool { return n.ref("res_partner_id") == r.ID })
		switch {
		case r.Obstacle != "" || at < 0 && !r.Named:
		case at < 0:
			statuses = append(statuses, mailQueued)
		case notifications[at].text("notification_status") == "sent":
			statuses = append(statuses, mailSent)
		case slices.Contains(list("exception bounce canceled"), notifications[at].text("notification_status")):
			statuses = append(statuses, mailFailed)
		default:
			statuses = append(statuses, mailQueued)
		}
	}
	return worstStatus(statuses)
}

func worstStatus(statuses []string) string {
	for _, status := range []string{mailNotSent, mailUnknown, mailFailed, mailQueued} {
		if slices.Contains(statuses, status) {
			return status
		}
	}
	return mailSent
}
