package bulk

import (
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// inWords keeps, for the list of all records, what the page would show of one that is updated. Numbers are left as
// they are, so that a spreadsheet can add them up.
func inWords(e *resolve.Edit, entry change.Entry) map[string]change.Shown {
	if e.IsNew() {
		return nil
	}
	shown := map[string]change.Shown{}
	for _, a := range e.Assignments {
		switch row := entry.Rows.Find(a.Field.Name); {
		case a.List != nil && a.List.Lines(odoo.CommandCreate, odoo.CommandUpdate) == nil:
			shown[row.Field] = change.Shown{After: listChange(row.Lines)}
		case row.Old == nil || row.New == nil || a.Field.Type.IsNumber():
		case a.Field.Type == odoo.Char || a.Field.Type == odoo.LongText || a.Field.Type == odoo.HTML:
			shown[row.Field] = change.Shown{Before: shortened(*row.Old)}
		default:
			shown[row.Field] = change.Shown{Before: *row.Old, After: *row.New}
		}
	}
	return shown
}

func listChange(members []change.Entry) locale.Message {
	if len(members) == 0 {
		return locale.New("bulk.list_same")
	}
	words := make([]locale.Message, len(members))
	for i, member := range members {
		if words[i] = locale.New("bulk.list_loses", member.Name); member.Effect == change.Added {
			words[i] = locale.New("bulk.list_gains", member.Name)
		}
	}
	return locale.Join(", ", words...)
}

func shortened(text locale.Message) locale.Message {
	if letters := []rune(text.String()); len(letters) > maxKeptText {
		return locale.Text(string(letters[:maxKeptText]) + "…")
	}
	return text
}
