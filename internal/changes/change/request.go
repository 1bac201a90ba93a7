// Package change is the data of a change: what is asked for, what the person is shown, what is sent to Odoo, and
// what came of it. It does no I/O. The JSON names are part of the store's format.
package change

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
)

// Kind is what a change does.
type Kind string

// The kinds of change.
const (
	Create  Kind = "create"
	Update  Kind = "update"
	Delete  Kind = "delete"
	Action  Kind = "action"
	Message Kind = "message"
	Attach  Kind = "attach"
	Custom  Kind = "custom"
	Import  Kind = "import"
)

// Values are Odoo's dynamic values by name: nil, bool, int64, float64, string, []any and map[string]any.
// A number may also be a jsontext.Value, as ParseValues leaves it.
type Values = map[string]any

// Request is a change as a caller asks for it. It is stored in the same form, with every name resolved.
type Request struct {
	Kind  Kind                `json:"kind"`
	Model string              `json:"model,omitzero"`
	View  records.CompanyLang `json:"view,omitzero"`
	IDs   []int64             `json:"ids,omitempty"`
	// Domain, if set, selects the records of an Update in place of IDs. It is never stored.
	Domain *Domain `json:"domain,omitzero"`
	// Values holds one object for each record of a Create, or for each row of an Import.
	// For an Update it holds one for each of IDs, or one for them all.
	Values []Values `json:"values,omitempty"`
	// ExternalIDs, if set, has one for each record of a Create, or "".
	ExternalIDs []string       `json:"external_ids,omitempty"`
	Import      *ImportOptions `json:"import,omitzero"`
	// InBulk is true for a stored bulk step, and for its chunks. The service sets it.
	InBulk bool `json:"in_bulk,omitzero"`
	// OdooShaped says that values are meant as Odoo's own API takes them: times are in UTC,
	// and an empty list changes nothing.
	OdooShaped bool `json:"odoo_shaped,omitzero"`
	// AsForm says that what Odoo's form would add to the values is added to them. The service sets it for a request
	// that is not OdooShaped.
	AsForm bool `json:"as_form,omitzero"`
	// Translate says that an Update chose its language, and so means its texts for that one alone. The service sets it.
	Translate bool `json:"translate,omitzero"`

	// Method is the method of an Action, or the name of a Custom tool.
	Method    string `json:"method,omitzero"`
	Arguments []any  `json:"arguments,omitempty"`
	// Keywords are the method's keyword arguments, the values of a wizard, or the arguments of a custom tool.
	Keywords Values `json:"keywords,omitempty"`
	// Wizard, if set, is the model of the dialog that Method opens, and WizardMethod the button to press in it.
	Wizard       string `json:"wizard,omitzero"`
	WizardMethod string `json:"wizard_method,omitzero"`

	Post *Post `json:"post,omitzero"`
	// File is the file of an Attach or an Import, or one that an Update stores in a field.
	File *File `json:"file,omitzero"`

	// IdempotencyKey, if set, makes a repeat of the request return the first one's proposal.
	IdempotencyKey string `json:"idempotency_key,omitzero"`
}

// Post is the message of a Message.
type Post struct {
	Body string `json:"body"`
	HTML bool   `json:"html,omitzero"`
	// Public sends the message to the record's followers; otherwise it is an internal note.
	Public        bool    `json:"public,omitzero"`
	PartnerIDs    []int64 `json:"partner_ids,omitempty"`
	AttachmentIDs []int64 `json:"attachment_ids,omitempty"`
	// MayReachNobody lets a public message through without recipients, as Odoo's own API does.
	MayReachNobody bool `json:"may_reach_nobody,omitzero"`
}

// MaxFileBytes is how large the files of a proposal may be together.
const MaxFileBytes = 25 << 20

// File is a file that goes with a change.
type File struct {
	Name string `json:"name"`
	// Field is the binary field that an Update stores it in.
	Field string `json:"field,omitzero"`
	// Origin tells the person where it came from, such as an address on the web.
	Origin string `json:"origin,omitzero"`
	// Data is the content. If it is nil, the proposal always waits, and its page asks the person for the file.
	Data []byte `json:"-"`
	// UploadName is the name under which a file that the person uploaded is stored.
	UploadName string `json:"-"`
	// Sum is the SHA-256 of the Data that came with the request. The service sets it.
	Sum string `json:"sum,omitzero"`
}

// Asked reports whether the person supplies the file when approving.
func (f *File) Asked() bool { return f != nil && f.Sum == "" }

// ErrFileSize refuses a file that is empty, or too large together with the others of its proposal.
func ErrFileSize() error { return fault.New(fault.Invalid, "changes.file_size", MaxFileBytes>>20) }

// ParseValues decodes JSON, and keeps each number as it was written: to Odoo, 1.0 is not 1.
func ParseValues[T any](text []byte) (values T, err error) {
	err = json.Unmarshal(text, &values, exactjson.AsWritten)
	return values, err
}

// Digest is the SHA-256 of some data, in hexadecimal.
func Digest(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:])
}
