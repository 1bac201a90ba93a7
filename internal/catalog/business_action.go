package catalog

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// BusinessAction is a method that the gateway provides. It does in one call what takes a person several of Odoo's own
// dialogs and buttons. A rule that names it allows all that it does.
type BusinessAction struct {
	// Method is its name for apps and rules, Label its name for people, and Help tells an app what it does.
	Method, Label, Help string
	// Phrases lead search_docs to it, as those of a Recipe do.
	Phrases    []string
	Parameters []Parameter
	// Requires, if set, is a field that the model has wherever the action exists.
	Requires string
	// Rights are those that the person needs in Odoo. Without them it is neither offered nor proposed.
	Rights []Right
	// Prints is true if it sends a PDF, and so needs a rule that allows a report of its model.
	Prints bool
	// Single is true if it takes one record at a time.
	Single bool
	// Fits, if set, reports whether to offer it on a record, which has the fields in Reads and in Document.Reads.
	Fits func(Values) bool

	// Button says what is read of the records, what is made, and what later steps of a plan can rely on.
	// Prepare takes the place of its Predict.
	Button
	// Prepare says what the action will do, and how. It runs when the action is proposed, and again just before it is
	// sent. Whatever it refuses goes into the prediction, and its error is only one that Env has returned.
	Prepare func(context.Context, Env, Action) (Prediction, error)
	// Summarizes is true if the prediction's entries take the place of the records on the page.
	Summarizes bool
	// Undoable is true if deleting the records that it makes takes it back.
	Undoable bool
}

// Creates reports whether the action makes records of its own model, from values that the caller gives.
func (b *BusinessAction) Creates() bool {
	return slices.ContainsFunc(b.Parameters, func(p Parameter) bool { return p.Type == FieldValues })
}

