package resolve

import (
	"context"
	"encoding/base64"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// parseValue reads what a caller gave for any field but a list.
func (d *Draft) parseValue(ctx context.Context, a *Assignment, given any) (err error) {
	if file, ok := given.(*change.File); ok {
		return d.parseFile(a, file)
	}
	switch field := a.Field; field.Type {
	case odoo.Many2one:
		a.Value, err = d.parseMany2one(ctx, a, given)
	case "reference":
		a.Value, err = d.parseReference(ctx, a, given)
	case odoo.Binary:
		a.Value, err = parseBinary(given)
	case "properties":
		a.Value, err = given, checkProperties(given)
	case odoo.JSON, "properties_definition", "serialized":
		a.Value = given
	case odoo.Date, odoo.Datetime:
		a.Value, err = d.parseTime(field, given)
	case odoo.HTML:
		a.Value, err = d.parseHTML(field, given)
	default:
		a.Value, err = parseScalar(field, given)
	}
	if err == nil && a.Field.Required && a.Field.Type != odoo.Boolean && (a.Value == false || a.Value == "") {
		return fault.New(fault.Invalid, "changes.required_empty")
	}
	return err
}

func (d *Draft) parseFile(a *Assignment, file *change.File) error {
	if a.Field.Type != odoo.Binary {
		return fault.New(fault.Invalid, "changes.not_a_file_field", a.Field.Type)
	}
	respelt := *file
	respelt.Field = a.Field.Name
	a.File, d.Request.File = &respelt, &respelt
	return nil
}

// parseMany2one returns 0 for a record that is given by name, whose id Resolve fills in.
func (d *Draft) parseMany2one(ctx context.Context, a *Assignment, given any) (any, error) {
	if id, isID := records.ParseID(given); isNone(given) || isID && id == 0 {
		return false, nil
	}
	comodel, err := d.env.Reader.ModelForLookup(ctx, string(a.Field.Relation))
	if err == nil {
		given, err = d.stepRecord(comodel.Name(), given)
	}
	if err != nil {
		return nil, err
	}
	ref, err := d.parseRef(comodel, given, a.Path, &a.Link)
	return ref.ID, err
}

// parseReference reads a link that names its model, as in "res.partner,7".
func (d *Draft) parseReference(ctx context.Context, a *Assignment, given any) (any, error) {
	if isNone(given) {
		return false, nil
	}
	text, _ := given.(string)
	name, number, _ := strings.Cut(text, ",")
	var record any = number
	if id, err := strconv.ParseInt(strings.TrimSpace(number), 10, 32); err == nil {
		record = id
	} else if change.FindStep(d.env.Plan.Names, number) < 0 {
		return nil, fault.New(fault.Invalid, "changes.reference_expected")
	}
	model, err := d.env.Reader.ModelForLookup(ctx, strings.TrimSpace(name))
	if err == nil {
		record, err = d.stepRecord(model.Name(), record)
	}
	if err != nil {
		return nil, err
	}
	ref, err := d.parseRef(model, record, a.Path, &a.Link)
	return model.Name() + "," + strconv.FormatInt(ref.ID, 10), err
}

func parseBinary(given any) (any, error) {
	if isNone(given) {
		return false, nil
	}
	text, _ := given.(string)
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data) == 0 {
		return nil, fault.New(fault.Invalid, "changes.base64_expected")
	}
	return base64.StdEncoding.EncodeToString(data), nil
}

// checkProperties refuses the flags by which a value rewrites the properties of a whole team or project.
func checkProperties(given any) error {
	for _, item := range listOf(given) {
		property, _ := item.(change.Values)
		if !orm.IsEmpty(property["definition_changed"]) || !orm.IsEmpty(property["definition_deleted"]) {
			return fault.New(fault.Denied, "changes.property_definition")
		}
	}
	return nil
}

func (d *Draft) parseTime(field *odoo.Field, given any) (any, error) {
	if isNone(given) {
		return false, nil
	}
	if text, ok := given.(string); ok && d.OdooShaped {
		for _, layout := range []string{time.DateTime, time.DateOnly} {
			if moment, err := time.Parse(layout, text); err == nil {
				return records.Wire(moment, field.Type), nil
			}
		}
	}
	period, err := d.env.Reader.Period(field, exactjson.Plain(given))
	if err != nil || period.End.Sub(period.Start) > 48*time.Hour {
		return nil, fault.New(fault.Invalid, "changes.bad_datetime", orm.JSON(given))
	}
	return records.Wire(period.Start, field.Type), nil
}

// markup matches what only HTML has: a closing tag, a tag that needs none, or an entity.
var markup = regexp.MustCompile(`(?i)</[a-z]\w*\s*>|<(p|br|hr|img|li|div)[\s/>]|<!--|&#?\w+;`)

// parseHTML also takes plain text, whose lines Odoo would join, and in which it would take "a<b" for a tag.
func (d *Draft) parseHTML(field *odoo.Field, given any) (any, error) {
	value, err := parseScalar(field, given)
	if text, _ := value.(string); !d.OdooShaped && strings.ContainsAny(text, "<\n") && !markup.MatchString(text) {
		return orm.TextToHTML(text), err
	}
	return value, err
}

func parseScalar(field *odoo.Field, given any) (any, error) {
	switch typed := given.(type) {
	case []any, change.Values:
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
