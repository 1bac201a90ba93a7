package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/records"
)

const (
	// maxResultBytes keeps a result well inside what clients pass on to a model.
	maxResultBytes = 50_000
	maxNoteRunes   = 1000
	// valueBudget leaves room for a note and the other members of a result.
	valueBudget = maxResultBytes - 3*maxNoteRunes
)

// table is rows in the fewest tokens: each column is named once.
type table struct {
	Columns    []string         `json:"columns"`
	Rows       []jsontext.Value `json:"rows"`
	HasMore    bool             `json:"has_more"`
	NextOffset int              `json:"next_offset,omitzero"`
	Total      *int             `json:"total,omitzero"`
	Currency   string           `json:"currency,omitzero"`
	// URL opens a row's record in Odoo, once {id} is replaced.
	URL  string `json:"url,omitzero"`
	Note string `json:"note,omitzero"`
}

// tableOf keeps as many rows of a page as fit in a result, and says how to get the others.
func tableOf(page *records.Page, offset int, notes []string) (*table, error) {
	return tableBeside(0, page, offset, notes)
}

// tableBeside is tableOf for a result that has so many bytes of other members.
func tableBeside(taken int, page *records.Page, offset int, notes []string) (*table, error) {
	t := &table{Columns: page.Columns, HasMore: page.HasMore, Total: page.Total}
	room := bytesLeftAfter(page.Columns) - taken
	for i, row := range page.Rows {
		if i == 0 {
			var err error
			if notes, err = shorten(page.Columns, row, notes); err != nil {
				return nil, err
			}
		}
		encoded, err := exactjson.Encode(row)
		if err != nil {
			return nil, err
		}
		if room -= len(encoded) + 1; room < 0 && i > 0 {
			t.HasMore = true
			notes = slices.Insert(notes, 0,
				fmt.Sprintf("Only %d rows fit in 50 KB. Go on from next_offset, or ask for fewer fields.", i))
			break
		}
		t.Rows = append(t.Rows, encoded)
	}
	if t.HasMore {
		t.NextOffset = offset + len(t.Rows)
	}
	t.Note = noteOf(notes)
	return t, nil
}

func bytesLeftAfter(columns []string) int {
	room := valueBudget
	for _, name := range columns {
		room -= len(name) + len(`"",`)
	}
	return room
}

// shorten cuts the longest values of a row that would not fit in a result even alone, and adds a note that names them.
func shorten(columns []string, row []any, notes []string) ([]string, error) {
	sizes := make([]int, len(row))
	excess := len(row) - bytesLeftAfter(columns)
	for i, value := range row {
		encoded, err := exactjson.Encode(value)
		if err != nil {
			return nil, err
		}
		sizes[i] = len(encoded)
		excess += sizes[i]
	}
	var cut []string
	for excess > 0 {
		longest := slices.Index(sizes, slices.Max(sizes))
		// Halving at most spreads the loss over all the long values.
		row[longest] = cutTo(row[longest], max(0.5, 1-float64(excess+32)/float64(sizes[longest])))
		encoded, err := exactjson.Encode(row[longest])
		if err != nil || len(encoded) >= sizes[longest] {
			return notes, err // nothing is left to cut, and the result will be refused as too large
		}
		excess -= sizes[longest] - len(encoded)
		sizes[longest] = len(encoded)
		if !slices.Contains(cut, columns[longest]) {
			cut = append(cut, columns[longest])
		}
	}
	if cut == nil {
		return notes, nil
	}
	return slices.Insert(notes, 0,
		"Cut to fit in 50 KB (ask for one alone, or open the record in Odoo): "+strings.Join(cut, ", ")+"."), nil
}

// cutTo keeps a share of a text or a list, and nothing of any other value.
func cutTo(value any, share float64) any {
	switch value := value.(type) {
	case string:
		return strings.ToValidUTF8(value[:int(float64(len(value))*share)], "") + "…"
	case []any:
		if kept := int(float64(len(value)) * share); kept > 0 {
			return value[:kept]
		}
	}
	return nil
}

func noteOf(notes []string) string {
	return fmt.Sprintf("%.*s", maxNoteRunes, strings.Join(notes, " "))
}
