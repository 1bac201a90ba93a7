package domain

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEncode(t *testing.T) {
	tests := []struct {
		tree Node
		want string
	}{
		{nil, `[]`},
		{And{And{}}, `[]`},
		{Or{}, `[[0,"=",1]]`},
		{And{a, b}, `[$a,$b]`},
		{Or{a}, `[$a]`},
		{Or{a, And{}, Not{b}}, `["|","|",$a,[1,"=",1],"!",$b]`},
		{Not{And{a, b}}, `["!","\u0026",$a,$b]`},
		{Not{And{}}, `[[0,"=",1]]`},
		{Not{Or{a, Or{}}}, `["!",$a]`},
		{Not{Or{a, And{}}}, `[[0,"=",1]]`},
		{Any{"x", And{}}, `[["x","any",[]]]`},
		{Not{Any{"x", a}}, `[["x","not any",[$a]]]`},
		{Condition{"a", In, []any(nil)}, `[["a","in",[]]]`},
	}
	for _, test := range tests {
		if got := asJSON(t, Encode(test.tree)); got != expand(test.want) {
			t.Errorf("Encode(%#v) = %s, want %s", test.tree, got, test.want)
		}
	}
}

func TestRandomTreesKeepTheirMeaning(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		tree := randomTree(random, 5)
		domain := Encode(tree)
		fromJSON, err := Parse(asJSON(t, domain))
		if err != nil {
			t.Fatalf("%s: %v", asJSON(t, domain), err)
		}
		if fromPython, err := Parse(asPython(domain)); err != nil || !reflect.DeepEqual(fromPython, fromJSON) {
			t.Fatalf("%s = %#v, %v, want %#v", asPython(domain), fromPython, err, fromJSON)
		}
		for w := range world(1 << len(facts)) {
			if want := w.holds(tree); w.holdsPrefix(domain) != want || w.holds(fromJSON) != want {
				t.Fatalf("%#v and %s differ in world %b", tree, asPython(domain), w)
			}
		}
	}
}

var facts = []Condition{
	{"a", Equal, nil},
	{"b.c", NotILike, "it's \"é\"\\\n"},
	{"d", In, []any{int64(-1), 2.5, true}},
	{"e", Greater, int64(1) << 60},
}

func randomTree(random *rand.Rand, depth int) Node {
	if depth == 0 {
		return facts[random.IntN(len(facts))]
	}
	children := make([]Node, random.IntN(4))
	for i := range children {
		children[i] = randomTree(random, random.IntN(depth))
	}
	child := randomTree(random, depth-1)
	shapes := []Node{And(children), Or(children), Not{child}, Any{"x", child}}
	return shapes[random.IntN(len(shapes))]
}

// world has one bit for each fact. Its one linked record is the next world.
type world int

func (w world) knows(path string, operator Operator, value any) bool {
	i := slices.IndexFunc(facts, func(fact Condition) bool {
		return reflect.DeepEqual(fact, Condition{path, operator, value})
	})
	return w>>i&1 == 1
}

func (w world) holds(n Node) bool {
	switch n := n.(type) {
	case And:
		return !slices.ContainsFunc(n, func(child Node) bool { return !w.holds(child) })
	case Or:
		return slices.ContainsFunc(n, w.holds)
	case Not:
		return !w.holds(n.Node)
	case Any:
		return (w + 1).holds(n.Where)
	case Condition:
		return w.knows(n.Path, n.Operator, n.Value)
	default:
		panic(n)
	}
}

// holdsPrefix evaluates prefix notation from the right with a stack, sharing nothing with Parse.
func (w world) holdsPrefix(domain []any) bool {
	var stack []bool
	for _, item := range slices.Backward(domain) {
		top := len(stack) - 1
		switch item {
		case "!":
			stack[top] = !stack[top]
		case "&":
			stack = append(stack[:top-1], stack[top-1] && stack[top])
		case "|":
			stack = append(stack[:top-1], stack[top-1] || stack[top])
		default:
			stack = append(stack, w.holdsLeaf(item.([]any)))
		}
	}
	return !slices.Contains(stack, false)
}

func (w world) holdsLeaf(leaf []any) bool {
	path, isPath := leaf[0].(string)
	switch operator := leaf[1].(string); {
	case !isPath:
		return leaf[0] == leaf[2]
	case operator == "any" || operator == "not any":
		return (w + 1).holdsPrefix(leaf[2].([]any)) == (operator == "any")
	default:
		return w.knows(path, Operator(operator), leaf[2])
	}
}

func asPython(value any) string {
	switch value := value.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[value]
	case string:
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(value) + "'"
	case []any:
		var items strings.Builder
		for _, item := range value {
			items.WriteString(asPython(item) + ", ")
		}
		return "(" + items.String() + ")"
	default:
		return fmt.Sprint(value)
	}
}
