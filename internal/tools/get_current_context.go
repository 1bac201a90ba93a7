package tools

import (
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

type currentContext struct {
	User struct {
		ID    int64  `json:"id"`
		Name  string `json:"name"`
		Login string `json:"login"`
	} `json:"user"`
	Companies      []records.Company `json:"companies"`
	DefaultCompany int64             `json:"default_company"`
	Language       string            `json:"language"`
	TimeZone       string            `json:"time_zone"`
	Now            string            `json:"now"`
	Weekday        string            `json:"weekday"`
	OdooVersion    string            `json:"odoo_version"`
	Access         struct {
		Groups       []string            `json:"groups"`
		Capabilities []policy.Capability `json:"capabilities"`
		ReadOnly     bool                `json:"read_only"`
	} `json:"access"`
	WriteMode string `json:"write_mode"`
}

var getCurrentContext = define(Tool{
	Name: "get_current_context", Title: "Who and when", Portal: true,
	Description: "Get the user, their companies, language and time, and what you may do.",
}, func(ctx context.Context, call *Call, _ struct{}) (*currentContext, error) {
	reader, err := call.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	user, now := call.User, time.Now().In(call.User.Zone)
	result := &currentContext{
		DefaultCompany: user.Company.ID, Language: user.Lang, TimeZone: user.Zone.String(),
		Now: now.Format(records.TimeLayout), Weekday: now.Weekday().String(),
		OdooVersion: call.OdooVersion().Name, WriteMode: call.Config.ModeInForce(),
	}
	result.User.ID, result.User.Name, result.User.Login = user.ID, user.Name, user.Login
	result.Access.Groups = call.Grant.Groups()
	result.Access.ReadOnly = !slices.ContainsFunc(call.Offered(), func(tool *Tool) bool { return tool.Changes })
	if result.Access.ReadOnly {
		result.WriteMode = "read_only"
	}
	result.Access.Capabilities = slices.DeleteFunc(slices.Clone(policy.Capabilities), func(c policy.Capability) bool {
		return !call.Grant.Has(c) || call.Connection.ReadOnly && c != policy.CanBrowse
	})
	result.Companies, err = reader.Companies(ctx)
	return result, err
})
