package change

import (
	"slices"
)

// Reversal is what it takes to undo a change, and to tell whether that would destroy later work.
type Reversal struct {
	// Created or Updated are the records of Model that the change named.
	Model   string   `json:"model"`
	Created []int64  `json:"created,omitempty"`
	Updated []*Delta `json:"updated,omitempty"`
	// Affected are the other records that Odoo changed with them, or whose later change stops the undo.
	Affected []*Delta `json:"affected,omitempty"`
	// New are all the records that the change made, lines too.
	New []NewRecord `json:"new,omitempty"`
	// Company is the one that Odoo acted in, to which a value such as a cost belongs.
	Company int64 `json:"company,omitzero"`
	// Archivable is true if the created records can be archived instead of deleted.
	Archivable bool `json:"archivable,omitzero"`
	// Complete is false for a change that was stored in format 2 or earlier, which has only the values that were sent.
	Complete bool `json:"complete,omitzero"`
}

// IDs are the records that the change named.
func (r *Reversal) IDs() []int64 {
	ids := slices.Clone(r.Created)
	for _, delta := range r.Updated {
		ids = append(ids, delta.ID)
	}
	return ids
}

// Only returns the part of a chunk's reversal that is about some of its records, while others stay as they are.
func (r *Reversal) Only(ids, staying []int64) Reversal {
	concerns := func(of, ids []int64) bool {
		return len(of) == 0 && len(ids) > 0 || slices.ContainsFunc(of, func(id int64) bool { return slices.Contains(ids, id) })
	}
	part := Reversal{Model: r.Model, Company: r.Company, Complete: r.Complete}
	for _, id := range r.Created {
		if slices.Contains(ids, id) {
			part.Created = append(part.Created, id)
		}
	}
	for _, delta := range r.Updated {
		if slices.Contains(ids, delta.ID) {
			part.Updated = append(part.Updated, delta)
		}
	}
	for _, delta := range r.Affected {
		if own := *delta; concerns(own.Of, ids) {
			own.Follows = own.Follows || concerns(own.Of, staying) // then only Odoo can tell what it should hold
			part.Affected = append(part.Affected, &own)
		}
	}
	for _, record := range r.New {
		if concerns(record.Of, ids) {
			part.New = append(part.New, record)
		}
	}
	return part
}

// Delta is what a change did to one existing record, in Odoo's own values.
type Delta struct {
	// Model is set only if the change did not name the record.
	Model  string        `json:"model,omitzero"`
	ID     int64         `json:"id"`
	Fields []*FieldDelta `json:"fields"`
	// Follows is true if Odoo copies values both ways between this record and another, so that it cannot be set back
	// by itself.
	Follows bool `json:"follows,omitzero"`
	// Of, in a chunk, has the named records with which an affected one changed. It is empty if that may be any.
	Of []int64 `json:"of,omitempty"`
}

// Field returns nil if the delta lacks the field, or is itself nil.
func (d *Delta) Field(name string) *FieldDelta {
	if d != nil {
		if at := slices.IndexFunc(d.Fields, func(field *FieldDelta) bool { return field.Name == name }); at >= 0 {
			return d.Fields[at]
		}
	}
	return nil
}

// FieldDelta is what a field held before a change and after it. A link is its id, and a list its sorted ids.
type FieldDelta struct {
	Name   string `json:"name"`
	Before any    `json:"before"`
	After  any    `json:"after"`
	// Derived is true if the field was not sent. Odoo changed it, or its later change stops an undo.
	Derived bool `json:"derived,omitzero"`
	// Lines are those of a list's records that the update changed.
	Lines []*Delta `json:"lines,omitempty"`
}

// NewRecord is a record as a change made it. Undo deletes it only if it still is so.
type NewRecord struct {
	Model string `json:"model"`
	ID    int64  `json:"id"`
	// Digests has one for each field that held something. It is nil if the record was not read back.
	Digests map[string]string `json:"fingerprints,omitzero"`
	// LastMessage is the id of the newest message in its chatter.
	LastMessage int64 `json:"last_message,omitzero"`
	// Cascades is true for a line that Odoo deletes with its document, which is new too.
	Cascades bool `json:"cascades,omitzero"`
	// Of is as in Delta.
	Of []int64 `json:"of,omitempty"`
}
