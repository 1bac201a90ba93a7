package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/policy"
)

func (g guide) reportLeads() (leads []lead) {
	for _, report := range catalog.Reports() {
		follow := func(ctx context.Context) (*example, error) {
			if can, err := g.reader.CanReport(ctx, report); !can {
				return nil, err
			}
			return &example{Gives: report.Help, Tool: getReport.Name, Arguments: g.reportArguments(report)}, nil
		}
		leads = append(leads, lead{g.question.words.Cover(report.Phrases), report.Name, follow})
	}
	return leads
}

func (g guide) reportArguments(report catalog.Report) object {
	period, compareTo := g.question.period, g.question.compareTo
	if report.Covers == catalog.UntilLastDay {
		now := time.Now().In(g.call.User.Zone)
		if span, _ := dates.Compute(period, now, dates.CalendarYear); span.Last.Before(dates.Day(now).Last) {
			period = ""
		}
		compareTo = ""
	}
	return object{{"report", report.Name}}.withText("period", period).withText("compare_to", compareTo).
		withText("group_by", groupingIn(g.question.topic, report.GroupBy))
}

// groupingIn picks the grouping that a question names: one after "by" or "per", or else the first. Of "vendor bills" the
// second word counts. It is "" for the default.
func groupingIn(words relevance.Sentence, choices []string) (picked string) {
	var previous string
	for _, word := range words {
		word = strings.ToLower(word)
		singular := relevance.Singular(word)
		choice := cmp.Or(catalog.GroupByAliases[word], catalog.GroupByAliases[singular], singular)
		stressed := slices.Contains([]string{"by", "per", "each", picked}, previous)
		if previous = choice; slices.Contains(choices, choice) && (picked == "" || stressed) {
			picked = choice
		}
	}
	if picked == choices[0] {
		return ""
	}
	return picked
}

var (
	dayPhrases = []string{
		"need|require attention", "my day|agenda|priority", "on my plate", "morning|daily briefing|overview|summary",
		"i do|have|focus today|now", "anything|what urgent", "waiting for|on me", "catch me up",
	}
	contactPhrases = []string{
		"brief|briefing|overview|summary|summarize|summarise|background|everything|history $name",
		"brief|briefing|overview|summary|summarize|summarise|everything customer|client|vendor|supplier|contact",
		"picture|profile|rundown $name", "tell|know about $name",
		"meeting|call|visit $name before|prepare|prep", "how $name doing|going",
		"stand|going|happening|situation with $name", "$name owe", "$name owe us", "we owe $name",
	}
)

func (g guide) overviewLeads() []lead {
	const tool = "get_overview"
	day := func(context.Context) (*example, error) {
		return &example{Gives: "What needs the person's attention today", Tool: tool, Arguments: object{}}, nil
	}
	contact := func(context.Context) (found *example, _ error) {
		if g.call.Grant.Allows("res.partner", policy.Read) {
			found = &example{
				Gives: "A contact's debts, sales, open business and latest messages", Tool: tool,
				Arguments: object{{"contact", cmp.Or(g.question.name, "<name or id>")}},
			}
		}
		return found, nil
	}
	words := g.question.words
	return []lead{{words.Cover(contactPhrases), tool, contact}, {words.Cover(dayPhrases), tool, day}}
}
