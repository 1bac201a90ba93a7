package changes

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// A write can reach further than its own record: Odoo passes the value of a related field on to its source,
// and so do some computed fields, such as a lead's email. This file follows it there.

const (
	contactModel = "res.partner"
	maxSteps     = 8
)

// place is a field of a model.
type place struct {
	schema *odoo.Schema
	field  *odoo.Field
}

func (at place) isContactEmail() bool {
	return at.schema.Model == contactModel && at.field.Name == "email"
}

func (p *plan) checkReach(ctx context.Context, s subject, done *edited) error {
	for _, field := range done.fields {
		err := p.checkRelated(ctx, place{s.model.Schema(), field}, maxSteps)
		if err == nil {
			err = p.checkEmailReach(ctx, s, field, done.values)
		}
		if err != nil {
			return fault.Within(field.Name, err)
		}
	}
	return nil
}

// checkEmailReach refuses a field's value if Odoo would make it the email of a user's contact.
func (p *plan) checkEmailReach(ctx context.Context, s subject, field *odoo.Field, values Values) error {
	if field.Type != odoo.Char && field.Type != odoo.LongText {
		return nil
	}
	routes, err := p.emailRoutes(ctx, place{s.model.Schema(), field}, maxSteps)
	for i := 0; i < len(routes) && err == nil; i++ {
		err = p.checkEmail(ctx, s, routes[i], values, values[field.Name])
	}
	return err
}

// walk follows a dotted path of fields. It returns nil if Odoo does not show this user all of it.
func (p *plan) walk(ctx context.Context, schema *odoo.Schema, dotted string) (steps []place, err error) {
	for name := range strings.SplitSeq(dotted, ".") {
		if len(steps) > 0 {
			next, err := p.reader.ModelForLookup(ctx, string(steps[len(steps)-1].field.Relation))
			if fault.Is(err, fault.Denied, fault.OdooDenied, fault.NotFound) {
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			schema = next.Schema()
		}
		if schema.Fields[name] == nil {
			return nil, nil
		}
		steps = append(steps, place{schema, schema.Fields[name]})
	}
	return steps, nil
}

// checkRelated asks policy about the model that a related field is stored in.
func (p *plan) checkRelated(ctx context.Context, at place, depth int) error {
	if at.field.Related == "" || at.field.Readonly && delegation(at.schema, at.field) == nil {
		return nil
	}
	steps, err := p.walk(ctx, at.schema, string(at.field.Related))
	if err != nil {
		return err
	}
	if steps == nil || depth == 0 {
		return fault.New(fault.Denied, "changes.related_unreachable")
	}
	source := steps[len(steps)-1]
	model := source.schema.Model
	_, owned := policy.OwnerField(model)
	ownField := len(steps) == 1 || delegation(at.schema, at.field) != nil
	if _, closed := catalog.For(model).Closed[source.field.Name]; closed || owned && len(steps) > 1 && !ownField {
		return fault.New(fault.Denied, "changes.related_not_settable", model)
	}
	if policy.ProtectedModel(model) || !ownField && !p.caller.Grant.Allows(model, policy.Write) {
		return fault.Within("it is stored in "+model, refusal(p.caller.Grant, model, policy.Write))
	}
	return p.checkRelated(ctx, source, depth-1)
}

// emailRoutes finds each chain of links that leads from a field to the contact whose email it mirrors.
// An empty chain is the email itself.
func (p *plan) emailRoutes(ctx context.Context, at place, depth int) (routes [][]place, err error) {
	if at.isContactEmail() {
		return [][]place{{}}, nil
	}
	for _, source := range at.field.Sources() {
		if depth == 0 || source != string(at.field.Related) && !strings.Contains(source, "mail") {
			continue
		}
		steps, err := p.walk(ctx, at.schema, source)
		if err != nil {
			return nil, err
		}
		if len(steps) == 0 || steps[len(steps)-1].field.Readonly {
			continue
		}
		further, err := p.emailRoutes(ctx, steps[len(steps)-1], depth-1)
		if err != nil {
			return nil, err
		}
		for _, route := range further {
			routes = append(routes, slices.Concat(steps[:len(steps)-1], route))
		}
	}
	return routes, nil
}

// checkEmail refuses to give another email to a contact, at the end of a route, that belongs to a user.
func (p *plan) checkEmail(ctx context.Context, s subject, route []place, values Values, email any) error {
	ids := s.ids
	for i, step := range route {
		linked, err := p.follow(ctx, step, ids)
		if err != nil {
			return err
		}
		if i == 0 {
			// The same call may set the link, and Odoo may compute it from another one,
			// as an employee's contact from their user.
			given, err := p.givenLinks(ctx, s, step.field, values)
			if err != nil {
				return err
			}
			linked = append(linked, given...)
		}
		ids = linked
	}
	if len(ids) == 0 {
		return nil
	}
	contacts, err := p.reader.ModelForWrite(ctx, contactModel)
	if err != nil {
		return err
	}
	found, err := p.held(ctx, contacts, ids, "email")
	if err != nil {
		return err
	}
	var same []int64
	for _, contact := range found {
		if address, _ := email.(string); contact.Text("email") == address {
			same = append(same, contact.ID())
		}
	}
	differing := without(unique(ids), same)
	if len(route) > 0 && len(differing) > 0 {
		p.warn("Odoo may also put this address in place of the email of the linked contact.")
	}
	return p.checkNoUser(ctx, differing)
}

func (p *plan) follow(ctx context.Context, link place, ids []int64) (linked []int64, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := p.conn.Read(ctx, link.schema.Model, ids, []string{link.field.Name}, p.context.WithArchived())
	for _, record := range found {
		if link.field.Type.IsMany() {
			linked = append(linked, record.IDs(link.field.Name)...)
		} else if id := record.Link(link.field.Name).ID; id != 0 {
			linked = append(linked, id)
		}
	}
	return linked, err
}

// givenLinks returns the records that a link may lead to once the values are set.
func (p *plan) givenLinks(ctx context.Context, s subject, link *odoo.Field, values Values) ([]int64, error) {
	given := func(name string) []int64 {
		if id, ok := values[name].(int64); ok {
			return []int64{id}
		} else if name == s.inverse {
			return s.parents
		}
		return nil
	}
	ids := given(link.Name)
	for _, source := range slices.Concat(link.Sources(), catalog.For(s.model.Name()).LinkSources) {
		steps, err := p.walk(ctx, s.model.Schema(), source)
		if err != nil {
			return nil, err
		}
		if len(steps) == 1 && steps[0].field.Relation != link.Relation && steps[0].field.Type == odoo.Many2one {
			if steps, err = p.walk(ctx, s.model.Schema(), source+"."+link.Name); err != nil {
				return nil, err
			}
		}
		if len(steps) == 0 || steps[len(steps)-1].field.Relation != link.Relation {
			continue
		}
		reached := given(steps[0].field.Name)
		for _, step := range steps[1:] {
			if reached, err = p.follow(ctx, step, reached); err != nil {
				return nil, err
			}
		}
		ids = slices.Concat(ids, reached)
	}
	return ids, nil
}

func (p *plan) checkNoUser(ctx context.Context, contacts []int64) error {
	taken, err := p.withUser(ctx, contacts)
	if len(taken) > 0 {
		return fault.New(fault.Denied, "changes.user_email", taken[0])
	}
	return err
}
