package settings

import (
	"reflect"
	"slices"
	"testing"

	"odoo-mcpd/internal/policy"
)

func merged(t *testing.T, files ...string) (*Config, error) {
	t.Helper()
	config := &Config{Settings: Defaults()}
	for _, file := range files {
		if err := config.Merge([]byte(file)); err != nil {
			return nil, err
		}
	}
	return config, config.normalize()
}

func internalGroups(config *Config) []policy.Group {
	return slices.DeleteFunc(config.AccessGroups, func(group policy.Group) bool { return group.Portal })
}

func TestMergeSetsWhatIsNamedAndReplacesLists(t *testing.T) {
	config, err := merged(t,
		`{settings: {enabled: true, max_limit: 7},
			access_groups: [{name: Old, models: {res.partner: {allow: [read], hide: [vat]}}}]}`,
		"\ufeffsettings:\r\n  default_limit: '3'\r\n  logging: Off\r\naccess_groups:\r\n- {name: New, models: "+
			"{sale.order: {allow: [READ]}}}\r\n",
		"# nothing",
	)
	if err != nil {
		t.Fatal(err)
	}
	if !config.Enabled || config.MaxLimit != 7 || config.DefaultLimit != 3 || config.Logging ||
		config.RequestsPerMinute != 300 {
		t.Errorf("settings are %+v", config.Settings)
	}
	want := []policy.Group{
		{Name: "New", Models: map[string]policy.Rule{"sale.order": {Allow: []policy.Operation{policy.Read}}}},
	}
	if got := internalGroups(config); !reflect.DeepEqual(got, want) {
		t.Errorf("groups are %+v", got)
	}
}

func TestDefaultsAreClosed(t *testing.T) {
	config, err := merged(t)
	if err != nil || config.Enabled || config.AcceptOdooAPIKeys || len(internalGroups(config)) > 0 {
		t.Errorf("got %+v, %v", config, err)
	}
}

func FuzzMerge(f *testing.F) {
	f.Add(`{settings: {enabled: yes}, access_groups: [&g {name: A, models: {res.partner: {allow: [read]}}}]}`)
	f.Add("a: &a [*a]")
	f.Fuzz(func(t *testing.T, file string) {
		config, err := merged(t, file)
		if err != nil {
			return
		}
		exported, err := config.Export()
		if err != nil {
			t.Fatal(err)
		}
		if err := config.Merge(exported); err != nil {
			t.Fatalf("its own export is refused: %v\n%s", err, exported)
		}
	})
}
