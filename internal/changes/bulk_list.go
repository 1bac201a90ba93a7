package changes

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/sheet"
	"odoo-mcpd/internal/store"
)

// outcomeWords name the status of a record in the list. One without a status has not been reached.
var outcomeWords = map[change.Status]string{
	"": "not sent", change.Applying: "in doubt", change.Unknown: "in doubt", change.Applied: "saved",
	change.Stale: "left out", change.Failed: "left out", change.Undone: "undone",
}

// ListOf returns a CSV file of all records of a bulk step, with what came of each. An existing record has a line for
// each field that is written.
func (s *Service) ListOf(ctx context.Context, proposal *Proposal, step *Step) ([]byte, error) {
	if !step.IsBulk() {
		return nil, fault.New(fault.NotFound, "changes.file_gone")
	}
	var file bytes.Buffer
	list, err := sheet.NewCSV(&file)
	if err == nil {
		err = list.Write([]string{"Row", "ID", "Name", "Outcome", "Reason", "Field", "Before", "After"})
	}
	for number := 0; number < step.Summary.Bulk.Chunks && err == nil; number++ {
		var c *chunk
		if c, err = s.loadChunk(ctx, proposal, step, number); err == nil {
			err = list.WriteAll(c.lines(step.Outcome.Restored))
		}
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, fault.New(fault.NotFound, "changes.file_gone")
	}
	return file.Bytes(), err
}

// lines lists a chunk's records. restored is true if the store is from a backup, after which more may have been sent.
func (c *chunk) lines(restored bool) (lines [][]string) {
	for i, item := range c.Items {
		var outcome change.ItemOutcome
		if i < len(c.outcome.Items) {
			outcome = c.outcome.Items[i]
		} else if restored {
			outcome.Status = change.Unknown
		}
		if c.Request.Kind == change.Update {
			outcome.ID = c.Request.IDs[i]
		}
		record := []string{
			unlessZero(int64(item.Row)), unlessZero(outcome.ID), sheet.Text(item.Name), outcomeWords[outcome.Status],
			sheet.Text(outcome.Reason.String()),
		}
		if c.Request.Kind == change.Create {
			lines = append(lines, append(record, "", "", ""))
			continue
		}
		values := c.Request.Values[min(i, len(c.Request.Values)-1)]
		for _, field := range slices.Sorted(maps.Keys(values)) {
			before, after := item.Before[field], values[field]
			if shown, inWords := item.Shown[field]; inWords {
				if before = shown.Before.String(); !shown.After.IsZero() {
					after = shown.After.String()
				}
			}
			lines = append(lines, slices.Concat(record, []string{field, cell(before), cell(after)}))
		}
	}
	return lines
}

func unlessZero(number int64) string {
	if number == 0 {
		return ""
	}
	return strconv.FormatInt(number, 10)
}

// cell writes a value as Odoo takes it. Only a text could be a formula.
func cell(value any) string {
	switch value := value.(type) {
	case nil, bool: // a box that is ticked or not is shown in words, so this is an empty value
		return ""
	case string:
		return sheet.Text(value)
	case []any, change.Values:
		return sheet.Text(orm.JSON(value))
	}
	return orm.JSON(value)
}
