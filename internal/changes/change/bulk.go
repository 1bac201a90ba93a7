package change

import (
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// A bulk step is an import, or an update of more records than a person can read. Its work is a list of chunks, which
// is fixed when it is proposed and stored apart from the step.

// MaxBulkRecords bounds the records of a bulk step.
const MaxBulkRecords = 20_000

// BulkSummary is what the summary of a bulk step has besides its samples.
type BulkSummary struct {
	Creates int `json:"creates,omitzero"`
	Updates int `json:"updates,omitzero"`
	Chunks  int `json:"chunks,omitzero"`
	// Missing says what the person must supply or answer before the step can be approved.
	Missing locale.Message `json:"missing,omitzero"`
	// Sums add up, over all records, the numbers that an update changes.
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
	// Before is what an existing record held in the fields that are written, when the step was proposed.
	Before Values `json:"before,omitempty"`
	// Links has, by field, the row whose new record it is to link to.
	Links map[string]int `json:"links,omitempty"`
	// Planned is what the record will hold. It is kept only for the later steps of a plan.
	Planned odoo.Record `json:"planned,omitempty"`
}

// ChunkOutcome is what came of a chunk.
type ChunkOutcome struct {
	// IDs are the records that were made or written, and Left those that had changed or gone since the proposal.
	IDs  []int64 `json:"ids,omitempty"`
	Left []int64 `json:"left,omitempty"`
	// InDoubt are the records of an update that may or may not have been written.
	InDoubt []int64 `json:"in_doubt,omitempty"`
	// Undo is nil if the chunk cannot be undone.
	Undo *Reversal `json:"undo,omitzero"`
	// Undone are the records that an undo has taken back, and Kept says by id why it has left others.
	Undone []int64                  `json:"undone,omitempty"`
	Kept   map[int64]locale.Message `json:"kept,omitempty"`
}

// Progress is how far a bulk step has come. It counts records, unless a field says otherwise.
type Progress struct {
	// Chunks counts the chunks that are settled, which are the first ones.
	Chunks  int `json:"chunks,omitzero"`
	Created int `json:"created,omitzero"`
	Updated int `json:"updated,omitzero"`
	// Left had changed or gone since the proposal, and were left alone.
	Left int `json:"left,omitzero"`
	// Sending are on their way to Odoo or, once the step is unknown, in doubt.
	Sending int `json:"sending,omitzero"`

	// Undoable are those that stand and have a reversal. Kept are those of them that the last undo has left.
	Undoable int `json:"undoable,omitzero"`
	Undone   int `json:"undone,omitzero"`
	Kept     int `json:"kept,omitzero"`
	// Undo is set while an undo is under way.
	Undo *UndoProgress `json:"undo,omitzero"`
}

// UndoProgress lets another process go on with the undo of a bulk step.
type UndoProgress struct {
	// Session is the connection of the console in which the person pressed Undo.
	Session string `json:"session"`
	// Chunks counts the chunks that are still to be looked at, which are the first ones.
	Chunks int `json:"chunks"`
}

// Done counts the records that were made or written.
func (p Progress) Done() int { return p.Created + p.Updated }
