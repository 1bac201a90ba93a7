package domain

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
)

var (
	a = Condition{"a", Equal, int64(1)}
	b = Condition{"b", Equal, int64(2)}
	c = Condition{"c", Equal, int64(3)}

	// expand spells out the conditions above wherever a test writes $a, $b or $c.
	expand = strings.NewReplacer("$a", `["a","=",1]`, "$b", `["b","=",2]`, "$c", `["c","=",3]`).Replace
)

var accepted = []struct {
	text string
	want Node
}{
	{" \n", And{}},
	{`[]`, And{}},
	{`[[]]`, And{}},
	{`null`, And{}},
	{`None`, And{}},
	{`"[]"`, And{}},
	{`$a`, a},
	{`[$a]`, a},
	{`[[$a,$b]]`, And{a, b}},
	{`[('a', '=', 1), ('b', '=', 2),]`, And{a, b}},
	{`('a', '=', 1)`, a},
	{`"[[\"a\",\"=\",1]]"`, a},
	{"```json\n[$a]\n```", a},
	{"`[$a]`", a},
	{`[(“a”, ‘=’, 1)]`, a},
	{`["|",$a,$b,$c]`, And{Or{a, b}, c}},
	{`[$a,"|",$b,$c]`, And{a, Or{b, c}}},
	{`["|","|",$a,$b,$c]`, Or{a, b, c}},
	{`["|",$a,"|",$b,$c]`, Or{a, b, c}},
	{`["|",[$a,$b],$c]`, Or{And{a, b}, c}},
	{`["OR",$a,"and",$b,"Not",$c]`, Or{a, And{b, Not{c}}}},
	{`["!","!",$a]`, a},
	{`[(1,"=",1)]`, And{}},
	{`[(0,"=",1)]`, Or{}},
	{`["|",(1,"=",1),$a]`, Or{And{}, a}},
	{`["a","==",1]`, a},
	{`["a","<>",None]`, Condition{"a", NotEqual, nil}},
	{`["a.b"," Not  ILIKE ","x"]`, Condition{"a.b", NotILike, "x"}},
	{`["a","child of",[1]]`, Condition{"a", ChildOf, []any{int64(1)}}},
	{`["a","not_in",1.5]`, Condition{"a", NotIn, []any{1.5}}},
	{`["a","in",[]]`, Condition{"a", In, []any{}}},
	{`["a","=",["x",False]]`, Condition{"a", In, []any{"x", false}}},
	{`["a","!=",("x",)]`, Condition{"a", NotIn, []any{"x"}}},
	{`["a","!=",[]]`, Condition{"a", NotEqual, false}},
	{`["a","=","[1]"]`, Condition{"a", Equal, "[1]"}},
	{`["a","in","['x', 2]"]`, Condition{"a", In, []any{"x", int64(2)}}},
	{`["a","in","[X1] Desk"]`, Condition{"a", In, []any{"[X1] Desk"}}},
	{`["a","not in","(1, 2)"]`, Condition{"a", NotIn, []any{int64(1), int64(2)}}},
	{`["a","in","x,y"]`, Condition{"a", In, "x,y"}},
	{`["a","child_of","[1,2]"]`, Condition{"a", ChildOf, []any{int64(1), int64(2)}}},
	{`["a","GTE",1]`, Condition{"a", GreaterOrEqual, int64(1)}},
	{
		`["!",["a","between",[1,2]]]`, Not{
			And{Condition{"a", GreaterOrEqual, int64(1)}, Condition{"a", LessOrEqual, int64(2)}},
		},
	},
	{`["a","=?",1]`, a},
	{`["a","=?",0]`, Condition{"a", Equal, int64(0)}},
	{`[["a","=?",False],$b]`, b},
	{`["a","not =ilike","x%"]`, Not{Condition{"a", EqualILike, "x%"}}},
	{`["x","any",[$a,$b]]`, Any{"x", And{a, b}}},
	{`["x","any",[]]`, Any{"x", And{}}},
	{`["x","not any","[('a','=',1)]"]`, Not{Any{"x", a}}},
}

type refusalCheck func(*testing.T, error)

// refusal wants an error with a code, which names each of the arguments.
func refusal(code locale.Code, args ...string) refusalCheck {
	return func(t *testing.T, err error) {
		t.Helper()
		localetest.WantError(t, err, fault.Invalid, code, args...)
	}
}

