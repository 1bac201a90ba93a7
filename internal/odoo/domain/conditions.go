package domain

// Conditions lists the conditions of n, wherever they stand. One inside an Any gets its whole path.
func Conditions(n Node) []Condition {
	var found []Condition
	_, _ = Rewrite(n, func(leaf Node) (Node, error) { // fails only if this function does
		switch leaf := leaf.(type) {
		case Condition:
			found = append(found, leaf)
		case Any:
			for _, inner := range Conditions(leaf.Where) {
				inner.Path = leaf.Path + "." + inner.Path
				found = append(found, inner)
			}
		}
		return leaf, nil
	})
	return found
}

// Required lists the conditions that all of n's matches meet, since they stand under no Or, Not or Any.
func Required(n Node) (found []Condition) {
	switch n := n.(type) {
	case Condition:
		return []Condition{n}
	case And:
		for _, inner := range n {
			found = append(found, Required(inner)...)
		}
	}
	return found
}
