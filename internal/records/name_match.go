package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// maxCandidates is how many records an error offers for a name that does not fit exactly one.
const maxCandidates = 5

// NameMatch is the records that a name in a change could stand for.
type NameMatch struct {
	// IDs has some of them, if there are many.
	IDs []int64

	model *UnfilteredModel
	name  string
}

// MatchName looks a name up. "7" is the id 7, unless a record is named so, as an account is by its code.
func (m *UnfilteredModel) MatchName(ctx context.Context, name string) (NameMatch, error) {
	ids, err := m.idsNamed(ctx, name, maxCandidates+1)
	id, isNumeral := numeralID(name)
	if isNumeral && len(ids) == 0 && (err == nil || fault.Is(err, fault.Invalid)) {
		return NameMatch{[]int64{id}, m, name}, nil
	} else if err != nil {
		return NameMatch{}, err
	}
	if isNumeral && !slices.Contains(ids, id) {
		numbered, err := m.ReadUnfiltered(ctx, []int64{id}, "display_name")
		if err != nil {
			return NameMatch{}, err
		} else if len(numbered) > 0 {
			ids = append(ids, id)
		}
	}
	return NameMatch{ids, m, name}, nil
}

// numeralID reads a text as an id. One that is too long for that is a name, such as a barcode.
func numeralID(text string) (id int64, ok bool) {
	id, err := strconv.ParseInt(text, 10, 32)
	return id, err == nil
}

// One returns the only record that matches. If there are several or none, its error offers candidates.
func (n NameMatch) One(ctx context.Context) (int64, error) {
	switch model := n.model.Name(); len(n.IDs) {
	case 1:
		return n.IDs[0], nil
	case 0:
		return 0, fault.New(fault.NotFound, "records.link_not_found", model, n.name, n.hint(ctx))
	default:
		return 0, fault.New(fault.Invalid, "records.link_ambiguous", n.name, model, n.model.candidates(ctx, n.IDs))
	}
}

func (n NameMatch) hint(ctx context.Context) locale.Message {
	if hint := catalog.For(n.model.Name()).NameHint; hint != "" {
		return locale.New(hint)
	}
	page, err := n.model.Search(ctx, Selection{Name: n.name, Limit: maxCandidates}, []string{"id"}, false)
	if err != nil || len(page.IDs) == 0 {
		return locale.New("records.hint_find_or_create")
	}
	return locale.New("records.hint_nearest", n.model.candidates(ctx, page.IDs))
}

// candidates lists the first few records, each as its id and name.
func (m *UnfilteredModel) candidates(ctx context.Context, ids []int64) string {
	found, _ := m.ReadUnfiltered(ctx, ids[:min(len(ids), maxCandidates)], "display_name") // only a hint is lost
	names := make([]string, len(found))
	for i, record := range found {
		name := cmp.Or(record.Text("display_name"), fmt.Sprintf("#%d", record.ID()))
		names[i] = fmt.Sprintf("%d (%.80s)", record.ID(), name)
	}
	return strings.Join(names, ", ")
}
