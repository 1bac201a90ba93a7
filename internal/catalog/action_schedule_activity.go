package catalog

import (
	"cmp"
	"context"

	"odoo-mcpd/internal/kit/locale"
)

const activityModel = "mail.activity"

var scheduleActivity = &BusinessAction{
	Method: "schedule_activity", Label: "Schedule an activity",
	Help:    "Plans a to-do, a call or the like on each record.",
	Phrases: phrases("schedule activity, plan activity, schedule call, remind me, follow up, add todo"),
	Parameters: []Parameter{
		{Name: "summary", Aliases: list("name title subject"), Type: Char, Required: true},
		{Name: "due", Aliases: list("date date_deadline deadline due_date"), Type: Date, Required: true},
		{
			Name: "type", Aliases: list("activity_type activity_type_id"),
			Type: Link, Relations: list("mail.activity.type"), Help: "By default, a to-do",
		},
		{
			Name: "user", Aliases: list("user_id assignee assigned_to"), Type: Link, Relations: list("res.users"),
			Help: "By default, the person",
		},
	},
	Requires: "activity_ids", Rights: []Right{{Operation: "write"}, {activityModel, "create"}},
	Button:  Button{Title: "activity.title", Makes: activityModel, Contained: true},
	Prepare: prepareActivity, Summarizes: true, Undoable: true,
}

func prepareActivity(ctx context.Context, env Env, a Action) (p Prediction, _ error) {
	kind, err := activityType(ctx, env, a)
	if err != nil {
		return p, err
	}
	users, err := env.Read(ctx, "res.users", []int64{cmp.Or(a.Form.ref("user"), a.User)}, "share")
	switch {
	case err != nil:
		return p, err
	case kind == nil:
		return refusal("activity.no_type"), nil
	case len(users) == 0 || users[0].has("share"):
		return refusal("activity.outside_user"), nil
	}
	user, due := users[0], Values{"date_deadline": a.Form["due"]}
	label := func(field string) locale.Message { return env.Label(ctx, Field{activityModel, field}) }
	rows := []Row{
		{Name: "summary", Label: label("summary"), Value: locale.Text(a.Form.text("summary"))},
		{Name: "type", Label: label("activity_type_id"), Value: kind.name()},
		{
			Name: "due", Label: label("date_deadline"), From: []Field{{a.Model, "id"}},
			Value: env.Show(ctx, Field{activityModel, "date_deadline"}, due),
		},
		{Name: "user", Label: label("user_id"), Value: user.name(), Role: Notice},
	}
	if user.id() != a.User {
		p.Warnings = append(p.Warnings, locale.New("warning.assigned", user.name()))
	}
	if a.Form.text("due") < a.Today {
		p.Warnings = append(p.Warnings, locale.New("activity.overdue"))
	}
	var activities []Values
	for _, record := range a.Records {
		p.Entries = append(p.Entries, Entry{Name: record.name(), Record: Ref{a.Model, record.id()}})
		activities = append(activities, Values{
			"res_id": record.id(), "summary": a.Form["summary"], "date_deadline": a.Form["due"],
			"activity_type_id": kind.id(), "user_id": user.id(),
		})
	}
	p.Entries = append(p.Entries, Entry{Rows: rows})
	p.Basis = []any{kind.id(), user.id()}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) {
		// Only the context lets an ordinary user say which model it is for.
		made, err := sender.Send(ctx, createCall(activityModel, Values{"default_res_model": a.Model}, activities...))
		return Outcome{Made: idsIn(made)}, err
	}
	return p, nil
}

// activityType returns the type that was given or else Odoo's default. It is nil if that is for another model.
func activityType(ctx context.Context, env Env, a Action) (Values, error) {
	id := a.Form.ref("type")
	if id == 0 {
		answer, err := env.Ask(ctx, Call{
			Model: activityModel, Method: "default_get", Args: []Arg{{"fields", list("activity_type_id")}},
			Context: Values{"default_res_model": a.Model},
		})
		if err != nil {
			return nil, err
		}
		defaults, _ := answer.(map[string]any)
		id = int64(Values(defaults).number("activity_type_id"))
	}
	found, err := env.Read(ctx, "mail.activity.type", []int64{id}, "res_model")
	if len(found) == 0 || found[0].has("res_model") && found[0].text("res_model") != a.Model {
		return nil, err
	}
	return found[0], nil
}
