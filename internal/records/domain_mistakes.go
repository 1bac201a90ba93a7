package records

import (
	"context"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// checkUnambiguous refuses a comparison that Odoo would answer, but most likely not as it was meant.
func (c comparison) checkUnambiguous() error {
	if c.model.reader.native {
		return nil
	}
	for _, value := range c.values {
		text, _ := value.(string)
		switch {
		case c.field.Type.IsText() && c.isEquality() && strings.TrimSpace(text) != "" && isBlank(text):
			return fault.New(fault.Invalid, "records.quoted_empty", text)
		case c.isPattern() && strings.Trim(text, "*") != text && !strings.Contains(text, "%"):
			return fault.New(fault.Invalid, "records.star_wildcard")
		}
	}
	return nil
}

// explainInvalid gives a better failure for two common mistakes: a selection's value from another version of Odoo, and
// a field's name in place of a value. It returns nil for any other.
func (c comparison) explainInvalid(ctx context.Context) error {
	for _, value := range c.values {
		text, _ := value.(string)
		for _, option := range catalog.For(c.model.Name()).RetiredOptions {
			if c.field.Type == odoo.Selection && text == option.Value &&
				c.model.schema.Fields[option.Successor] != nil {
				return fault.New(fault.Invalid, option.Refusal)
			}
		}
		if other, _ := c.model.visibleAmong(ctx, []string{text}, 1); other != nil &&
			(c.field.Type.IsNumber() || c.field.Type.IsTime()) {
			return fault.New(fault.Invalid, "records.field_comparison", text)
		}
	}
	return nil
}
