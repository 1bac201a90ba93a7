package domain

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

var literals = []struct {
	text string
	want any
}{
	{` None `, nil},
	{`[True, false, null,]`, []any{true, false, nil}},
	{`[-7, +7, 1.0, .5, 2e3]`, []any{int64(-7), int64(7), 1.0, 0.5, 2000.0}},
	{`9007199254740993`, int64(9007199254740993)},
	{`9223372036854775808`, 9223372036854775808.0},
	{`[(), (1), (1,)]`, []any{[]any{}, int64(1), []any{int64(1)}}},
	{`{'a': {"b": []},}`, map[string]any{"a": map[string]any{"b": []any{}}}},
	{`u'it\'s "so"'`, `it's "so"`},
	{`"“O’Brien”"`, "“O’Brien”"},
	{`„O'Brien“`, "O'Brien"},
	{`'\xe9\u00e9\351\U0001F600'`, "ééé😀"},
	{`"\ud83d\ude00 \ud83d\u0041 \/\n\\"`, "😀 \uFFFDA /\n\\"},
	{`'100\%'`, `100\%`},
}

func TestParseLiteral(t *testing.T) {
	for _, test := range literals {
		if got, err := ParseLiteral(test.text); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("ParseLiteral(%s) = %#v, %v, want %#v", test.text, got, err, test.want)
		}
	}
}

func TestParseLiteralRefuses(t *testing.T) {
	tests := []struct {
		text string
		want refusalCheck
	}{
		{``, refusal("domain.syntax", "a value", "1", "the text ends")},
		{`[,]`, refusal("domain.syntax", "a value")},
		{`["é" 2]`, refusal("domain.syntax", `"," or "]"`, "6")},
		{`(1]`, refusal("domain.syntax", `"," or ")"`)},
		{`{1: 2}`, refusal("domain.syntax", "a key in quotes")},
		{`{"a"}`, refusal("domain.syntax", `":"`)},
		{`['a\']`, refusal("domain.unclosed_quote", "2")},
		{`'\u12'`, refusal("domain.bad_escape", "4")},
		{`'\UFFFFFFFF'`, refusal("domain.bad_escape", "8")},
		{`007`, refusal("domain.not_a_literal")},
		{`2026-01-31`, refusal("domain.not_a_literal")},
		{`-Infinity`, refusal("domain.not_a_literal")},
		{strings.Repeat("[", 33) + strings.Repeat("]", 33), refusal("domain.too_deep", "32")},
		{strings.Repeat(" ", 1<<20) + "1", refusal("domain.too_long", "1")},
	}
	for _, test := range tests {
		got, err := ParseLiteral(test.text)
		if test.want(t, err); got != nil {
			t.Errorf("ParseLiteral(%.40s) = %#v", test.text, got)
		}
	}
}

func FuzzParseLiteral(f *testing.F) {
	for _, test := range literals {
		f.Add(test.text)
	}
	f.Add(`{"a":[1,-0,1E+2,"\t"],"b":null,"b":true}`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseLiteral(text)
		var want any
		if json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if err != nil && strings.Count(text, "[")+strings.Count(text, "{") > maxDepth {
			return
		}
		if err != nil || !reflect.DeepEqual(withFloats(got), want) {
			t.Fatalf("got %#v, %v, want %#v", got, err, want)
		}
	})
}

// withFloats turns every number in value into a float64, in place, as JSON does not tell 1 from 1.0.
func withFloats(value any) any {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case []any:
		for i, item := range value {
			value[i] = withFloats(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = withFloats(item)
		}
	}
	return value
}
