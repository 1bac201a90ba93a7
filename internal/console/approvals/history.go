package approvals

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/relevance"
)

const (
	historyPage = 50
	// maxSearched bounds the changes that one page of a search looks through.
	maxSearched = 2000
)

type history struct {
	Query         string
	Cards         []card
	Newest, Older string
	// SearchedTo is set if the search paused before it had filled the page.
	SearchedTo time.Time
}

func (p pages) history(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	page := history{Query: fmt.Sprintf("%.200s", strings.TrimSpace(r.FormValue("q")))}
	first, _ := strconv.ParseUint(r.FormValue("from"), 10, 31) // anything else is the first page
	if first > 0 {
		page.Newest = page.link(0)
	}
	if err := p.fill(r.Context(), &page, req, int(first)); err != nil {
		return err
	}
	return historyTemplate.Render(w, http.StatusOK, req.Frame, "History", page)
}

// fill adds the matching changes from a position on, and the link to those that follow.
func (p pages) fill(ctx context.Context, page *history, req *signin.Request, first int) error {
	query := relevance.Parse(page.Query)
	for at := first; ; {
		past, err := p.changes.History(ctx, req.User.ID, historyPage+1, at)
		for _, proposal := range past {
			if len(page.Cards) == historyPage || at == first+maxSearched {
				if page.Older = page.link(at); len(page.Cards) < historyPage {
					page.SearchedTo = proposal.Created
				}
				return nil
			}
			if at++; len(query) == 0 || query.Match(searchable(proposal)...).Complete() {
				page.Cards = append(page.Cards, card{Proposal: proposal, Heading: Heading(req.Frame, proposal)})
			}
		}
		if err != nil || len(past) <= historyPage {
			return err
		}
	}
}

func (h history) link(from int) string {
	values := url.Values{}
	if h.Query != "" {
		values.Set("q", h.Query)
	}
	if from > 0 {
		values.Set("from", strconv.Itoa(from))
	}
	return (&url.URL{Path: historyPath, RawQuery: values.Encode()}).String()
}

// searchable is the texts on a proposal's page.
func searchable(proposal *changes.Proposal) (parts []relevance.Part) {
	add := func(text fmt.Stringer) { parts = append(parts, relevance.Part{Text: text.String(), Weight: 1}) }
	var addEntries func([]change.Entry)
	addEntries = func(entries []change.Entry) {
		for _, entry := range entries {
			add(entry.Name)
			for _, row := range entry.Rows {
				add(row.Label)
				for _, value := range []*locale.Message{row.Old, row.New} {
					if value != nil {
						add(value)
					}
				}
				addEntries(row.Lines)
			}
		}
	}
	add(locale.Text(proposal.Title + " " + proposal.App + " " + card{Proposal: proposal}.StatusLabel().Word))
	for _, step := range proposal.Steps {
		add(step.Summary.Title)
		addEntries(slices.Concat(step.Summary.Entries, step.Outcome.Journal))
	}
	return parts
}
