package bulk

import (
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

func TestAppHearsNoWarningThatAnUploadRaises(t *testing.T) {
	warnings := []locale.Message{locale.New("warning.overwrites_own", "Ann", "City")}
	for source, want := range map[change.ImportSource]int{change.FromAttachment: 1, change.FromUpload: 0} {
		w := Work{env: &orm.Env{Caller: &identity.Caller{User: &odoo.Profile{}}}}
		w.shown.summary = change.Summary{Company: locale.Text("Acme"), Warnings: warnings, AppWarnings: warnings}
		prepared := &change.Prepared{Request: change.Request{Import: &change.ImportOptions{Source: source}}}
		if w.Finish(prepared); len(prepared.Summary.Warnings) != 1 || len(prepared.Summary.AppWarnings) != want {
			t.Errorf("%s: got %+v", source, prepared.Summary)
		}
	}
}
