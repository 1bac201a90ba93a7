package domain

// fold returns an equivalent of n that is either a constant (an empty And or Or)
// or has none among its operands.
func fold(n Node) Node {
	switch n := n.(type) {
	case nil:
		return And{}
	case And:
		return foldJunction[And, Or](n)
	case Or:
		return foldJunction[Or, And](n)
	case Not:
		switch inner := fold(n.Node); {
		case isConstant[And](inner):
			return Or{}
		case isConstant[Or](inner):
			return And{}
		default:
			return negate(inner)
		}
	case Any:
		return Any{Path: n.Path, Where: fold(n.Where)}
	default:
		return n
	}
}

// foldJunction lets an empty Opposite decide the whole, and join drop each empty J.
func foldJunction[J, Opposite junction](operands J) Node {
	folded := make([]Node, len(operands))
	for i, operand := range operands {
		if folded[i] = fold(operand); isConstant[Opposite](folded[i]) {
			return folded[i]
		}
	}
	return join[J](folded)
}

func isConstant[J junction](n Node) bool {
	operands, ok := n.(J)
	return ok && len(operands) == 0
}