// FitsBy names the fields that Fits may look at on a model.
func (b *BusinessAction) FitsBy(model string) []string {
	names := slices.DeleteFunc(slices.Clone(b.Reads), func(path string) bool { return strings.Contains(path, ".") })
	if document := For(model).Document; document != nil {
		names = append(names, document.Reads...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Action returns the business action of a name, or nil.
func (m *Model) Action(method string) *BusinessAction {
	if at := slices.IndexFunc(m.Actions, func(b *BusinessAction) bool { return b.Method == method }); at >= 0 {
		return m.Actions[at]
	}
	return nil
}

// Right is one of Odoo's operations on a model: read, write, create or unlink.
// Without a model it is on the action's own records. If this Odoo lacks the model, the right is not needed.
type Right struct{ Model, Operation string }

// Parameter is a value that a business action takes. Action.Form has it as a read gives a field of its type.
type Parameter struct {
	Name    string
	Aliases []string
	Help    string
	Type    ParameterType
	// Relations has the model of a link, or the models that a Reference may lead to.
	Relations []string
	Required  bool
	// Members are the values in each of the objects of Lines.
	Members []Parameter
}

// ParameterType is one of Odoo's types of field.
type ParameterType string

// The types of parameter.
const (
	Char    ParameterType = "char"
	HTML    ParameterType = "html" // plain text is turned into paragraphs
	Integer ParameterType = "integer"
	Float   ParameterType = "float"
	Boolean ParameterType = "boolean"
	Date    ParameterType = "date"
	// Link and Links take ids, names and the records of earlier steps.
	Link  ParameterType = "many2one"
	Links ParameterType = "many2many"
	// Reference is "model,id" if the caller said which model it is, or named an earlier step. Otherwise it is the id or
	// the name as text, which the action must look up.
	Reference ParameterType = "reference"
	// Lines is a list of objects. Values.lines reads it.
	Lines ParameterType = "one2many"
	// FieldValues are values for a copy of a record, which policy must allow to be created. It is read as a FieldEdit.
	FieldValues ParameterType = "values"
)

// FieldEdit is values for a record, as create takes them and as a read would give them back.
type FieldEdit struct{ Values, AsRead Values }

// Env is Odoo as a business action reads it: as the person, and past policy. Nothing that it does changes business
// data. It is safe for concurrent use.
type Env interface {
	// With returns the Env with more keys in its context, such as lang or active_ids.
	With(context Values) Env
	// Has reports whether this Odoo has a model and, unless field is "", shows the person that field of it.
	Has(ctx context.Context, model, field string) bool
	// Fields lists by name those that hold no secret. It is nil if this Odoo lacks the model, or closes it.
	Fields(ctx context.Context, model string) ([]FieldInfo, error)
	// AppMaySee reports whether policy lets the app read all of some fields.
	AppMaySee(ctx context.Context, fields ...Field) bool
	// Hides reports whether a rule hides one of some fields, or one that it would give away. An app could guess such a
	// value by which of its own values are refused, or warned of. A model without a rule hides nothing in this sense.
	Hides(ctx context.Context, fields ...Field) bool
	// HidesFromPage reports whether a rule hides one of some fields for its own sake, so that not even a page shows it.
	HidesFromPage(ctx context.Context, fields ...Field) bool
	// QuotesHidden reports whether the text of a mail template for a model may quote a field that a rule hides.
	QuotesHidden(ctx context.Context, model, template string) (bool, error)
	// Planned is Action.Planned and Action.Unsettled for any record or, with the id 0, for any of a model's.
	Planned(record Ref) (planned, unsettled bool)
	HasGroup(ctx context.Context, externalID string) (bool, error)
	// May reports whether Odoo grants a right on some records or, without ids, on the model.
	May(ctx context.Context, right Right, ids ...int64) (bool, error)
	// Read returns the id, the display_name and those of the fields that this Odoo has, in the order of ids. It leaves
	// out the records that the person may not see. A record that an earlier step is yet to make has a negative id, and
	// only the values that are predicted.
	Read(ctx context.Context, model string, ids []int64, fields ...string) ([]Values, error)
	Search(ctx context.Context, search Search, fields ...string) ([]Values, error)
	Count(ctx context.Context, model string, where domain.Node) (int, error)
	// Form returns what a new record's form would hold in some fields, with some values typed into it. A list is its
	// ids, unless one of the fields is a path into it, such as "line_ids.quantity". Values.lines then reads it.
	Form(ctx context.Context, model string, typed Values, fields ...string) (Values, error)
	// Onchange returns the other stored values, apart from lists and dates, that a record's form would change if some
	// were typed into it.
	Onchange(ctx context.Context, record Ref, typed Values) (Values, error)
	// ContactsWithUser returns those of the contacts that cannot be seen to have no user, not even an archived one.
	ContactsWithUser(ctx context.Context, ids []int64) ([]int64, error)
	// Ask calls a method that changes nothing, or only the record of a dialog.
	Ask(ctx context.Context, call Call) (any, error)
	// Label is a field's label, and Show its value in a record that was read, as the person sees them.
	Label(ctx context.Context, field Field) locale.Message
	Show(ctx context.Context, field Field, record Values) locale.Message
}

// FieldInfo is a part of a field's definition.
type FieldInfo struct {
	Name, Type, Relation                         string
	Stored, Readonly, Computed, CompanyDependent bool
	// Hidden is true if a rule hides it, so that not even a page shows its value.
	Hidden bool
}

// Search selects records.
type Search struct {
	Model string
	Where domain.Node
	Order string
	Limit int
}

// Call is a call of one of Odoo's methods. IDs is nil for a method of the model.
type Call struct {
	Model, Method string
	IDs           []int64
	// Args go by position or, on the API that needs it, by name. Kwargs always go by name.
	Args    []Arg
	Kwargs  Values
	Context Values
}

// Arg is an argument of a call.
type Arg struct {
	Name  string
	Value any
}

// Sender is Odoo as an approved business action changes it. Each call is a transaction of its own, so an action does
// with Ask whatever can fail, and sends as few calls as it can. If one fails after another has passed, the action is
// reported as done in part.
type Sender interface {
	Env
	Send(ctx context.Context, call Call) (any, error)
}

// Outcome is what a business action did.
type Outcome struct {
	// Made are the new records, of the model in Button.Makes. Reused are those of them that it only added to.
	Made, Reused []int64
	// Result goes to the app as it is, so it holds statuses, counts and ids, and no value of a record.
	Result Values
	// Entries go into the journal, besides the records that were made and the fields that changed.
	// With an error, they say that a part is done, even if no call has passed.
	Entries []Entry
	// Problem is set if something did not come about, such as a mail that failed. The app is told it too.
	Problem locale.Message
	// TakenBack goes with an error. It is true if the action has removed again all that it had made.
	TakenBack bool
}

// Entry is a part of a page that says what a business action does.
type Entry struct {
	Name locale.Message
	// Record, if set, is what the name leads to.
	Record Ref
	// Effect is "added", "removed", "deleted" or "".
	Effect string
	Rows   []Row
}

// Ref names a record.
type Ref struct {
	Model string
	ID    int64
}

// Row is a value on a page, such as what remains to be paid.
// It binds the approval: if it would be another when the action is sent, it is not sent.
// Nor is it if a row or a warning is new. A row that a prediction lacked, because an earlier step had yet to run, does
// not count unless it is a Notice.
type Row struct {
	// Name tells it from the entry's other rows, and is its key in the app's preview.
	Name         string
	Label, Value locale.Message
	// Old, if set, is what the value replaces, and Detail follows the value, as a unit does.
	Old, Detail locale.Message
	Role        Role
	// Record, if set, is what the value leads to. With Report, the value leads to that record's PDF, and the action is
	// refused unless a rule allows the report.
	Record Ref
	Report string
	// Given is true if the caller wrote the value. It is then shown whole, with any tokens in its links.
	Given bool
	// Lines take the place of a value. They are shown as a table, whose columns are their rows.
	Lines []Entry
	// From are the fields that the value gives away. The app is told it only if there are some, and it may read all.
	From []Field
}

// Role is the part that a row has in a decision.
type Role int

// The roles.
const (
	Plain  Role = iota
	Total       // an amount that sums up
	Notice      // recipients, or something else that must not be overlooked
	Remark      // it does not bind, since it may differ each time
)
