package change

import (
	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// A bulk step is an import, or an update of more records than a person can read. Its work is a list of chunks, which
// is fixed when it is proposed and stored apart from the step.

const (
	// MaxBulkRecords bounds the records of a bulk step.
	MaxBulkRecords = 20_000
	// MaxSamples bounds those that its summary, its journal and each list of its progress name.
	MaxSamples = 10
)

// Domain selects the records of an update.
type Domain struct{ Where domain.Node }

// MarshalJSON writes the domain in Odoo's notation, in which "and" and "or" differ.
func (d Domain) MarshalJSON() ([]byte, error) { return json.Marshal(domain.Encode(d.Where)) }

// BulkSummary is what the summary of a bulk step has besides its samples.
type BulkSummary struct {
	Creates int `json:"creates,omitzero"`
	Updates int `json:"updates,omitzero"`
	Chunks  int `json:"chunks,omitzero"`
	// Company is the one that Odoo is to act in, to which a value such as a cost belongs.
	Company int64 `json:"company,omitzero"`
	// Missing says what the person must supply or answer before the step can be approved.
	Missing locale.Message `json:"missing,omitzero"`
	// Sums add up, over all records, the numbers that an update calculates.
	Sums Rows `json:"sums,omitempty"`
	// HasReport is true if a file lists the rows that were left out.
	HasReport bool           `json:"has_report,omitzero"`
	Import    *ImportSummary `json:"import,omitzero"`
}

// Records counts those that the step creates or updates.
func (b *BulkSummary) Records() int { return b.Creates + b.Updates }

// Chunk is an ordinary create or update that is part of a bulk step.
type Chunk struct {
	Request Request `json:"request"`
	// Items has one for each of the request's records.
	Items []Item `json:"items"`
}

// Item is one record of a chunk.
type Item struct {
	// Row is its place in an imported file.
	Row  int    `json:"row,omitzero"`
	Name string `json:"name,omitzero"`
	// Before is what an existing record held, when the step was proposed, in the fields that are overwritten.
	Before Values `json:"before,omitempty"`
	// Shown has, by field, the values that a person could not read as Odoo takes them, such as the id of a link.
	Shown map[string]Shown `json:"shown,omitempty"`
	// Links has, by field, the row whose new record it is to link to.
	Links map[string]int `json:"links,omitempty"`
	// Planned is what the record will hold. It is kept only for the later steps of a plan.
	Planned odoo.Record `json:"planned,omitempty"`
}

// Shown is an old and a new value in words. After is empty if the new value can be read as it is.
type Shown struct {
	Before locale.Message `json:"before,omitzero"`
	After  locale.Message `json:"after,omitzero"`
}

// ChunkOutcome is what came of a chunk.
type ChunkOutcome struct {
	// Items has one for each of the chunk's that has been reached.
	Items []ItemOutcome `json:"items,omitempty"`
	// Undo has one for each part of the chunk that was sent and can be undone.
	Undo []*Reversal `json:"undo,omitempty"`
}

// ItemOutcome is what came of one record.
type ItemOutcome struct {
	// ID is 0 for a record that was not created.
	ID int64 `json:"id,omitzero"`
	// Status is Applying, Applied, Stale, Failed, Unknown or Undone.
	Status Status `json:"status"`
	// Reason says why it was left out or, if it is applied, why an undo has left it.
	Reason locale.Message `json:"reason,omitzero"`
}

// Progress is how far a bulk step has come. It counts records, unless a field says otherwise.
type Progress struct {
	// Chunks counts the chunks that are settled, which are the first ones.
	Chunks  int `json:"chunks,omitzero"`
	Created int `json:"created,omitzero"`
	Updated int `json:"updated,omitzero"`
	// Sending are on their way to Odoo or, once the step is unknown, in doubt.
	Sending int `json:"sending,omitzero"`
	// Left were left out: they had changed since the proposal, or were refused.
	Left Tally `json:"left,omitzero"`
	// LastID is that of the last existing record that was reached.
	LastID int64 `json:"last_id,omitzero"`
	// IDs are the records that the step made or, if it makes none, wrote to, unless they are too many to name.
	IDs []int64 `json:"ids,omitempty"`

	// Undoable are those that stand and have a reversal. Kept are those of them that the last undo has left.
	Undoable int   `json:"undoable,omitzero"`
	Undone   int   `json:"undone,omitzero"`
	Kept     Tally `json:"kept,omitzero"`
	// Undo is set while an undo is under way.
	Undo *UndoProgress `json:"undo,omitzero"`
}

// Done counts the records that were made or written.
func (p Progress) Done() int { return p.Created + p.Updated }

// Reached also counts those that were left out.
func (p Progress) Reached() int { return p.Done() + p.Left.Count }

// Tally counts some records, and names the first of them, each with a reason as its detail.
type Tally struct {
	Count   int     `json:"count"`
	Samples []Entry `json:"samples,omitempty"`
	// IDs are those of the samples that exist.
	IDs []int64 `json:"ids,omitempty"`
}

// Add counts one more record.
func (t *Tally) Add(id int64, entry Entry) {
	if t.Count++; t.Count > MaxSamples {
		return
	}
	if t.Samples = append(t.Samples, entry); id != 0 {
		t.IDs = append(t.IDs, id)
	}
}

// UndoProgress lets another process go on with the undo of a bulk step.
type UndoProgress struct {
	// Session is the connection of the console in which the person pressed Undo.
	Session string `json:"session"`
	// From is the status that the proposal had then.
	From Status `json:"from"`
	// Chunks counts the chunks that are still to be looked at, which are the first ones.
	Chunks int `json:"chunks"`
}
