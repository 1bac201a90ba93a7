// Package memory keeps the notes that people write for their AI apps.
package memory

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/relevance"
	"odoo-mcpd/internal/store"
)

const (
	// Shared is the owner of the notes that administrators write for everyone.
	Shared = store.SharedMemory
	// MaxLength is the number of characters in the longest note.
	MaxLength = 2000
	maxNotes  = 200
)

// Note is one thing to remember.
type Note = store.Memory

// Reader is all that AI apps get: it cannot save or forget.
type Reader struct{ store *store.Store }

// Editor is for the console, where a person is signed in.
type Editor struct{ Reader }

// New returns the notes in a store.
func New(s *store.Store) Editor { return Editor{Reader{s}} }

// Any reports whether a user has a note to read.
func (r Reader) Any(ctx context.Context, userID int64) (bool, error) {
	return r.store.HasMemories(ctx, userID)
}

// Search returns those of a user's notes and the shared ones that match, best first.
// Without a question it returns all, newest first.
func (r Reader) Search(ctx context.Context, userID int64, question string) ([]Note, error) {
	notes, err := r.store.Memories(ctx, userID)
	query := relevance.Parse(question)
	if err != nil || len(query) == 0 {
		return notes, err
	}
	return relevance.Best(notes, func(note Note) relevance.Match {
		return query.Match(relevance.Part{Text: note.Text, Weight: 1})
	}), nil
}

// Save rewrites one of an owner's notes, or adds one if id is 0.
func (e Editor) Save(ctx context.Context, owner, id int64, text string) error {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if text == "" || utf8.RuneCountInString(text) > MaxLength || !utf8.ValidString(text) ||
		strings.ContainsRune(text, 0) {
		return fault.New(fault.Invalid, "content.note_length", MaxLength)
	}
	note := Note{ID: id, UserID: owner, Text: text, UpdatedAt: time.Now()}
	if id != 0 {
		return existing(e.store.UpdateMemory(ctx, note))
	}
	added, err := e.store.AddMemory(ctx, note, maxNotes)
	if err == nil && !added {
		return fault.New(fault.Invalid, "content.too_many_notes", maxNotes)
	}
	return err
}

// Forget deletes one of an owner's notes.
func (e Editor) Forget(ctx context.Context, owner, id int64) error {
	return existing(e.store.DeleteMemory(ctx, id, owner))
}

func existing(found bool, err error) error {
	if err == nil && !found {
		return fault.New(fault.NotFound, "content.no_such_note")
	}
	return err
}
