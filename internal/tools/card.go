package tools

import (
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

// cardHints tell views.Card how to show a change. They reach the app, so they hold nothing of a record: a summary's
// Title, which names one, is for the person's page alone.
type cardHints struct {
	Lang  string `json:"lang"`
	Title string `json:"title,omitzero"`
	// Steps has the title of each step of a plan.
	Steps []string `json:"steps,omitempty"`
	// Preview has the captions of each object of the result's preview, and Sums those of its sums.
	Preview []captions `json:"preview,omitempty"`
	Sums    captions   `json:"sums,omitempty"`
}

// captions describe figures, by their fields.
type captions map[string]caption

type caption struct {
	Label string `json:"label"`
	// Numeric is true for a number, which the view writes in the person's way.
	Numeric bool     `json:"numeric,omitzero"`
	Total   bool     `json:"total,omitzero"`
	Lines   captions `json:"lines,omitempty"`
}

func captionOf(row change.Row) caption {
	numeric := row.New != nil && row.New.HasNumber()
	return caption{Label: row.Label.String(), Numeric: numeric, Total: row.Role == change.Total}
}

// cardResult answers with a change, and with the hints for its card.
func (c *Call) cardResult(proposal *changes.Proposal, answer changeResult) (Result, error) {
	hints := cardHints{
		Lang: locale.Tag(c.User.Lang).String(), Title: proposal.Title, Preview: answer.captions, Sums: captions{},
	}
	for _, step := range proposal.Steps {
		if title := step.Summary.AppTitle.String(); proposal.IsPlan() {
			hints.Steps = append(hints.Steps, title)
		} else {
			hints.Title = title
		}
		if step.IsBulk() {
			for _, sum := range step.Summary.Bulk.Sums {
				hints.Sums[sum.Field] = captionOf(sum)
			}
		}
	}
	return resultWithHints(answer, hints)
}
