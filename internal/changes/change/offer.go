package change

// Offer is a method that a caller may call on a model's records.
type Offer struct {
	Method string `json:"method"`
	Label  string `json:"label,omitzero"`
	// Help says what a business action does.
	Help string `json:"help,omitzero"`
	// TakesArguments is true for a method that is no button, and so may need some.
	TakesArguments bool `json:"takes_arguments,omitzero"`
	// Dialog is the wizard that the method fills in, and Fields what keyword_arguments may set in it.
	Dialog string       `json:"dialog,omitzero"`
	Fields []OfferField `json:"fields,omitempty"`
}

// OfferField is a field of a dialog, or a parameter of a business action.
type OfferField struct {
	Name     string   `json:"name"`
	Label    string   `json:"label"`
	Type     string   `json:"type"`
	Relation string   `json:"relation,omitzero"`
	Values   []string `json:"values,omitempty"`
	Required bool     `json:"required,omitzero"`
	// Fields are those of each object in a list.
	Fields []OfferField `json:"fields,omitempty"`
}
