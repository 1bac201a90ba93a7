package odoo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/fault"
)

// FieldType is the type of a field.
type FieldType string

// The field types that the gateway treats in a way of their own.
const (
	Boolean   FieldType = "boolean"
	Integer   FieldType = "integer"
	Float     FieldType = "float"
	Monetary  FieldType = "monetary"
	Char      FieldType = "char"
	LongText  FieldType = "text"
	HTML      FieldType = "html"
	Date      FieldType = "date"
	Datetime  FieldType = "datetime"
	Binary    FieldType = "binary"
	Selection FieldType = "selection"
	JSON      FieldType = "json"
	Many2one  FieldType = "many2one"
	One2many  FieldType = "one2many"
	Many2many FieldType = "many2many"
)

// IsMany reports whether the field holds a list of records.
func (t FieldType) IsMany() bool { return t == One2many || t == Many2many }

// IsLink reports whether the field leads to records of another model.
func (t FieldType) IsLink() bool { return t == Many2one || t.IsMany() }

// IsNumber reports whether the field holds a number.
func (t FieldType) IsNumber() bool { return t == Integer || t == Float || t == Monetary }

// IsText reports whether the field holds free text.
func (t FieldType) IsText() bool { return t == Char || t == LongText || t == HTML }

// IsTime reports whether the field holds a date or a datetime.
func (t FieldType) IsTime() bool { return t == Date || t == Datetime }

// Field is a field's definition.
type Field struct {
	Name       string    `json:"-"`
	Type       FieldType `json:"type"`
	Label      Text      `json:"string"`
	Help       Text      `json:"help"`
	Required   bool      `json:"required"`
	Readonly   bool      `json:"readonly"`
	Stored     bool      `json:"store"`
	Searchable bool      `json:"searchable"`
	Sortable   bool      `json:"sortable"`
	Groupable  bool      `json:"groupable"`
	// Translated is true if it has a text for each language, and CompanyDependent if it has a value for each company.
	Translated       bool `json:"translate"`
	CompanyDependent bool `json:"company_dependent"`
	// Relation is the model that a link leads to, and Inverse the many2one there that a one2many mirrors.
	Relation      Text `json:"relation"`
	Inverse       Text `json:"relation_field"`
	CurrencyField Text `json:"currency_field"`
	// Size is the most characters that a char field holds, or 0.
	Size int `json:"size"`
	// Digits, for a float that Odoo rounds, is its digits in all and its decimals. See Decimals.
	Digits jsontext.Value `json:"digits"`
	// Options are a selection's values, each with its label.
	Options [][2]Text `json:"selection"`
	// Related is the path that the value is copied from, and Depends the paths that it is computed from.
	Related dottedPath `json:"related"`
	Depends []string   `json:"depends"`
	// States, up to Odoo 16, overrides attributes such as readonly in some states of the record.
	States jsontext.Value `json:"states"`
}

var fieldAttributes = []string{
	"type", "string", "help", "required", "readonly", "store", "searchable", "sortable", "groupable",
	"relation", "relation_field", "currency_field", "selection", "related", "depends", "states", "size", "translate",
	"company_dependent", "digits",
}

// Names lists the fields' names.
func Names(fields []*Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// Sources lists the paths that the field's value draws on.
func (f *Field) Sources() []string {
	if f.Related == "" || slices.Contains(f.Depends, string(f.Related)) {
		return f.Depends
	}
	return append(slices.Clip(f.Depends), string(f.Related))
}

// Decimals is how many Odoo keeps of a float. ok is false if it keeps them all.
func (f *Field) Decimals() (decimals int, ok bool) {
	var digits [2]int
	err := json.Unmarshal(f.Digits, &digits)
	return digits[1], err == nil && digits[0] > 0
}

// UnmarshalJSONFrom reads flags as Python does: modules write required=1 as readily as required=True.
func (f *Field) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	type plain Field
	return json.UnmarshalDecode(decoder, (*plain)(f), truthy)
}

