package catalog

import (
	"cmp"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// Model is what is known of one model. Every part is optional.
type Model struct {
	// Progress are the fields that change when a record moves on, as when an order is confirmed or invoiced.
	Progress []string
	// LineLists are the lists that hold what people enter under a record.
	// Without them, those are all the lists of its ".line" model.
	LineLists []string
	// KeepsLinesIn are the states in which a document takes more lines, but Odoo refuses to delete any.
	KeepsLinesIn []string
	// Undeletable is true if Odoo deletes a new record only after an action, such as cancelling it.
	Undeletable bool
	// Channel is true if a record's messages are read by its members, whether or not anyone follows it.
	Channel bool
	// NameHint tells how to name a record, where the nearest names would mislead.
	NameHint string

	// Closed has the refusal for each field that would be a way around policy.
	Closed map[string]locale.Code
	// ActionFields are left writable by Odoo, though setting them does the work of an action.
	ActionFields []string
	// NeverLocked are fields of a line that people edit outside the document's form, whatever that form locks.
	NeverLocked []string
	// LinkSources are paths from which Odoo may compute a link without declaring it.
	LinkSources []string

	// ChosenLinks are the links that Odoo never fills in by itself, if they are required. Others it often does.
	ChosenLinks []string
	// FilledFrom are the links from which a new record takes its description and much else.
	FilledFrom []string
	// RequiredIf tells, for a field that a constraint of the database requires, whether a new record needs it.
	RequiredIf map[string]func(given map[string]any) bool
	// PricedByForm is true if, in some versions, only the form takes a line's price and taxes from its product.
	PricedByForm bool
	// PriceSubstitutes are the fields that give a line its amount without a price.
	PriceSubstitutes []string

	// ActsLater are the fields that start something that goes on without the person: posting, repeating or publishing.
	ActsLater []string
	// SentLater is true if the records are messages that Odoo sends later.
	SentLater bool
	// Invitees are the fields that hold people whom Odoo mails when they are set, or when a time of the record changes.
	Invitees []string

	// Irreversible says, by field or for AnyField, why a write cannot be undone. See WhyIrreversible.
	Irreversible map[string]string
	// InStep are groups of writable fields that Odoo's own code keeps in step. See InStepWith.
	InStep [][]string
	// Dated are the read-only fields that note when something happened. Odoo would note the time of an undo in them.
	Dated        []string
	Syncs        []Sync
	Cascades     []*Cascade
	PrivateLinks []PrivateLink

	// Dialogs are those that run straight on the model's records.
	Dialogs []Dialog
}

// AnyField is the key that stands for every field of a model.
const AnyField = "*"

// WhyIrreversible says why a write to a field cannot be undone, or "" if it can.
func (m *Model) WhyIrreversible(field string) string {
	return cmp.Or(m.Irreversible[field], m.Irreversible[AnyField])
}

// InStepWith returns the fields that Odoo keeps in step with a field, itself among them, or nil.
// To write an old value into one would put it out of step, as a journal item's balance with its price.
func (m *Model) InStepWith(field string) []string {
	for _, group := range m.InStep {
		if slices.Contains(group, field) {
			return group
		}
	}
	return nil
}
