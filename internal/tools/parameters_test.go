package tools

import (
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
)

func FuzzBind(f *testing.F) {
	f.Add(
		`{"model":"res.partner","fields":"['a', 'b']","limit":"2",` +
			`"domain":[["a","=",1]],"order":["-id"],"count":"yes"}`,
	)
	f.Add(`"{'model': 'x'}"`)
	declared := parametersOf[searchArguments]()
	f.Fuzz(func(t *testing.T, arguments string) {
		var args searchArguments
		if err := declared.bind([]byte(arguments), &args, nil); err != nil && !fault.Is(err, fault.Invalid) ||
			args.Limit < 0 || args.Offset < 0 {
			t.Errorf("%q gave %+v, %v", arguments, args, err)
		}
	})
}

func TestEveryTableFitsAndMakesProgress(t *testing.T) {
	for _, cell := range []any{
		"short", strings.Repeat("é\"\x01", 40_000), make([]any, 30_000), map[string]any{
			"k": strings.Repeat("x", 60_000),
		},
	} {
		page := &records.Page{Columns: []string{"id", "a", "b"}}
		for id := range 5000 {
			page.Rows = append(page.Rows, []any{id, cell, cell})
		}
		fitted, err := tableOf(page, 10, nil)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := resultOf(fitted); err != nil || len(fitted.Rows) == 0 || !fitted.HasMore ||
			fitted.NextOffset != 10+len(fitted.Rows) {
			t.Errorf("cells of %T: %d rows, next offset %d, %v", cell, len(fitted.Rows), fitted.NextOffset, err)
		}
	}
}