var truthy = json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFunc(func(value []byte, flag *bool) error {
		*flag = !slices.Contains([]string{"false", "null", "0", `""`, "[]", "{}"}, string(value))
		return nil
	}),
	json.UnmarshalFunc(func(value []byte, number *int) error {
		*number, _ = strconv.Atoi(string(value)) // false and null are 0
		return nil
	}),
))

// dottedPath is a path of fields, which Odoo 14 sends as a list.
type dottedPath string

func (p *dottedPath) UnmarshalJSON(value []byte) error {
	if value[0] != '[' {
		return json.Unmarshal(value, (*Text)(p))
	}
	var steps []string
	err := json.Unmarshal(value, &steps)
	*p = dottedPath(strings.Join(steps, "."))
	return err
}

// Schema is the fields of a model that Odoo shows to one user, in one language. It is shared and must not be changed.
type Schema struct {
	Model  string
	Fields map[string]*Field
	// Names lists the fields in alphabetical order.
	Names []string
}

// Schema returns a model's fields, from the cache if they are younger than maxAge.
func (c *Conn) Schema(ctx context.Context, key SchemaKey, maxAge time.Duration) (*Schema, error) {
	return cached(c.client.cache, c.cacheKey(schemaKind, key), maxAge,
		func() ([]byte, error) { return c.fieldsGet(ctx, key.Model, key.Lang, fieldAttributes) },
		func(description []byte) (*Schema, error) { return c.decodeSchema(key.Model, description) })
}

// fieldsGet returns what fields_get says of a model, as JSON.
func (c *Conn) fieldsGet(ctx context.Context, model, lang string, attributes []string) ([]byte, error) {
	var description jsontext.Value
	call := Call{
		Model: model, Method: "fields_get", Kwargs: map[string]any{"attributes": attributes},
		Context: Context{Lang: lang},
	}
	err := c.Call(ctx, call, &description)
	// Each transport has its own way to say that there is no such model.
	if errors.Is(err, pythonError("KeyError")) || fault.Is(err, fault.NotFound, fault.OdooRefused) {
		return nil, fault.New(fault.NotFound, "odoo.no_such_model", fault.Name(model))
	}
	return description, err
}

func (c *Conn) decodeSchema(model string, description []byte) (*Schema, error) {
	schema := &Schema{Model: model}
	if err := json.Unmarshal(description, &schema.Fields, lenient); err != nil {
		return nil, fmt.Errorf("the fields of %s: %w", model, err)
	}
	for name, field := range schema.Fields {
		field.Name = name
		if !c.server.Version.tellsGroupable() {
			field.Groupable = field.Sortable && !field.Type.IsMany() ||
				field.Stored && field.Type == Many2many && c.server.Version.groupsByMany2many()
		}
	}
	schema.Names = slices.Sorted(maps.Keys(schema.Fields))
	return schema, nil
}

// HasField reports whether a model has a field that its schema may leave out,
// as it does those that the user has no group for.
func (c *Conn) HasField(ctx context.Context, model, name string) (bool, error) {
	_, err := c.Read(ctx, model, []int64{}, []string{name}, Context{})
	switch {
	case errors.Is(err, pythonError("ValueError")) || errors.Is(err, pythonError("KeyError")):
		return false, nil
	case fault.Is(err, fault.OdooDenied):
		return true, nil
	}
	return err == nil, err
}

// ReadonlyIn reports whether the field is read-only while its record is in a state.
func (f *Field) ReadonlyIn(state string) bool {
	var states map[string][][]any
	if json.Unmarshal(f.States, &states) != nil { // most fields have none
		return f.Readonly
	}
	for _, override := range states[state] {
		if len(override) == 2 && override[0] == "readonly" {
			return override[1] != false && override[1] != 0.0
		}
	}
	return f.Readonly
}

// DependsOnState reports whether the record's state decides if the field is read-only, as it can up to Odoo 16.
func (f *Field) DependsOnState() bool { return f.States.Kind() == '{' && len(f.States) > len("{}") }
