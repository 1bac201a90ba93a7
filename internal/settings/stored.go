package settings

import (
	"errors"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/policy"
)

// stored is the configuration as the store keeps it.
type stored struct {
	Config `yaml:",inline"`
	// Actions are the business actions that the rules named when they were saved. A later release may give that meaning
	// to the name of some other method, and no rule must gain by that.
	Actions []modelMethod `yaml:"business_actions,omitempty"`
}

type modelMethod struct{ Model, Method string }

func (m modelMethod) isAction() bool { return policy.ActionLabel(m.Model, m.Method) != "" }

func encode(config *Config) (string, error) {
	whole := stored{Config: *config}
	for _, group := range config.AccessGroups {
		for _, model := range slices.Sorted(maps.Keys(group.Models)) {
			for _, method := range group.Models[model].Methods {
				if named := (modelMethod{model, method}); named.isAction() && !slices.Contains(whole.Actions, named) {
					whole.Actions = append(whole.Actions, named)
				}
			}
		}
	}
	document, err := yaml.Marshal(whole)
	return string(document), err
}

func decode(document string) (*Config, error) {
	whole := &stored{Config: Config{Settings: Defaults()}}
	err := yaml.Unmarshal([]byte(document), whole)
	if err == nil {
		err = whole.normalize()
	}
	if err != nil {
		// Not wrapped: no caller's input is at fault, so no caller may be shown it.
		return nil, errors.New("the stored configuration is damaged: " + err.Error())
	}
	whole.dropUnmeantActions()
	return &whole.Config, nil
}

// dropUnmeantActions takes out of the rules the methods that have become business actions since they were saved.
func (s *stored) dropUnmeantActions() {
	for _, group := range s.AccessGroups {
		for model, rule := range group.Models {
			rule.Methods = slices.DeleteFunc(rule.Methods, func(method string) bool {
				named := modelMethod{model, method}
				return named.isAction() && !slices.Contains(s.Actions, named)
			})
			group.Models[model] = rule
		}
	}
}
