package tools

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// maxListItems bounds a list of names or ids in an argument.
const maxListItems = 1000

// argumentKind is how the parameters of one Go type are declared to clients, and read as models really write them.
type argumentKind struct {
	jsonType, itemType string
	read               func(value jsontext.Value, into reflect.Value, plan *draftPlan) error
}

// sortOrder is an order such as "date desc, id", which may also arrive as a list.
type sortOrder string

var argumentKinds = map[reflect.Type]argumentKind{
	reflect.TypeFor[string]():    kind("string", "", readText),
	reflect.TypeFor[bool]():      kind("boolean", "", readBool),
	reflect.TypeFor[int]():       kind("integer", "", readNatural[int]),
	reflect.TypeFor[int64]():     kindInPlan("integer", "", (*draftPlan).readID),
	reflect.TypeFor[[]string]():  kind("array", "string", items),
	reflect.TypeFor[[]int64]():   kindInPlan("array", "integer", (*draftPlan).readIDs),
	reflect.TypeFor[sortOrder](): kind("string", "", readOrder),
	// a list of mixed lists has no schema that all clients accept
	reflect.TypeFor[domain.Node](): kind("string", "", readDomain),
}

func kindOf(goType reflect.Type) argumentKind {
	if kind, ok := argumentKinds[goType]; ok {
		return kind
	}
	return reflect.Zero(goType).Interface().(customKind).argumentKind()
}

// customKind is a type of argument that only some tools have, and that says itself how it is read.
type customKind interface{ argumentKind() argumentKind }

func kind[T any](jsonType, itemType string, read func(jsontext.Value) (T, error)) argumentKind {
	return kindInPlan(jsonType, itemType, func(_ *draftPlan, value jsontext.Value) (T, error) { return read(value) })
}

// kindInPlan is kind for a type that may refer to the steps of a plan.
func kindInPlan[T any](jsonType, itemType string, read func(*draftPlan, jsontext.Value) (T, error)) argumentKind {
	return argumentKind{jsonType, itemType, func(value jsontext.Value, into reflect.Value, plan *draftPlan) error {
		parsed, err := read(plan, value)
		if err == nil {
			into.Set(reflect.ValueOf(parsed))
		}
		return err
	}}
}

// content is a JSON string's text, and any other value's JSON.
func content(value jsontext.Value) string {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		return string(text)
	}
	return string(value)
}

// unwrap returns the list or object that a string holds, in JSON or Python, and any other value as it is.
func unwrap(value jsontext.Value) jsontext.Value {
	if value.Kind() != '"' {
		return value
	}
	text := strings.TrimSpace(content(value))
	if text == "" || !strings.ContainsAny(text[:1], "[({") {
		return value
	}
	if jsontext.Value(text).IsValid() {
		return jsontext.Value(text)
	}
	if literal, err := domain.ParseLiteral(text); err == nil {
		if parsed, err := exactjson.Encode(literal); err == nil {
			return parsed
		}
	}
	return value
}

func mismatch(value jsontext.Value, code locale.Code) error {
	return fault.New(fault.Invalid, code, string(value))
}

func readText(value jsontext.Value) (string, error) {
	if kind := value.Kind(); kind != '"' && kind != '0' {
		return "", mismatch(value, "tools.not_text")
	}
	text := content(value)
	if strings.ContainsRune(text, 0) {
		return "", fault.New(fault.Invalid, "tools.nul_character")
	}
	return text, nil
}

func readBool(value jsontext.Value) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(content(value))) {
	case "true", "yes", "1":
		return true, nil
	case "false", "no", "0":
		return false, nil
	}
	return false, mismatch(value, "tools.not_boolean")
}

func readNatural[T int | int64](value jsontext.Value) (T, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(content(value)), 64)
	if err != nil || number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
		return 0, mismatch(value, "tools.not_natural_number")
	}
	return T(number), nil
}

func readRecordID(value jsontext.Value) (int64, error) {
	id, err := readNatural[int64](value)
	if err != nil {
		return 0, mismatch(value, "tools.not_id")
	}
	return id, nil
}

// items returns a list's items. One value, or a text with commas, also counts as a list.
func items(value jsontext.Value) ([]string, error) {
	list := []jsontext.Value{value}
	if value = unwrap(value); value.Kind() == '[' {
		if err := json.Unmarshal(value, &list); err != nil {
			return nil, mismatch(value, "tools.not_list")
		}
	}
	var found []string
	for _, item := range list {
		text, err := readText(item)
		if err != nil {
			return nil, err
		}
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
			if part = strings.TrimSpace(part); part != "" {
				found = append(found, part)
			}
			if len(found) > maxListItems {
				return nil, fault.New(fault.Invalid, "tools.list_too_long", maxListItems)
			}
		}
	}
	return found, nil
}

func (d *draftPlan) readIDs(value jsontext.Value) ([]int64, error) {
	texts, err := items(value)
	ids := make([]int64, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		ids[i], err = d.readID(jsontext.Value(texts[i]))
	}
	return ids, err
}

func readOrder(value jsontext.Value) (sortOrder, error) {
	keys, err := items(value)
	return sortOrder(strings.Join(keys, ",")), err
}

func readDomain(value jsontext.Value) (domain.Node, error) {
	filter, err := domain.Parse(content(value))
	if err != nil {
		return nil, fault.New(fault.Invalid, "fault.verbatim", err)
	}
	return filter, nil
}
