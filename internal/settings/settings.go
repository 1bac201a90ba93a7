// Package settings declares each setting once, and keeps the configuration in the store.
package settings

// Settings is every setting. A setting is one field with its tags: yaml (its key), title, help,
// and, where they apply, default, min, max, choices (separated by spaces) and secret (on a Encrypted).
// A section may add checks of its own with a method named check.
type Settings struct {
	Access    `yaml:",inline" title:"Access"`
	OAuth     `yaml:",inline" title:"Connecting apps"`
	Proposals `yaml:",inline" title:"Changes"`
	Web       `yaml:",inline" title:"The web"`
	Results   `yaml:",inline" title:"Results"`
	Load      `yaml:",inline" title:"Load"`
	Log       `yaml:",inline" title:"Log"`
}

// Results is the settings that typ what tools return.
type Results struct {
	DefaultLimit  int `yaml:"default_limit" default:"10" min:"1" max:"10000" title:"Rows by default" help:"How many rows a search returns when the app does not say."`
	MaxLimit      int `yaml:"max_limit" default:"500" min:"1" max:"10000" title:"Rows at most" help:"The most rows or groups that one call returns; the app pages through the rest."`
	DefaultFields int `yaml:"default_fields" default:"15" min:"1" max:"100" title:"Fields by default" help:"The most fields shown of a record when the app names none."`
	RelatedItems  int `yaml:"related_items" default:"50" min:"1" max:"1000" title:"Related items" help:"The most linked records, such as an order's lines, shown in one value."`
}

// Load is the settings that protect Odoo and the gateway from too much work.
type Load struct {
	RequestsPerMinute     int `yaml:"requests_per_minute" default:"300" min:"0" max:"1000000" title:"Requests per minute" help:"How many requests one user's apps may make in a minute. 0 is no limit."`
	OdooConcurrency       int `yaml:"odoo_concurrency" default:"4" min:"1" max:"256" title:"Parallel calls to Odoo" help:"How many calls apps make to Odoo at once. One user gets at most half of them; keep that half below the number of Odoo's workers. Pages and sign-ins get two more."`
	OdooRequestsPerSecond int `yaml:"odoo_requests_per_second" default:"0" min:"0" max:"10000" title:"Calls to Odoo per second" help:"A ceiling for hosts that limit their API, such as Odoo Online. 0 is no limit."`
	OdooTimeoutSeconds    int `yaml:"odoo_timeout_seconds" default:"30" min:"1" max:"600" title:"Odoo deadline, in seconds" help:"How long the gateway waits for one answer from Odoo."`
}
