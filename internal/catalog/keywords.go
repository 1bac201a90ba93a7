package catalog

// Keywords says how a few words, such as "Acme unpaid invoices", find a model's records. The names that Odoo gives the
// records, their contact, KnownBy and the labels of their states need no entry.
type Keywords struct {
	// Paths may hold the words too. LinePaths are slow to search, so they count only if the words name the model.
	Paths, LinePaths []string
	// Date is the field that a period applies to.
	Date string
	// Kind is the selection that says what a record is, better than the model's label does.
	Kind string
	// Facts tell the records apart in a title, after their contact, date and state.
	Facts []string
	// Kinds name the model, or some of its records. States only narrow those down.
	Kinds, States []Filter
	// Secondary is true if the records only repeat the names of others, as quants do those of products.
	Secondary bool
}

// Filter is a condition with the words in which people ask for it. Of several with the same phrase, the first counts
// that this Odoo and this person can use.
type Filter struct {
	Phrases []string
	// Domain is written in JSON.
	Domain string
}

func filter(words, domain string) Filter { return Filter{phrases(words), domain} }

// ContactPaths are those by which people know a document of any model.
var ContactPaths = list("partner_id.name partner_id.parent_id.name")

// ContactEmailPath leads from a document to its contact's email address.
const ContactEmailPath = "partner_id.email"

var (
	// TitleFacts are those that any model may have.
	TitleFacts = list("partner_id state stage_id")
	// TextFields hold what people write about a record, in whichever model has them.
	TextFields = list("description body note comment")
)
