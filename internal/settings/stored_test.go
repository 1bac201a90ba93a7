package settings

import (
	"fmt"
	"testing"
)

func TestAnUpgradeGivesNoRuleABusinessAction(t *testing.T) {
	const file = `access_groups:
  - {name: Team, models: {sale.order: {methods: [action_confirm, send_document, '*']}, x_car: {methods: [duplicate]}}}`
	expect := func(document, want string) *Config {
		t.Helper()
		config, err := decode(document)
		if err != nil {
			t.Fatal(err)
		}
		rules := config.AccessGroups[0].Models
		if got := fmt.Sprint(rules["sale.order"].Methods, rules["x_car"].Methods); got != want {
			t.Errorf("the rules allow %s, want %s", got, want)
		}
		return config
	}
	upgraded := expect(file, "[action_confirm *] []")

	if err := upgraded.Apply([]byte(file)); err != nil {
		t.Fatal(err)
	}
	saved, err := encode(upgraded)
	if err != nil {
		t.Fatal(err)
	}
	expect(saved, "[action_confirm send_document *] [duplicate]")
}
