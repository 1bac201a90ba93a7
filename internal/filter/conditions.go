package filter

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
