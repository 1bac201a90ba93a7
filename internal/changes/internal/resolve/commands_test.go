package resolve

import (
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

func parsed(t testing.TB, text string) (string, error) {
	t.Helper()
	given, err := change.ParseValues[any]([]byte(text))
	if err != nil {
		return "", err
	}
	commands, err := parseCommands(given)
	spelt := make([]string, len(commands))
	for i, c := range commands {
		spelt[i] = fmt.Sprint(c.kind, orm.JSON(c.records), orm.JSON(c.values))
		if one := c.kind >= odoo.CommandUpdate && c.kind <= odoo.CommandLink; err == nil &&
			(one && len(c.records) != 1 || c.kind < odoo.CommandCreate || c.kind > odoo.CommandSet) {
			t.Fatalf("%s gave the command %s", text, spelt[i])
		}
	}
	return strings.Join(spelt, " "), err
}

var listSpellings = map[string]string{
	`[[4,564,0]]`:                    `4[564]{}`,
	`[[4,564]]`:                      `4[564]{}`,
	`[4,564,0]`:                      `4[564]{}`,
	`"[(4, 564)]"`:                   `4[564]{}`,
	`[4,564]`:                        `6[4,564]{}`,
	`[1,2,3]`:                        `6[1,2,3]{}`,
	`7`:                              `6[7]{}`,
	`"VIP"`:                          `6["VIP"]{}`,
	`[[12,"VIP"],{"id":3}]`:          `6[[12,"VIP"],{"id":3}]{}`,
	`[6,0,[1,2]]`:                    `6[1,2]{}`,
	`[[6,false,[]]]`:                 `6[]{}`,
	`null`:                           `6[]{}`,
	`[[5],[4,1]]`:                    `6[]{} 4[1]{}`,
	`[[0,"virtual_1",{"a":1.0}]]`:    `0[]{"a":1.0}`,
	`{"a":1}`:                        `0[]{"a":1}`,
	`[{"id":9,"a":1},{"a":2},[2,8]]`: `1[9]{"a":1} 0[]{"a":2} 2[8]{}`,
	`{"add":["VIP",2],"remove":3}`:   `4["VIP"]{} 4[2]{} 3[3]{}`,
}

func TestListsAreReadAsTheyAreMeant(t *testing.T) {
	for text, want := range listSpellings {
		if got, err := parsed(t, text); got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestUnclearListsAreRefused(t *testing.T) {
	for _, text := range []string{
		`[[0,0]]`, `[[1,9]]`, `[[2]]`, `[[6,0,7]]`, `[[5,7]]`, `[[9,1]]`, `[[]]`, `[7,[4,8]]`,
		`[[4,8,{"a":1}]]`, `[{"a":1},[6,0,[]]]`, `{"add":[1],"set":[2]}`,
	} {
		if got, err := parsed(t, text); err == nil {
			t.Errorf("%s was read as %s", text, got)
		}
	}
}

func FuzzCommands(f *testing.F) {
	for text := range listSpellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parsed(t, text) // fails the test on a malformed command
	})
}
