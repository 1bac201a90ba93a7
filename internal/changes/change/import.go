package change

// ImportOptions say how the rows of an Import are read and matched.
type ImportOptions struct{}

// ImportSummary is what an import found in its rows.
type ImportSummary struct{}
