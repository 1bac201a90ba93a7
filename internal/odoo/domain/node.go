// Package domain parses an Odoo domain into a tree, walks it and writes it back.
// It does no I/O and knows no schema. Its errors are of kind [fault.Invalid].
package domain

import "slices"

// Node is an [And], [Or], [Not], [Condition] or [Any]. A nil Node is true, like an empty And.
type Node interface{ node() }

// And holds when all its nodes hold. An empty And is true.
type And []Node

// Or holds when one of its nodes holds. An empty Or is false.
type Or []Node

// Not holds when its node does not.
type Not struct{ Node Node }

// Condition compares the field at a dotted path with a value.
type Condition struct {
	Path     string
	Operator Operator
	// Value is nil, a bool, an int64, a float64, a string, or a []any of those.
	// With In and NotIn it is a list, or else a text with a comma, which may be one value or several.
	Value any
}

// Any holds when a record linked through Path satisfies Where.
type Any struct {
	Path  string
	Where Node
}

func (And) node()       {}
func (Or) node()        {}
func (Not) node()       {}
func (Condition) node() {}
func (Any) node()       {}

// Rewrite returns a copy of n in which each Condition and Any is replaced by what leaf returns for it.
// It does not descend into Any.Where, which speaks of another model: that is up to leaf.
func Rewrite(n Node, leaf func(Node) (Node, error)) (Node, error) {
	switch n := n.(type) {
	case nil:
		return And{}, nil
	case And:
		return rewriteEach(n, leaf)
	case Or:
		return rewriteEach(n, leaf)
	case Not:
		inner, err := Rewrite(n.Node, leaf)
		if err != nil {
			return nil, err
		}
		return Not{inner}, nil
	default:
		return leaf(n)
	}
}

// Negates reports whether n has a Not, outside any Any.
func Negates(n Node) bool {
	switch n := n.(type) {
	case And:
		return slices.ContainsFunc(n, Negates)
	case Or:
		return slices.ContainsFunc(n, Negates)
	case Not:
		return true
	default:
		return false
	}
}

type junction interface {
	And | Or
	Node
}

func rewriteEach[J junction](nodes J, leaf func(Node) (Node, error)) (Node, error) {
	rewritten := make(J, len(nodes))
	for i, child := range nodes {
		var err error
		if rewritten[i], err = Rewrite(child, leaf); err != nil {
			return nil, err
		}
	}
	return rewritten, nil
}

// join builds a junction without needless levels.
func join[J junction](nodes []Node) Node {
	flat := make(J, 0, len(nodes))
	for _, child := range nodes {
		if same, ok := child.(J); ok {
			flat = append(flat, same...)
		} else {
			flat = append(flat, child)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return flat
}

func negate(n Node) Node {
	if not, ok := n.(Not); ok {
		return not.Node
	}
	return Not{n}
}
