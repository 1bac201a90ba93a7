package change

import "odoo-mcpd/internal/kit/locale"

// ImportSource is where the rows of an import come from.
type ImportSource string

// The sources. The app knows the rows of the first two, and must not learn those of an upload.
const (
	FromCall       ImportSource = "call" // the request's file is then a JSON list of objects
	FromAttachment ImportSource = "attachment"
	FromUpload     ImportSource = "upload"
)

// ImportOptions say how the rows of an Import are read and matched.
type ImportOptions struct {
	Source ImportSource `json:"source"`
	// Mapping is the app's. It has a field for each header, or "" for a column that is left out.
	Mapping map[string]string `json:"mapping,omitempty"`
	// MatchOn are the fields that together find a row's record. Without any, the catalog's keys do.
	MatchOn []string `json:"match_on,omitempty"`
	// Skip leaves the records alone that rows match.
	Skip bool `json:"skip,omitzero"`
	// Layout and Columns are what the person chose, by the key of each Choice. Columns count before Mapping.
	Layout  map[string]string `json:"layout,omitempty"`
	Columns map[string]string `json:"columns,omitempty"`
}

// ImportSummary is what an import found in its rows.
type ImportSummary struct {
	// Layout is how the file is read: its encoding, its sheet and its header.
	Layout  []Choice       `json:"layout,omitempty"`
	Columns []ImportColumn `json:"columns,omitempty"`
	// Fields are those that a column can go into.
	Fields []Option `json:"fields,omitempty"`
	// Keys are those of the columns' fields that can find a record.
	Keys []Option `json:"keys,omitempty"`
	// Matches are the ways in which a row does find it, in the order in which they are tried. Each names some of Keys.
	Matches [][]string `json:"matches,omitempty"`

	// Counts is nil until all questions are answered.
	Counts *ImportCounts `json:"counts,omitzero"`
	// These are the first rows of their kinds.
	Unchanged  []RowNote `json:"unchanged,omitempty"`
	Duplicates []RowNote `json:"duplicates,omitempty"`
	Invalid    []RowNote `json:"invalid,omitempty"`
	// AppReasons say why the first rows are invalid, as far as the app may know.
	AppReasons []locale.Message `json:"app_reasons,omitempty"`
}

// ImportCounts count each row once.
type ImportCounts struct {
	Rows       int `json:"rows"`
	New        int `json:"new"`
	Updated    int `json:"updated"`
	Unchanged  int `json:"unchanged"`
	Duplicates int `json:"duplicates"`
	Invalid    int `json:"invalid"`
}

// ImportColumn is a column of the file.
type ImportColumn struct {
	// Letter is its name in a spreadsheet, and its key in ImportOptions.Columns.
	Letter  string   `json:"letter"`
	Header  string   `json:"header"`
	Samples []string `json:"samples,omitempty"`
	// Field is empty if the column is left out. As in Odoo, "id" is the external id and ".id" the id in the database,
	// and "parent_id/id" is a link that is given by its external id.
	Field string `json:"field,omitzero"`
	// Question is set if its cells can be read in several ways.
	Question *Choice `json:"question,omitzero"`
}

// Choice is something that the person can choose on the page.
type Choice struct {
	Key     string         `json:"key"`
	Label   locale.Message `json:"label"`
	Options []Option       `json:"options"`
	// Chosen is the value of an option. While it is empty, the import cannot be approved.
	Chosen string `json:"chosen,omitzero"`
}

// Option is one of the answers to a Choice.
type Option struct {
	Value string         `json:"value"`
	Label locale.Message `json:"label"`
}

// RowNote names a row that is not sent, and says why.
type RowNote struct {
	Row  int            `json:"row"`
	Name string         `json:"name,omitzero"`
	Note locale.Message `json:"note,omitzero"`
}
