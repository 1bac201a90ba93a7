package records

import (
	"fmt"
	"math"
	"strings"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
)

// Ref is a record as a caller refers to it: by its name if Name is set, and otherwise by its id.
type Ref struct {
	Model string
	ID    int64
	Name  string
}

// ParseRef reads a record of a model that is given as an id, a name, a pair [id, name] or an object {"id": …}.
func ParseRef(model string, given any) (Ref, error) {
	switch wrapped := given.(type) {
	case []any:
		if len(wrapped) == 1 || len(wrapped) == 2 && !IsID(wrapped[1]) {
			given = wrapped[0]
		}
	case map[string]any:
		if IsRefObject(wrapped) {
			given = wrapped["id"]
		}
	}
	if id, ok := ParseID(given); ok {
		return Ref{Model: model, ID: id}, nil
	}
	if name, _ := given.(string); strings.TrimSpace(name) != "" {
		return Ref{Model: model, Name: strings.TrimSpace(name)}, nil
	}
	if text, err := exactjson.Encode(given); err == nil {
		given = string(text)
	}
	return Ref{}, fault.New(fault.Invalid, "records.bad_link", fmt.Sprint(given), model)
}

// ParseID reads a JSON number that could be a record's id, or 0.
func ParseID(value any) (id int64, ok bool) {
	switch number := exactjson.Plain(value).(type) {
	case int64:
		return number, number >= 0 && number <= math.MaxInt32
	case float64:
		return int64(number), number == math.Trunc(number) && number >= 0 && number <= math.MaxInt32
	}
	return 0, false
}

// IsID reports whether ParseID reads a value.
func IsID(value any) bool {
	_, ok := ParseID(value)
	return ok
}

// IsRefObject reports whether an object only refers to a record, and sets nothing on it.
func IsRefObject(object map[string]any) bool {
	_, hasID := object["id"]
	_, hasName := object["display_name"]
	return hasID && (len(object) == 1 || len(object) == 2 && hasName)
}
