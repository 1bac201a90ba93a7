package download

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"odoo-mcpd/internal/kit/sheet"
	"odoo-mcpd/internal/records"
)

func writeCSV(w io.Writer, columns []string, table rows) error {
	file, err := sheet.NewCSV(w)
	if err != nil {
		return err
	}
	cells := make([]string, len(columns))
	for i, heading := range columns {
		cells[i] = sheet.Text(heading)
	}
	if err := file.Write(cells); err != nil {
		return err
	}
	if err := table(func(row []any) error {
		for i, value := range row {
			cells[i] = csvCell(value)
		}
		return file.Write(cells)
	}); err != nil {
		return err
	}
	file.Flush()
	return file.Error()
}

func csvCell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case records.Day:
		return value.Format(time.DateOnly)
	case time.Time:
		return value.Format(records.TimeLayout)
	}
	return sheet.Text(fmt.Sprint(value))
}