var refused = []struct {
	text string
	want refusalCheck
}{
	{`[$a,"|",$b]`, refusal("domain.too_few_operands", `"|"`, "2", `["|", A, B]`)},
	{`["&",$a]`, refusal("domain.too_few_operands", `"&"`, "1")},
	{`[$a,"!"]`, refusal("domain.too_few_operands", `"!"`, "2")},
	{`["or",[$a,$b]]`, refusal("domain.too_few_operands")},
	{`[$a,"or",$b,$c]`, refusal("domain.ambiguous_item", `"or"`, "2")},
	{`["|",[],$a]`, refusal("domain.empty_item", "2")},
	{`[$a,"xor",$b]`, refusal("domain.bad_item", "2", `"xor"`)},
	{`[null]`, refusal("domain.condition_length", "1")},
	{`[["a","="]]`, refusal("domain.condition_length", "2")},
	{`false`, refusal("domain.not_a_list", "false")},
	{`{}`, refusal("domain.not_a_list", "an object")},
	{"```uid```", refusal("domain.not_a_literal")},
	{"```\n```", refusal("domain.syntax", "a value")},
	{`name = 'x'`, refusal("domain.not_a_literal")},
	{`[$a] + [$b]`, refusal("domain.syntax", "the end of the text", "15")},
	{`["a","ilkie","x"]`, refusal("domain.unknown_operator", `"ilike"`)},
	{`["a","contains","x"]`, refusal("domain.unknown_operator", "ilike")},
	{`["a","any!",[]]`, refusal("domain.unknown_operator", `"any!"`, `"any"`)},
	{`["a","not any!",[]]`, refusal("domain.unknown_operator")},
	{`["a","between",[1]]`, refusal("domain.bad_between")},
	{`["a","inselect",[]]`, refusal("domain.unknown_operator")},
	{`["a",[],1]`, refusal("domain.unknown_operator", "a list")},
	{`[("a","=",uid)]`, refusal("domain.not_a_literal", `"uid"`, "11")},
	{`[("a",">",context_today())]`, refusal("domain.not_a_literal")},
	{`["a","ilike",["x"]]`, refusal("domain.list_for_one_value")},
	{`["a","in",[[1]]]`, refusal("domain.bad_value", "a list")},
	{`["a","=",{"id":1}]`, refusal("domain.bad_value", "an object")},
	{`["a","in",["\u0000"]]`, refusal("domain.nul_character")},
	{`["a","=",NaN]`, refusal("domain.not_a_literal")},
	{`["a","=",1e999]`, refusal("domain.number_too_large", "1e999")},
	{`["a..b","=",1]`, refusal("domain.field_name_expected")},
	{`["a\n","=",1]`, refusal("domain.field_name_expected")},
	{`["a b","=?",false]`, refusal("domain.field_name_expected")},
	{`[2,"=",1]`, refusal("domain.field_name_expected")},
	{`["x","any",null]`, refusal("domain.not_a_list")},
	{`["x","any",""]`, refusal("domain.not_a_list")},
	{`["x","any",[1,2]]`, refusal("domain.condition_length", "2")},
}

func TestParse(t *testing.T) {
	for _, test := range accepted {
		if got, err := Parse(expand(test.text)); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("Parse(%s) = %#v, %v, want %#v", test.text, got, err, test.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, test := range refused {
		got, err := Parse(expand(test.text))
		if test.want(t, err); got != nil {
			t.Errorf("Parse(%s) = %#v", test.text, got)
		}
	}
}

func TestParseLimits(t *testing.T) {
	repeat := strings.Repeat
	tests := []struct {
		name  string
		limit int
		text  func(n int) string
		want  refusalCheck
	}{
		{"bytes", 1 << 20, func(n int) string {
			return `["a","=","` + repeat("x", n-12) + `"]`
		}, refusal("domain.too_long", "1")},
		{"groups", 32, func(n int) string {
			return repeat("[", n) + "$a" + repeat("]", n)
		}, refusal("domain.too_deep", "32")},
		{"negations", 32, func(n int) string {
			return "[" + repeat(`"!",`, n-1) + "$a]"
		}, refusal("domain.too_deep", "32")},
		{"sub-domains", 32, func(n int) string {
			return repeat(`[["x","any",`, n-1) + `[["a","in",[1]]]` + repeat("]]", n-1)
		}, refusal("domain.too_deep", "32")},
		{"chain", 1000, func(n int) string {
			return "[" + repeat(`"|",`, n-1) + repeat("$a,", n) + "]"
		}, refusal("domain.too_many_conditions", "1000")},
		{"conditions in a sub-domain", 1000, func(n int) string {
			return `["x","any",[` + repeat("$a,", n-1) + "]]"
		}, refusal("domain.too_many_conditions", "1000")},
		{"segments", 8, func(n int) string {
			return `["a` + repeat(".a", n-1) + `","=",1]`
		}, refusal("domain.path_too_long", "8")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if _, err := Parse(expand(test.text(test.limit))); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			_, err := Parse(expand(test.text(test.limit + 1)))
			test.want(t, err)
		})
	}
}

func TestParseRefusesFloodsBriefly(t *testing.T) {
	for _, unit := range []string{"[", "(", `{"a":`, `"|",`, `"!",`, `"|","&",`, "x", "9", "1,"} {
		_, err := Parse("[" + strings.Repeat(unit, (maxTextBytes-2)/len(unit)) + "]")
		if !fault.Is(err, fault.Invalid) || len(err.Error()) > 300 {
			t.Errorf("a flood of %s: got %.400v, want a short error", unit, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range accepted {
		f.Add(expand(test.text))
	}
	for _, test := range refused {
		f.Add(expand(test.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := Parse(text)
		if err != nil {
			if !fault.Is(err, fault.Invalid) || len(err.Error()) > 800 {
				t.Fatalf("not a short refusal: %v", err)
			}
			return
		}
		encoded := asJSON(t, Encode(first))
		second, err := Parse(encoded)
		if err != nil {
			t.Fatalf("Parse(%s): %v", encoded, err)
		}
		if !reflect.DeepEqual(withFloats(Encode(fold(first))), withFloats(Encode(fold(second)))) {
			t.Fatalf("%s came back as %s", encoded, asJSON(t, Encode(second)))
		}
	})
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
