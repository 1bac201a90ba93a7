package settings

import (
	"reflect"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// Config is the settings and the lists, as `config apply` reads and `config export` prints them.
// One that a Source handed out is shared, and must not be changed.
type Config struct {
	Settings       `yaml:"settings"`
	AccessLists    `yaml:",inline"`
	AppList        `yaml:",inline"`
	CustomToolList `yaml:",inline"`
	KnowledgeLists `yaml:",inline"`
}

// normalize lets each section of settings and of lists check itself and normalize its spelling.
func (c *Config) normalize() error {
	var problems []error
	for _, whole := range []any{&c.Settings, c} {
		for _, section := range reflect.ValueOf(whole).Elem().Fields() {
			if checked, ok := section.Addr().Interface().(interface{ check() error }); ok &&
				section.Type() != reflect.TypeFor[Settings]() {
				problems = append(problems, checked.check())
			}
		}
	}
	return fault.Join(problems...)
}

// inherit lets each section of lists take from before what a file cannot carry, such as the hash of a secret.
func (c *Config) inherit(before *Config) {
	for _, section := range reflect.ValueOf(c).Elem().Fields() {
		if inheritor, ok := section.Addr().Interface().(interface{ inheritFrom(before *Config) }); ok {
			inheritor.inheritFrom(before)
		}
	}
}

func invalid(code locale.Code, args ...any) error { return fault.New(fault.Invalid, code, args...) }
