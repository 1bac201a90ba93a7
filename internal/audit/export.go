package audit

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/sheet"
	"odoo-mcpd/internal/store"
)

const exportPage = 1000

// Export writes the entries that a query selects as CSV, newest first, with times in a zone.
func (l *Log) Export(ctx context.Context, w io.Writer, query store.LogQuery, zone *time.Location) error {
	file, err := sheet.NewCSV(w)
	if err != nil {
		return err
	}
	rows := [][]string{
		{
			"time", "event", "outcome", "user_id", "login", "app", "address", "tool", "model", "record_ids",
			"milliseconds", "detail",
		},
	}
	for {
		page, err := l.store.SearchLog(ctx, query, exportPage)
		if err != nil {
			return err
		}
		for _, entry := range page.Entries {
			rows = append(rows, cells(entry, zone))
		}
		if err := file.WriteAll(rows); err != nil || page.Next == nil {
			return err
		}
		rows, query.Before = rows[:0], *page.Next
	}
}

func cells(e store.LogEntry, zone *time.Location) []string {
	row := []string{
		e.Time.In(zone).Format(time.RFC3339), e.Event, e.Outcome, strconv.FormatInt(e.UserID, 10), e.Login, e.App,
		e.Address, e.Tool, e.Model, strings.Trim(fmt.Sprint(e.RecordIDs), "[]"),
		strconv.FormatInt(e.Duration.Milliseconds(), 10), e.Detail,
	}
	for i, cell := range row {
		row[i] = sheet.Text(cell)
	}
	return row
}
