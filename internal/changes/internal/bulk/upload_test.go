package bulk

import (
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

func TestAppHearsNoWarningThatAnUploadRaises(t *testing.T) {
	warnings := []locale.Message{locale.New("warning.overwrites_own", "Ann", "City")}
	for source, want := range map[change.ImportSource]int{change.FromAttachment: 1, change.FromUpload: 0} {
		var w Work
		w.shown.summary = change.Summary{Company: locale.Text("Acme"), Warnings: warnings, AppWarnings: warnings}
		prepared := &change.Prepared{Request: change.Request{Import: &change.ImportOptions{Source: source}}}
		if w.Finish(prepared); len(prepared.Summary.Warnings) != 1 || len(prepared.Summary.AppWarnings) != want {
			t.Errorf("%s: got %+v", source, prepared.Summary)
		}
	}
}
