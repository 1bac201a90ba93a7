package domain

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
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

var refused = []struct{ text, want string }{
	{
		`[$a,"|",$b]`,
		`"|" at position 2 is followed by too few conditions. Put it before the two conditions it joins: ["|", A, B]`,
	},
	{`["&",$a]`, `"&" at position 1`},
	{`[$a,"!"]`, `"!" at position 2`},
	{`["or",[$a,$b]]`, "too few conditions"},
	{`[$a,"or",$b,$c]`, `"or" at position 2 is ambiguous`},
	{`["|",[],$a]`, "Position 2 holds an empty list"},
	{`[$a,"xor",$b]`, `Position 2 holds "xor"`},
	{`[null]`, "has 1"},
	{`[["a","="]]`, "has 2"},
	{`false`, "A domain is a list, not false"},
	{`{}`, "not an object"},
	{"```uid```", "not a literal"},
	{"```\n```", "Expected a value"},
	{`name = 'x'`, "not a literal"},
	{`[$a] + [$b]`, "Expected the end of the text at character 15"},
	{`["a","ilkie","x"]`, `Did you mean "ilike"`},
	{`["a","contains","x"]`, "ilike"},
	{`["a","any!",[]]`, `Unknown operator: "any!". Did you mean "any"`},
	{`["a","not any!",[]]`, "Unknown operator"},
	{`["a","between",[1]]`, "the first and the last value"},
	{`["a","inselect",[]]`, "Unknown operator"},
	{`["a",[],1]`, "Unknown operator: a list"},
	{`[("a","=",uid)]`, `"uid" at character 11`},
	{`[("a",">",context_today())]`, "Write the value"},
	{`["a","ilike",["x"]]`, "takes one value"},
	{`["a","in",[[1]]]`, "contains a list"},
	{`["a","=",{"id":1}]`, "contains an object"},
	{`["a","in",["\u0000"]]`, "NUL"},
	{`["a","=",NaN]`, "finite"},
	{`["a","=",1e999]`, "finite"},
	{`["a..b","=",1]`, "field name"},
	{`["a\n","=",1]`, "field name"},
	{`["a b","=?",false]`, "field name"},
	{`[2,"=",1]`, "field name"},
	{`["x","any",null]`, "A domain is a list"},
	{`["x","any",""]`, "A domain is a list"},
	{`["x","any",[1,2]]`, "has 2"},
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
		if got != nil || !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Parse(%s) = %#v, %v, want an error with %q", test.text, got, err, test.want)
		}
	}
}

func TestParseLimits(t *testing.T) {
	repeat := strings.Repeat
	tests := []struct {
		name  string
		limit int
		text  func(n int) string
		want  string
	}{
		{"bytes", 1 << 20, func(n int) string { return `["a","=","` + repeat("x", n-12) + `"]` }, "1 MiB"},
		{"groups", 32, func(n int) string { return repeat("[", n) + "$a" + repeat("]", n) }, "32 levels"},
		{"negations", 32, func(n int) string { return "[" + repeat(`"!",`, n-1) + "$a]" }, "32 levels"},
		{"sub-domains", 32, func(n int) string {
			return repeat(`[["x","any",`, n-1) + `[["a","in",[1]]]` + repeat("]]", n-1)
		}, "32 levels"},
		{"chain", 1000, func(n int) string {
			return "[" + repeat(`"|",`, n-1) + repeat("$a,", n) + "]"
		}, "1000 conditions"},
		{"conditions in a sub-domain", 1000, func(n int) string {
			return `["x","any",[` + repeat("$a,", n-1) + "]]"
		}, "1000 conditions"},
		{"segments", 8, func(n int) string { return `["a` + repeat(".a", n-1) + `","=",1]` }, "8 segments"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if _, err := Parse(expand(test.text(test.limit))); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			if _, err := Parse(expand(test.text(test.limit + 1))); err == nil ||
				!strings.Contains(err.Error(), test.want) {
				t.Errorf("past the limit: got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestParseRefusesFloodsBriefly(t *testing.T) {
	for _, unit := range []string{"[", "(", `{"a":`, `"|",`, `"!",`, `"|","&",`, "x", "9", "1,"} {
		_, err := Parse("[" + strings.Repeat(unit, (maxTextBytes-2)/len(unit)) + "]")
		if err == nil || len(err.Error()) > 300 {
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
