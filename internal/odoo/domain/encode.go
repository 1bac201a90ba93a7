package domain

// Encode writes n in Odoo's prefix notation. The result is never nil; true is the empty domain.
// An [Any] is written as "any", which Odoo knows from version 17: for an older one, [Rewrite] it first.
func Encode(n Node) []any {
	domain := []any{}
	switch n := n.(type) {
	case nil:
	case And:
		// Odoo joins the terms of a domain with "and" by itself.
		for _, child := range n {
			domain = append(domain, Encode(child)...)
		}
	default:
		domain = appendTerm(domain, n)
	}
	return domain
}

// appendTerm appends n as exactly one operand.
func appendTerm(domain []any, n Node) []any {
	switch n := n.(type) {
	case And:
		if len(n) > 0 {
			return appendJunction(domain, prefixAnd, n)
		}
	case Or:
		if len(n) > 0 {
			return appendJunction(domain, prefixOr, n)
		}
		return append(domain, []any{int64(0), string(Equal), int64(1)})
	case Not:
		return appendNegation(domain, n)
	case Any:
		return append(domain, []any{n.Path, string(anyOf), Encode(n.Where)})
	case Condition:
		if list, ok := n.Value.([]any); ok && list == nil {
			n.Value = []any{} // a nil slice may be marshalled as null
		}
		return append(domain, []any{n.Path, string(n.Operator), n.Value})
	}
	return append(domain, []any{int64(1), string(Equal), int64(1)})
}

// appendNegation leaves no constant under a "!": Odoo 14 would make it (1, "!=", 1), and then reject that.
func appendNegation(domain []any, n Not) []any {
	folded := fold(n)
	not, ok := folded.(Not)
	if !ok {
		return appendTerm(domain, folded)
	}
	if linked, ok := not.Node.(Any); ok {
		return append(domain, []any{linked.Path, string(notAnyOf), Encode(linked.Where)})
	}
	return appendTerm(append(domain, prefixNot), not.Node)
}

func appendJunction(domain []any, prefix string, operands []Node) []any {
	for range len(operands) - 1 {
		domain = append(domain, prefix)
	}
	for _, operand := range operands {
		domain = appendTerm(domain, operand)
	}
	return domain
}
