package domain

import (
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// havings has the spellings of each tree, as fmt prints it.
var havings = map[string][]string{
	"<nil>": {"", " ", "[]", "null", `"[]"`, "{}"},
	"{a:sum > 10}": {
		`[["a:sum", ">", 10]]`, `["a:sum", "gt", 10]`, `('a:sum', '>', 10)`, "a:sum > 10", "HAVING a:sum>10",
		`"a:sum > 10"`, `["a:sum > 10"]`, "(a:sum &gt; 10)", `{"a:sum": {"$gt": 10}}`, `{"a:sum": "> 10"}`,
		`[{"field": "a:sum", "operator": ">", "value": 10}]`, `"a:sum" gt 10`, "```\na:sum > 10\n```",
	},
	"[{count(*) >= 2} {b:bool_or = true}]": {
		"count(*) >= 2 AND b:bool_or = true", "count(*) ≥ 2, b:bool_or == True", "count(*)>=2 && b:bool_or=true",
		`["count(*) >= 2", "b:bool_or = true"]`, `["&", ["count(*)", ">=", 2], ["b:bool_or", "=", true]]`,
	},
	"[{a >= 1} {a <= 5} {b in [1 2]}]": {"a between 1 and 5 and b in (1, 2)", "a between [1, 5] and b in [1, 2]"},
	"{count(distinct b) != 1}":         {"count(distinct b) <> 1"},
	"{d:max < 6 months ago}":           {"d:max < 6 months ago", "d:max < '6 months ago'"},
	"{d:max = between may and june}":   {"d:max = 'between may and june'"},
	"{a > 1,250.50}":                   {"a > 1,250.50"},
	"{a != false}":                     {"a is not null"},
}

func TestParseHaving(t *testing.T) {
	for want, texts := range havings {
		for _, text := range texts {
			if got, err := ParseHaving(text); err != nil || fmt.Sprint(got) != want {
				t.Errorf("%s is %v (%v), want %s", text, got, err, want)
			}
		}
	}
}

func TestHavingBindsAsSQLDoes(t *testing.T) {
	for text, want := range map[string]string{
		"a > 1 or b > 2 and c > 3":       `["|",["a",">",1],"&",["b",">",2],["c",">",3]]`,
		"(a > 1 or b > 2) and not c > 3": `["|",["a",">",1],["b",">",2],"!",["c",">",3]]`,
	} {
		got, err := ParseHaving(text)
		plain, _ := Parse(want)
		if err != nil || fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", plain) {
			t.Errorf("%s is %#v (%v), want %s", text, got, err, want)
		}
	}
}

func TestUnclearHavingIsRefused(t *testing.T) {
	for code, texts := range map[locale.Code][]string{
		"domain.bad_having":       {"big ones", "a >", "> 5", "5", `["a", 5]`},
		"domain.unknown_operator": {"a => 5", `[["a", "over", 5]]`},
		"domain.empty_item":       {"a > 1 and"},
		"domain.too_deep":         {strings.Repeat("not ", 40) + "a > 1"},
		"domain.having_too_long":  {strings.Repeat("a > 1 or ", 500)},
	} {
		for _, text := range texts {
			if got, err := ParseHaving(text); !fault.Has(err, code) {
				t.Errorf("%.40s is %v (%v), want %s", text, got, err, code)
			}
		}
	}
}

func FuzzParseHaving(f *testing.F) {
	for _, texts := range havings {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		having, err := ParseHaving(text)
		if err != nil && (!fault.Is(err, fault.Invalid) || len(err.Error()) > 800) {
			t.Fatalf("not a short refusal: %v", err)
		}
		for _, condition := range Conditions(having) {
			if condition.Path == "" {
				t.Fatalf("%q has a condition on nothing", text)
			}
		}
	})
}
