package catalog

// This file is what a write does besides storing its values, which an undo must know.

// Sync is some fields that Odoo keeps the same on a record and on the one that it links to,
// whichever of them is written.
type Sync struct {
	Link string
	// Fields are the record's. Renamed has the linked record's name for those where that differs.
	Fields  []string
	Renamed map[string]string
	// Triggers are the fields, Link among them, that make Odoo copy all of Fields.
	Triggers []string
	// List, if set, is the inverse of Link. Those of its records that Covers accepts get the values too; it looks at
	// Facts.
	List   string
	Facts  []string
	Covers func(record map[string]any) bool
}

// Cascade says that a write to one of a record's Triggers makes Odoo set Fields on the records of Model that Link to
// it.
type Cascade struct {
	Triggers    []string
	Model, Link string
	Fields      []string
}

// PrivateLink is a kind of record that links to a model, that record rules keep from some users, and that no list of
// the model holds. Such a user has no way to learn whether one exists.
type PrivateLink struct {
	// Records names them in the plural.
	Records string
	// UsedBy is the group that users are in where such records are in use, and SeenBy the group that sees them all.
	UsedBy, SeenBy string
}
