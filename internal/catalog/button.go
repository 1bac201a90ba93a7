package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// Button is what is known of a method of a model, or of a dialog's.
type Button struct {
	// Title takes the name of the records, as in "Confirm %s".
	Title locale.Code
	// Asks is the question that it always ends in.
	Asks Question
	// Reads and LineReads are what Predict needs besides the document's own fields.
	// One of them may follow a link, as tax_ids.amount_type does, and then holds a list.
	Reads, LineReads []string
	// Follows, if set, reports whether a path is worth a call for some records. The form has only what is given.
	Follows func(a Action, path string) bool
	Predict func(Action) Prediction
	// WarnsOfDuplicates is true if it makes its records final, so that a duplicate matters again.
	WarnsOfDuplicates bool
	// Contained is true if it changes nothing that a later step's figures rest on, beyond what Predict sets.
	Contained bool
	// Effects, if not nil, tells the later steps of a plan what it does to the records of other models.
	Effects *Effects

	// Makes is the model of the records that it makes, and MadeIn a list in which the earlier ones stand.
	Makes, MadeIn string
	// Becomes turns one of Prediction.Made into a record of Makes. It may be applied both before and after pricing.
	Becomes func(Record) Record
}

// Effects is what a button does beyond its own records.
type Effects struct {
	// LineReads are what Predict needs besides the button's own.
	LineReads []string
	// Predict returns false if it cannot tell.
	Predict func(Action) (increases []Increase, known bool)
	// Settled are the models whose figures it changes in no other way.
	Settled []string
}

// Increase adds an amount to some fields of a record.
type Increase struct {
	Model  string
	ID     int64
	Fields []string
	By     float64
}

// Question is a dialog that Odoo answers a method with.
type Question struct {
	// About says what Odoo wants to know.
	About locale.Code
	// Dialog is its model, and Answers are its buttons, unless only a person can answer it.
	Dialog  string
	Answers []string
}

// Action is a button that is about to be pressed.
type Action struct {
	Records []Record
	// Form is what its dialog would hold. Computed is Odoo's own answer, which may have replaced a given value.
	Form, Computed Values
	// Dialog is the one that the button is expected to open, and Answer is the button to press in it.
	Dialog, Answer string
	Today          string
	// Major is Odoo's version, for the differences that no field tells.
	Major int

	// The rest is for business actions, whose Form has their parameters, as far as they were given.

	// Model is that of the records. User and Company are the ids of the person, and of the company that Odoo acts in.
	Model         string
	User, Company int64
	// Planned is true if an earlier step is yet to make or to change one of the records, which are then as predicted.
	// Unsettled is true if not even that is known, so that nothing may be refused for their state.
	Planned, Unsettled bool
	// Earlier are the records that the earlier steps of its plan make or act on, whether or not they have run.
	Earlier []Ref
	// HasLater is true if steps are to be predicted after it.
	HasLater bool
}

// Prediction is what a button will do.
type Prediction struct {
	// Refusal says why it would surely fail or do nothing, and Asks which question it would end in.
	Refusal locale.Message
	Asks    Question
	// RestsOn are the paths that those and the warnings give away, apart from states and quantities.
	RestsOn []string
	// Unknown is true if its amounts cannot be told beforehand.
	Unknown bool
	// Sets has the values that each of the records gets.
	Sets []Values
	// Made are the records that it makes, written as records of its own model if that is a Document.
	// Odoo computes the amounts of those that have lines and no total.
	Made     []Record
	Rows     []Row
	Warnings []locale.Message

	// The rest is for business actions.

	// DrawsOn are the fields of other models that the refusal, the warnings and the amounts of Made give away.
	DrawsOn []Field
	// LineSets has the values that each line of each of the records gets.
	LineSets [][]Values
	// Increases, if not nil, take the place of those that Effects.Predict would give.
	Increases []Increase
	// Remaining, if set, are the records that stand for the action's afterwards, as the one that others are merged into.
	// Sets is then for those.
	Remaining []int64
	// MakesNothing is true if this time it makes no record of Button.Makes.
	MakesNothing bool
	// Entries follow the records on the page.
	Entries []Entry
	// Basis are values that the page does not show, and that must be the same on approval.
	Basis []any
	// Send carries the action out. It is never called while Action.Planned is true.
	Send func(context.Context, Sender) (Outcome, error)
}

func resetToDraft(a Action) Prediction { return setAll(a, Values{"state": "draft"}) }

func refusal(code locale.Code, restsOn ...string) Prediction {
	return Prediction{Refusal: locale.New(code), RestsOn: restsOn}
}

// setAll is the Predict of a button that only sets some values.
func setAll(a Action, values Values) Prediction {
	return Prediction{Sets: slices.Repeat([]Values{values}, len(a.Records))}
}
