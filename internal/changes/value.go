package changes

import (
	"context"
	"encoding/base64"
	"html"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// value reads what a caller gave for any field but a list. It returns the value for Odoo, and how a person sees it.
func (p *plan) value(ctx context.Context, field *odoo.Field, given any) (value any, shown string, err error) {
	if file, ok := given.(*File); ok {
		return p.fileValue(field, file)
	}
	switch field.Type {
	case odoo.Many2one:
		return p.linkValue(ctx, field, given)
	case odoo.Binary:
		return binaryValue(given)
	case "reference":
		return p.referenceValue(ctx, given)
	case "properties":
		value, err = given, checkProperties(given)
	case odoo.JSON, "properties_definition", "serialized":
		value = given
	case odoo.Date, odoo.Datetime:
		value, err = p.timeValue(field, given)
	default:
		value, err = scalarValue(field, given)
	}
	if text, ok := value.(string); ok && field.Type == odoo.HTML && !p.odooShaped && strings.ContainsAny(text, "<\n") &&
		!markup.MatchString(text) {
		value = asHTML(text) // or Odoo would join its lines, and take "a<b" for a tag
	}
	return value, show(field, value, p.caller.User.Zone), err
}

// markup matches what only HTML has: a closing tag, a tag that needs none, or an entity.
var markup = regexp.MustCompile(`(?i)</[a-z]\w*\s*>|<(p|br|hr|img|li|div)[\s/>]|<!--|&#?\w+;`)

// asHTML is the HTML that reads as a plain text does.
func asHTML(text string) string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") + "</p>"
}

// checkProperties refuses the flags by which a value rewrites the properties of a whole team or project.
func checkProperties(given any) error {
	for _, item := range listOf(given) {
		if property, _ := item.(Values); !isEmpty(property["definition_changed"]) ||
			!isEmpty(property["definition_deleted"]) {
			return fault.New(fault.Denied, "changes.property_definition")
		}
	}
	return nil
}

func scalarValue(field *odoo.Field, given any) (any, error) {
	switch typed := given.(type) {
	case []any, Values:
		return nil, fault.New(fault.Invalid, "changes.scalar_expected", field.Type)
	case string:
		if strings.ContainsRune(typed, 0) {
			return nil, fault.New(fault.Invalid, "changes.nul_character")
		}
	case jsontext.Value:
		if given = exactjson.Plain(typed); field.Type.IsText() {
			given = string(typed) // version 1.0 is not version 1
		}
	}
	if field.Type == "many2one_reference" {
		field = &odoo.Field{Type: odoo.Integer}
	}
	value, err := records.Scalar(field, given)
	if whole, ok := value.(int64); ok && (whole > math.MaxInt32 || whole < math.MinInt32) {
		return nil, fault.New(fault.Invalid, "changes.integer_too_large", whole)
	}
	return value, err
}

// isNone reports whether a value means "none" in a field that holds no text.
func isNone(value any) bool {
	if text, ok := value.(string); ok {
		text = strings.ToLower(strings.TrimSpace(text))
		return text == "" || text == "false" || text == "null" || text == "none"
	}
	return value == nil || value == false
}

func (p *plan) timeValue(field *odoo.Field, given any) (any, error) {
	if isNone(given) {
		return false, nil
	}
	if text, ok := given.(string); ok && p.odooShaped {
		for _, layout := range []string{time.DateTime, time.DateOnly} {
			if moment, err := time.Parse(layout, text); err == nil {
				return records.Wire(moment, field.Type), nil
			}
		}
	}
	period, err := p.reader.Period(field, exactjson.Plain(given))
	if err != nil || period.End.Sub(period.Start) > 48*time.Hour {
		return nil, fault.New(fault.Invalid, "changes.bad_datetime", spell(given))
	}
	return records.Wire(period.Start, field.Type), nil
}

func binaryValue(given any) (any, string, error) {
	if isNone(given) {
		return false, "", nil
	}
	text, _ := given.(string)
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data) == 0 {
		return nil, "", fault.New(fault.Invalid, "changes.base64_expected")
	}
	return base64.StdEncoding.EncodeToString(data), "A file of " + Size(len(data)), nil
}

// referenceValue reads a link that names its model, as in "res.partner,7".
func (p *plan) referenceValue(ctx context.Context, given any) (any, string, error) {
	if isNone(given) {
		return false, "", nil
	}
	text, _ := given.(string)
	name, number, _ := strings.Cut(text, ",")
	id, err := strconv.ParseInt(strings.TrimSpace(number), 10, 32)
	if err != nil {
		return nil, "", fault.New(fault.Invalid, "changes.reference_expected")
	}
	model, err := p.reader.ModelForLookup(ctx, strings.TrimSpace(name))
	if err != nil {
		return nil, "", err
	}
	link, err := p.link(ctx, model, id)
	return model.Name() + "," + strconv.FormatInt(id, 10), linkName(link), err
}
