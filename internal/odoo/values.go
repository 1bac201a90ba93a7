package odoo

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Record is a record's values by field name, as Odoo sends them: numbers are
// float64, a many2one is []any{id, name}, and an empty value is false.
type Record map[string]any

// UnmarshalJSONFrom decodes by way of an any, for which the library has a path that is nearly twice as fast.
func (r *Record) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var value any
	if err := json.UnmarshalDecode(decoder, &value); err != nil {
		return err
	}
	fields, isObject := value.(map[string]any)
	if !isObject && value != nil {
		return fmt.Errorf("a record is an object, not %T", value)
	}
	*r = fields
	return nil
}

// ID is the record's id.
func (r Record) ID() int64 {
	id, _ := r["id"].(float64)
	return int64(id)
}

// Text is a field's text, or "" if it is empty.
func (r Record) Text(field string) string {
	text, _ := r[field].(string)
	return text
}

// Link is a many2one field's value, or the zero Link if it is empty.
func (r Record) Link(field string) Link { return LinkOf(r[field]) }

// IDs are the ids in a one2many or many2many field.
func (r Record) IDs(field string) []int64 {
	items, _ := r[field].([]any)
	ids := make([]int64, 0, len(items))
	for _, item := range items {
		if id, ok := item.(float64); ok {
			ids = append(ids, int64(id))
		}
	}
	return ids
}

// Link is a linked record's id and name.
type Link struct {
	ID   int64
	Name string
}

// LinkOf reads a many2one value.
func LinkOf(value any) Link {
	pair, _ := value.([]any)
	if len(pair) != 2 {
		return Link{}
	}
	id, _ := pair[0].(float64)
	name, _ := pair[1].(string)
	return Link{int64(id), name}
}

// MarshalJSON writes [id, name], with null for a missing name.
func (l Link) MarshalJSON() ([]byte, error) {
	if l.Name == "" {
		return json.Marshal([]any{l.ID, nil})
	}
	return json.Marshal([]any{l.ID, l.Name}, lenient)
}

// Text is a string that Odoo may send as false or null when it is empty, or as a number.
type Text string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '"' && kind != '0' {
		*t = ""
		return decoder.SkipValue()
	}
	token, err := decoder.ReadToken()
	*t = Text(token.String())
	return err
}

// IsFile reports whether the value of a binary field stands for a file: its size as text, or from Odoo 20
// an object with its size. Some binary fields hold computed data instead, such as an invoice's tax totals.
func IsFile(value any) bool {
	object, _ := value.(map[string]any)
	_, sized := object["size"]
	_, text := value.(string)
	return text || sized
}
