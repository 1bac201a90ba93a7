package odoosetup

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Person is an active user.
type Person struct {
	ID          int64
	Name, Login string
	Portal      bool
	groupIDs    []int64
}

// In reports whether the person is in a group.
func (p Person) In(groupID int64) bool { return slices.Contains(p.groupIDs, groupID) }

// People lists, by name, the internal users whose name or login holds a text.
func (c Client) People(ctx context.Context, text string, offset, limit int) ([]Person, error) {
	return c.people(ctx, odoo.Search{Offset: offset, Limit: limit, Where: domain.And{
		odoo.Equal("share", false),
		domain.Or{
			domain.Condition{Path: "name", Operator: domain.ILike, Value: text},
			domain.Condition{Path: "login", Operator: domain.ILike, Value: text},
		},
	}})
}

// PeopleByID lists those of the users who exist.
func (c Client) PeopleByID(ctx context.Context, ids []int64) ([]Person, error) {
	return c.people(ctx, odoo.Search{Where: odoo.In("id", ids)})
}

var likeLiteral = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// Person finds the user with a login, a portal user too.
func (c Client) Person(ctx context.Context, login string) (Person, error) {
	login = strings.TrimSpace(login)
	found, err := c.people(ctx, odoo.Search{
		Where: domain.Condition{Path: "login", Operator: domain.EqualILike, Value: likeLiteral.Replace(login)},
	})
	if err != nil {
		return Person{}, err
	}
	if len(found) == 0 {
		return Person{}, fault.New(fault.NotFound, "admin.no_such_login", login)
	}
	return found[max(0, slices.IndexFunc(found, func(p Person) bool { return p.Login == login }))], nil
}

func (c Client) people(ctx context.Context, search odoo.Search) ([]Person, error) {
	search.Model, search.Order = "res.users", "name, id"
	groups := c.fields().OfUser
	found, err := c.conn.SearchRead(ctx, search, []string{"name", "login", "share", groups})
	people := make([]Person, len(found))
	for i, user := range found {
		people[i] = Person{user.ID(), user.Text("name"), user.Text("login"), user["share"] == true, user.IDs(groups)}
	}
	return people, explainDenied(err, "admin.to_list_users")
}

// CountMembers counts the active users in a group.
func (c Client) CountMembers(ctx context.Context, groupID int64) (int, error) {
	count, err := c.conn.Count(ctx, odoo.Search{
		Model: "res.users", Where: odoo.In(c.fields().OfUser, []int64{groupID}),
	})
	return count, explainDenied(err, "admin.to_list_users")
}
