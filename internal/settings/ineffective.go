package settings

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// A rule that allows what every call refuses is turned away where an administrator enters it, and not by normalize:
// one that an earlier release has stored must keep loading.

// Apply is Merge for an administrator's file, whose access groups must have no such rule.
func (c *Config) Apply(file []byte) error {
	if err := c.Merge(file); err != nil {
		return err
	}
	if err := c.normalize(); err != nil {
		return err
	}
	var given struct {
		Groups yaml.Node `yaml:"access_groups"`
	}
	if err := yaml.Unmarshal(file, &given); err != nil || given.Groups.IsZero() {
		return yamlFault(err)
	}
	return c.CheckEffective(nil)
}

// CheckEffective refuses the rules that allow what every call refuses, apart from those with the tolerated notes.
func (l *AccessLists) CheckEffective(tolerated []locale.Message) error {
	var problems []error
	for i, group := range l.AccessGroups {
		for _, note := range group.Ineffective() {
			if !slices.ContainsFunc(tolerated, note.Equal) {
				place := locale.New("settings.at_group", i+1, group.Name)
				problems = append(problems, fault.Within(place, invalid("fault.verbatim", note)))
			}
		}
	}
	return fault.Join(problems...)
}
