package catalog

// Lookalike is a separate business value that tends to equal the field Of, as a purchase price does the cost.
// Whether to hide it too is for an administrator to decide.
type Lookalike struct {
	Of Field
	Field
	// Reason tells the administrator why the two are often the same.
	Reason string
}

// Lookalikes lists those of a field, and of any field that holds the same figure.
// A field that is copied from another model has its original among them.
func Lookalikes(model, field string) (found []Lookalike) {
	figure := FigureOf(model, field)
	for _, l := range load().lookalikes {
		if l.Of == (Field{model, field}) || figure != nil && figure == FigureOf(l.Of.Model, l.Of.Name) {
			found = append(found, l)
		}
	}
	for _, source := range Sources(model, field) {
		if figure == nil && source.Model != "" {
			found = append(found, Lookalike{
				Field: Field{source.Model, source.Path}, Reason: "Odoo takes the hidden value from it.",
			})
		}
	}
	return found
}
