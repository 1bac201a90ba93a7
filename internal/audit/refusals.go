package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/store"
)

// needLine starts the last line of the detail of a refusal that a rule could lift.
const needLine = "\nNeeds: "

// CutNeed splits an entry's detail into its words and, if policy refused the call, what the call needed.
func CutNeed(detail string) (words string, need policy.Need, found bool) {
	words, encoded, _ := strings.Cut(detail, needLine)
	if need, found = policy.ParseNeed(encoded); !found {
		return detail, policy.Need{}, false
	}
	return words, need, true
}

// Refusal is how often policy has refused calls for the lack of one thing.
type Refusal struct {
	Need  policy.Need
	Calls int64
}

// latestRefusals is how many entries Refusals looks at, so that its time does not grow with the log.
const latestRefusals = 2000

// Refusals counts the latest refusals for policy since a time, and lists the commonest first.
func (l *Log) Refusals(ctx context.Context, since time.Time) ([]Refusal, error) {
	page, err := l.store.SearchLog(ctx, store.LogQuery{
		From: since, Where: map[store.LogFacet]string{store.ByEvent: string(PermissionDenied)},
	}, latestRefusals)
	calls := map[policy.Need]int64{}
	for _, entry := range page.Entries {
		if _, need, found := CutNeed(entry.Detail); found {
			calls[need]++
		}
	}
	var refusals []Refusal
	for need, count := range calls {
		refusals = append(refusals, Refusal{need, count})
	}
	slices.SortFunc(refusals, func(a, b Refusal) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Need.String(), b.Need.String()))
	})
	return refusals, err
}
