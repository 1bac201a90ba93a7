package tools

import (
	"context"
	"time"

	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
)

const notesPerSearch = 20

type searchMemoryArguments struct {
	Query  string `arg:"query"`
	Offset int    `arg:"offset"`
}

func searchMemory(notes memory.Reader) *Tool {
	return define(Tool{
		Name: "search_memory", Title: "Search memory",
		Description: "Search the notes that the person and their administrators wrote for you in the console.",
		withheld: func(caller *identity.Caller) error {
			// If the store fails, the search itself will say so.
			if some, err := notes.Any(context.Background(), caller.User.ID); err == nil && !some {
				return fault.New(fault.Denied, "tools.no_notes")
			}
			return nil
		},
	}, func(ctx context.Context, call *Call, args searchMemoryArguments) (*table, error) {
		found, err := notes.Search(ctx, call.User.ID, args.Query)
		if err != nil {
			return nil, err
		}
		var remarks []string
		if len(found) == 0 {
			remarks = []string{"No note has these words. Call without a query to read them all."}
		}
		found = found[min(args.Offset, len(found)):]
		page := &records.Page{Columns: []string{"text", "shared", "updated"}, HasMore: len(found) > notesPerSearch}
		for _, note := range found[:min(notesPerSearch, len(found))] {
			page.Rows = append(page.Rows, []any{
				note.Text, note.UserID == memory.Shared, note.UpdatedAt.In(call.User.Zone).Format(time.DateOnly),
			})
		}
		return tableOf(page, args.Offset, remarks)
	})
}
