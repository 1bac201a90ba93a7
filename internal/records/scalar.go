package records

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
)

// Scalar converts a caller's value (nil, bool, int64, float64 or string) to the type of a field, which must be neither
// a link nor a date. An empty value becomes false, as in Odoo.
func Scalar(field *odoo.Field, value any) (any, error) {
	switch {
	case value == nil || value == false:
		return false, nil
	case field.Type.IsText():
		return parseText(value)
	case field.Type == odoo.Selection:
		return parseSelection(field, value)
	case field.Type == odoo.Boolean:
		return parseBool(value)
	case isBlank(value):
		return false, nil
	case field.Type == odoo.Integer:
		return parseInteger(value)
	case field.Type.IsNumber():
		return parseNumber(value)
	case field.Type == odoo.Binary:
		return nil, fault.New(fault.Invalid, "records.binary_condition")
	}
	return value, nil
}

// isBlank reports whether a value means "none" in a field that holds no text.
func isBlank(value any) bool {
	text, isText := value.(string)
	return value == nil || value == false ||
		isText && slices.Contains([]string{"", "false", "null", "none"}, strings.ToLower(strings.TrimSpace(text)))
}

// parseText reads a value as text. A postal code often arrives as a number.
func parseText(value any) (string, error) {
	switch value := value.(type) {
	case string:
		return value, nil
	case int64:
		return strconv.FormatInt(value, 10), nil
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), nil
	}
	return "", fault.New(fault.Invalid, "records.not_a_text", value)
}

func parseBool(value any) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) {
	case "true", "yes", "1":
		return true, nil
	case "false", "no", "0":
		return false, nil
	}
	return false, fault.New(fault.Invalid, "records.not_a_boolean", fmt.Sprint(value))
}

var (
	plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	// groupedNumber has commas that can only separate thousands: 1,250.50 or 1,250,000, but not 1,250.
	groupedNumber = regexp.MustCompile(`^[+-]?\d{1,3}((,\d{3})+\.\d+|(,\d{3}){2,})$`)
	// commaDecimal has a comma that can only be the decimal sign: 12,5 or 1.250,50.
	commaDecimal = regexp.MustCompile(`^[+-]?(\d+|\d{1,3}(\.\d{3})+),\d{1,2}$`)
)

func parseNumber(value any) (float64, error) {
	switch value := value.(type) {
	case int64:
		return float64(value), nil
	case float64:
		return value, nil
	case string:
		text := strings.TrimSpace(value)
		if groupedNumber.MatchString(text) {
			text = strings.ReplaceAll(text, ",", "")
		} else if commaDecimal.MatchString(text) {
			text = strings.NewReplacer(".", "", ",", ".").Replace(text)
		}
		if parsed, err := strconv.ParseFloat(text, 64); err == nil && plainNumber.MatchString(text) {
			return parsed, nil
		}
	}
	return 0, fault.New(fault.Invalid, "records.not_a_number", fmt.Sprint(value))
}

func parseInteger(value any) (int64, error) {
	parsed, err := parseNumber(value)
	if err == nil && (parsed != math.Trunc(parsed) || math.Abs(parsed) > 1<<53) {
		err = fault.New(fault.Invalid, "records.not_an_integer", value)
	}
	return int64(parsed), err
}

// parseSelection finds a selection's value by itself or by its label.
func parseSelection(field *odoo.Field, value any) (any, error) {
	text, err := parseText(value)
	if err != nil {
		return nil, err
	}
	keys := make([]string, len(field.Options))
	var labelled []string
	for i, option := range field.Options {
		if keys[i] = string(option[0]); keys[i] == text {
			return text, nil
		}
		if strings.EqualFold(string(option[1]), strings.TrimSpace(text)) {
			labelled = append(labelled, keys[i])
		}
	}
	// Match overlooks separators, which in a number would turn 1.5 into 15.
	if key, ok := suggest.Match(text, keys); ok && !plainNumber.MatchString(text) &&
		!slices.ContainsFunc(labelled, func(other string) bool { return other != key }) {
		return key, nil
	}
	if len(labelled) == 1 {
		return labelled[0], nil
	}
	if isBlank(value) {
		return false, nil
	}
	return nil, fault.New(fault.Invalid, "records.unknown_selection_value", text, suggest.Hint(text, keys))
}
