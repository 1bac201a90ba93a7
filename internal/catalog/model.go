package catalog

import (
	"cmp"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// For returns all that the apps know of a model. It is never nil: of a model that no app names, it holds what is
// true of every model. The result is shared, and must not be changed.
func For(model string) *Model { return load().model(model) }

// Field names a field of a model.
type Field struct{ Model, Name string }

func fieldsOf(model, names string) (fields []Field) {
	for _, name := range list(names) {
		fields = append(fields, Field{model, name})
	}
	return fields
}

// Model is what is known of one model. Every part is optional.
// Where several apps speak of a model, their lists and maps are joined.
type Model struct {
	// What people call it.

	// Nouns put the model among the main ones, which the consent page names.
	Nouns []Noun
	// Aliases are people's words for the records, where Odoo's label says something else.
	Aliases []string
	// FieldAliases are, by field, the words in which people ask for it.
	FieldAliases map[string][]string
	// FormerNames are those of earlier versions, the oldest first. See OtherNames.
	FormerNames []string
	// RenamedFields has, for a field that later versions dropped, the one that took over.
	RenamedFields  map[string]string
	RetiredOptions []RetiredOption

	// How it is read.

	// ListFields are the default fields of a search. A single record gets DetailFields too.
	ListFields, DetailFields []string
	// LineFields show of each of a document's lines, which are the first one2many among the default fields.
	LineFields []string
	// Order is that of a search that names none.
	Order string
	// CodeField counts as a name: it is part of the displayed one, or stands for it.
	// CodeAlsoIn is another path at which a record may have its code.
	CodeField, CodeAlsoIn string
	// KnownBy are the paths by which people also know a record, apart from its name.
	KnownBy  []string
	Keywords Keywords
	// NameHint tells how to name a record, where the nearest names would mislead.
	NameHint    locale.Code
	SumCautions []SumCaution
	CostFields  []CostField
	Recipes     []Recipe
	Reports     []Report
	Sections    []Section
	Jobs        []Job
	Skills      []Skill

	// What policy must know.

	// Protected is true if this model alone can never be changed. See also App.ProtectedFamilies.
	Protected bool
	// OwnerField names the model that a record belongs to, as an attachment does. Such a record follows its rule.
	OwnerField string
	// Twin is a model that people know as the same thing. What is hidden on one is hidden on the other.
	Twin string
	// Figures has, for each figure, the fields that hold it. See FigureOf.
	Figures Figures
	// Copies say what fields draw on without declaring it. See Sources.
	Copies     []Copy
	Exclusions []Exclusion
	// Printed are the paths that Odoo's standard PDF of a record shows.
	Printed []string
	// Closed has the refusal for each field whose write would be a way around policy.
	Closed map[string]locale.Code
	// LinkSources are paths from which Odoo may compute a link without declaring it.
	LinkSources []string

	// Its lines and states.

	// LineModel holds the document's lines. The console warns of a group that may change only the document.
	LineModel string
	// LineLists are the lists that hold what people enter under a record.
	// Without them, those are all the lists of its ".line" model.
	LineLists []string
	// Progress are the fields that change when a record moves on, as when an order is confirmed or invoiced.
	Progress []string
	// KeepsLinesIn are the states in which a document takes more lines, but Odoo refuses to delete any.
	KeepsLinesIn []string
	// ActionFields are left writable by Odoo, though setting them does the work of an action.
	ActionFields []string
	// NeverLocked are fields of a line that people edit outside the document's form, whatever that form locks.
	NeverLocked []string
	// Dialogs are those that run straight on the model's records.
	Dialogs []Dialog
	// Actions are the business actions on its records.
	Actions []*BusinessAction

	// What a person decides by.

	Document *Document
	// Buttons are by method.
	Buttons    map[string]*Button
	Duplicates []Match
	Namesakes  *Namesakes
	// Assignees are the fields whose users Odoo notifies when they are given the record.
	Assignees []string
	// Unnotified are those of them of which that is not true in this model.
	Unnotified []string
	// Attendees is the list of the contacts whom Odoo mails when they join a record, or when one of Starts changes.
	Attendees string
	Starts    []string
	// Overruled has, for a field, the one that decides its value if it is set, as payment terms decide a due date.
	Overruled map[string]string

	// What a new record needs.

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
	Import           Import

	// What makes a change risky.

	// ActsLater are the fields that start something that goes on without the person: posting, repeating or publishing.
	ActsLater []string
	// SentLater is true if the records are messages that Odoo sends later.
	SentLater bool
	// Invitees are the fields that hold people whom Odoo mails when they are set, or when a time of the record changes.
	Invitees []string
	// Channel is true if a record's messages are read by its members, whether or not anyone follows it.
	Channel bool

	// What an undo must know.

	// Undeletable is true if Odoo deletes a new record only after an action, such as cancelling it.
	Undeletable bool
	// Irreversible says, by field or for AnyField, why a write cannot be undone. See WhyIrreversible.
	Irreversible map[string]string
	// InStep are groups of writable fields that Odoo's own code keeps in step. See InStepWith.
	InStep [][]string
	// Dated are the read-only fields that note when something happened. Odoo would note the time of an undo in them.
	Dated        []string
	Syncs        []Sync
	Cascades     []*Cascade
	PrivateLinks []PrivateLink

	// These are Copies and Figures by field.
	sources map[string][]Source
	figures map[string]*Figure
}

// IsCommon reports whether most businesses use the model, going by whether it has defaults of its own.
func (m *Model) IsCommon() bool { return m.Order != "" || m.ListFields != nil }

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
