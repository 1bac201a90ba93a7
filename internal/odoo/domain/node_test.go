package domain

import (
	"errors"
	"reflect"
	"testing"
)

func TestRewrite(t *testing.T) {
	build := func() Node { return And{a, Or{Not{b}, Any{"x", a}}} }
	tree := build()
	var seen []Node
	got, err := Rewrite(tree, func(leaf Node) (Node, error) {
		seen = append(seen, leaf)
		return c, nil
	})
	if want := (And{c, Or{Not{c}, c}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if want := []Node{a, b, Any{"x", a}}; !reflect.DeepEqual(seen, want) {
		t.Errorf("visited %v, want %v", seen, want)
	}
	if !reflect.DeepEqual(tree, build()) {
		t.Errorf("the original became %v", tree)
	}

	denied := errors.New("denied")
	got, err = Rewrite(And{Or{Not{a}}}, func(Node) (Node, error) { return nil, denied })
	if got != nil || !errors.Is(err, denied) {
		t.Errorf("got %v, %v, want the callback's error", got, err)
	}
}

func TestNegates(t *testing.T) {
	for domain, want := range map[string]bool{
		`[["a","!=",1]]`:                    false,
		`["|",["a","=",1],"!",["b","=",1]]`: true,
		`[["a","not any",[["b","=",1]]]]`:   true,
		`[["a","any",["!",["b","=",1]]]]`:   false,
	} {
		if node, err := Parse(domain); err != nil || Negates(node) != want {
			t.Errorf("Negates(%s) is not %t (%v)", domain, want, err)
		}
	}
}

func TestPositive(t *testing.T) {
	negations := map[Operator]Operator{NotEqual: Equal, NotIn: In, NotLike: Like, NotILike: ILike}
	for _, operator := range []Operator{Equal, NotEqual, In, NotIn, NotLike, NotILike, Less, GreaterOrEqual, ChildOf} {
		want, wantNegated := negations[operator]
		if !wantNegated {
			want = operator
		}
		if got, negated := operator.Positive(); got != want || negated != wantNegated {
			t.Errorf("%q.Positive() = %q, %t, want %q, %t", operator, got, negated, want, wantNegated)
		}
	}
}
