package check

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Email refuses an edit's value for a field if Odoo would make it the email of a contact that belongs to a user,
// since password resets go there. changesLinked is true if it may become the email of another linked contact.
func Email(ctx context.Context, env *orm.Env, e *resolve.Edit, field *odoo.Field) (changesLinked bool, err error) {
	if field.Type != odoo.Char && field.Type != odoo.LongText {
		return false, nil
	}
	paths, err := emailPaths(ctx, env, modelField{e.Model.Schema(), field}, maxHops)
	if err != nil {
		return false, err
	}
	email, _ := e.Values[field.Name].(string)
	for _, path := range paths {
		contacts, err := contactsAt(ctx, env, e, slices.Concat(e.IDs, e.CopyOf), path)
		if err == nil {
			contacts, err = withOtherEmail(ctx, env, contacts, email)
		}
		if err == nil {
			err = withoutUsers(ctx, env, contacts)
		}
		if err != nil {
			return false, err
		}
		changesLinked = changesLinked || len(path) > 0 && len(contacts) > 0
	}
	return changesLinked, nil
}

// copiedEmails refuses a copy that is linked to a user's contact which has no email. Odoo would give that contact the
// email of the copied record.
func copiedEmails(ctx context.Context, env *orm.Env, e *resolve.Edit) error {
	for _, field := range orm.FieldsWhere(e.Model.Schema(), func(field *odoo.Field) bool {
		return e.CopyOf != nil && field.Type == odoo.Char && !field.Readonly && strings.Contains(field.Name, "mail")
	}) {
		paths, err := emailPaths(ctx, env, modelField{e.Model.Schema(), field}, maxHops)
		for i := 0; i < len(paths) && err == nil; i++ {
			var contacts, others []int64
			if contacts, err = contactsAt(ctx, env, e, nil, paths[i]); err == nil {
				others, err = withOtherEmail(ctx, env, contacts, "")
			}
			if err == nil {
				err = withoutUsers(ctx, env, orm.Without(contacts, others))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func withoutUsers(ctx context.Context, env *orm.Env, contacts []int64) error {
	withUser, err := env.ContactsWithUser(ctx, contacts)
	if err == nil && len(withUser) > 0 {
		return fault.New(fault.Denied, "changes.user_email", withUser[0])
	}
	return err
}

// emailPaths finds each chain of links that leads from a field to the contact whose email it mirrors.
// An empty chain is the email itself.
func emailPaths(ctx context.Context, env *orm.Env, at modelField, hops int) (paths [][]modelField, err error) {
	if at.schema.Model == orm.ContactModel && at.field.Name == "email" {
		return [][]modelField{{}}, nil
	}
	for _, source := range at.field.Sources() {
		if hops == 0 || source != string(at.field.Related) && !strings.Contains(source, "mail") {
			continue
		}
		path, err := fieldPath(ctx, env, at.schema, source)
		if err != nil {
			return nil, err
		}
		if len(path) == 0 || path[len(path)-1].field.Readonly {
			continue
		}
		further, err := emailPaths(ctx, env, path[len(path)-1], hops-1)
		if err != nil {
			return nil, err
		}
		for _, rest := range further {
			paths = append(paths, slices.Concat(path[:len(path)-1], rest))
		}
	}
	return paths, nil
}

// contactsAt returns the contacts that a chain of links leads to from some records now, or after an edit.
func contactsAt(ctx context.Context, env *orm.Env, e *resolve.Edit, from []int64, path []modelField) ([]int64, error) {
	if len(path) == 0 {
		return e.IDs, nil
	}
	linked, err := follow(ctx, env, path[:1], from)
	if err != nil {
		return nil, err
	}
	given, err := givenLinks(ctx, env, e, path[0].field)
	if err != nil {
		return nil, err
	}
	return follow(ctx, env, path[1:], slices.Concat(linked, given))
}

// withOtherEmail leaves out the contacts that can be seen to have an email already.
func withOtherEmail(ctx context.Context, env *orm.Env, ids []int64, email string) ([]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	contacts, err := env.UncheckedModel(ctx, orm.ContactModel)
	if err != nil {
		return nil, err
	}
	found, err := env.Read(ctx, contacts, ids, "email")
	var same []int64
	for _, contact := range found {
		if contact.Text("email") == email {
			same = append(same, contact.ID())
		}
	}
	return orm.Without(orm.Unique(ids), same), err
}

// follow returns the records that a chain of links leads to from some others.
func follow(ctx context.Context, env *orm.Env, path []modelField, ids []int64) ([]int64, error) {
	for _, link := range path {
		if ids = orm.Existing(ids); len(ids) == 0 {
			break
		}
		found, err := env.Conn.Read(ctx, link.schema.Model, ids, []string{link.field.Name}, env.Context.WithArchived())
		if err != nil {
			return nil, err
		}
		ids = nil
		for _, record := range found {
			ids = append(ids, record.IDs(link.field.Name)...) // of a many2one, the one id
		}
	}
	return ids, nil
}

// givenLinks returns the records that a link may lead to after an edit. The edit may set the link, and Odoo may
// compute it from another one, as an employee's contact from their user.
func givenLinks(ctx context.Context, env *orm.Env, e *resolve.Edit, link *odoo.Field) ([]int64, error) {
	given := func(name string) []int64 {
		if id, ok := e.Values[name].(int64); ok {
			return []int64{id}
		} else if name == e.Inverse {
			return e.Parents
		}
		return nil
	}
	ids := given(link.Name)
	for _, source := range slices.Concat(link.Sources(), catalog.For(e.Model.Name()).LinkSources) {
		path, err := fieldPath(ctx, env, e.Model.Schema(), source)
		if len(path) == 1 && path[0].field.Relation != link.Relation && path[0].field.Type == odoo.Many2one {
			path, err = fieldPath(ctx, env, e.Model.Schema(), source+"."+link.Name)
		}
		if err != nil {
			return nil, err
		}
		if len(path) == 0 || path[len(path)-1].field.Relation != link.Relation {
			continue
		}
		reached, err := follow(ctx, env, path[1:], given(path[0].field.Name))
		if err != nil {
			return nil, err
		}
		ids = slices.Concat(ids, reached)
	}
	return ids, nil
}
