package records

import (
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// numberWithComma has commas that may be its decimal sign, or separate its thousands.
var numberWithComma = regexp.MustCompile(`^[+-]?([\d.]+,\d+|\d{1,3}(,\d{3})+(\.\d+)?)$`)

// valuesIn lists the values of a condition. With an operator that takes a list, "draft,sent" and "7, 9" are read as
// lists. "Acme, Inc" and "12,5" are refused, because each could be one value or two.
func (c comparison) valuesIn(given any) ([]any, error) {
	if list, isList := given.([]any); isList {
		return list, nil
	}
	whole := []any{given}
	text, _ := given.(string)
	if !strings.Contains(text, ",") || c.model.reader.native || c.operator != domain.In && !c.isHierarchy() {
		return whole, nil
	}
	var parts []any
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	if len(parts) > maxExpandedValues {
		return nil, fault.New(fault.Invalid, "records.too_many_in_text", maxExpandedValues)
	}
	switch kind := c.field.Type; {
	case kind.IsLink() || c.field.Name == "id":
		if parts != nil && !slices.ContainsFunc(parts, func(part any) bool { return !isDigits(part.(string)) }) {
			return parts, nil
		} else if c.isHierarchy() { // which also takes a single name
			return whole, nil
		}
	case parts == nil:
	case kind == odoo.Selection || kind.IsTime():
		if c.isOneValue(text) {
			return whole, nil
		}
		return parts, nil
	case kind == odoo.Boolean || kind.IsNumber() && !numberWithComma.MatchString(strings.TrimSpace(text)):
		return parts, nil
	}
	return nil, fault.New(fault.Invalid, "records.one_or_several", text)
}

// isOneValue reports whether a text is, commas and all, a date or a selection's value.
func (c comparison) isOneValue(text string) bool {
	if c.field.Type.IsTime() {
		_, err := c.model.reader.Period(c.field, text)
		return err == nil
	}
	_, err := parseSelection(c.field, text)
	return err == nil
}
