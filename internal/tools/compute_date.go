package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/records"
)

type computeDateArguments struct {
	Expression string `arg:"expression,required" aliases:"query date"`
	From       string `arg:"from"`
	Field      string `arg:"field"`
	Company    string `arg:"company" aliases:"company_id"`
}

type computedDate struct {
	Date     string `json:"date,omitzero"`
	Weekday  string `json:"weekday,omitzero"`
	Datetime string `json:"datetime,omitzero"`
	// Start and End are the first and last day of a range.
	Start string `json:"start,omitzero"`
	End   string `json:"end,omitzero"`
	// StartsAt and EndsBefore bound the days on the person's clock.
	StartsAt   string      `json:"starts_at,omitzero"`
	EndsBefore string      `json:"ends_before,omitzero"`
	TimeZone   string      `json:"time_zone"`
	Domain     [][3]string `json:"domain"`
	Note       string      `json:"note,omitzero"`
}

var computeDate = define(Tool{
	Name: "compute_date", Title: "Compute a date",
	Description: "Turn English such as next friday 3pm, +45 days or this fiscal year into dates. " +
		"A domain takes all but fiscal periods as they are.",
}, func(ctx context.Context, call *Call, args computeDateArguments) (*computedDate, error) {
	reader, err := call.reader(ctx, companyLangArguments{Company: args.Company})
	if err != nil {
		return nil, err
	}
	now, err := reader.Moment(cmp.Or(args.From, "now"))
	if err != nil {
		return nil, fault.Within("from", err)
	}
	fiscal, err := reader.FiscalYearFor(ctx, args.Expression)
	if err != nil {
		return nil, err
	}
	span, err := dates.Compute(args.Expression, now, fiscal)
	if err != nil {
		return nil, err
	}
	notes := reader.Notes()
	if code, ok := clockChangeNotes[span.Change]; ok {
		notes = append(notes, locale.New(code).String())
	}
	result := describeSpan(span, now.Location(), cmp.Or(strings.TrimSpace(args.Field), "date"))
	result.TimeZone, result.Note = call.User.Zone.String(), noteOf(notes)
	return result, nil
})

var clockChangeNotes = map[dates.ClockChange]locale.Code{
	dates.Skipped: "dates.time_skipped", dates.Repeated: "dates.time_repeated",
}

// describeSpan writes the domain with plain dates.
// They suit a datetime too, where the gateway reads them as the person's whole days.
func describeSpan(span dates.Span, zone *time.Location, field string) *computedDate {
	if moment := span.Moment.In(zone); !moment.IsZero() {
		written := moment.Format(records.TimeLayout)
		return &computedDate{
			Date: moment.Format(time.DateOnly), Weekday: moment.Weekday().String(), Datetime: written,
			Domain: [][3]string{{field, ">=", written}},
		}
	}
	first, last, days := span.First.Format(time.DateOnly), span.Last.Format(time.DateOnly), span.In(zone)
	result := &computedDate{
		StartsAt: days.Start.Format(records.TimeLayout), EndsBefore: days.End.Format(records.TimeLayout),
		Domain: [][3]string{{field, ">=", first}, {field, "<=", last}},
	}
	if first == last {
		result.Date, result.Weekday = first, span.First.Weekday().String()
	} else {
		result.Start, result.End = first, last
	}
	return result
}
