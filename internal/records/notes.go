package records

import (
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// Notes says what the reads so far left out, and how to get it.
func (r *Reader) Notes() (notes []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, note := range r.notes {
		notes = append(notes, note.String())
	}
	return notes
}

func (r *Reader) note(code locale.Code, args ...any) { r.addNote(locale.New(code, args...)) }

func (r *Reader) addNote(note locale.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.notes, note.Equal) {
		r.notes = append(r.notes, note)
	}
}

// joinNames puts a conjunction, such as the code for "%s or %s", between names, and between those and any messages.
func joinNames(conjunction locale.Code, names []string, messages ...locale.Message) (joined locale.Message) {
	var items []locale.Message
	for _, name := range names {
		items = append(items, locale.Text(name))
	}
	for i, item := range append(items, messages...) {
		if i > 0 {
			item = locale.New(conjunction, joined, item)
		}
		joined = item
	}
	return joined
}
