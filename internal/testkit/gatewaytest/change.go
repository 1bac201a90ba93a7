package gatewaytest

// Change is a change, as a tool answers it.
type Change struct {
	Status        string
	ID            string `json:"proposal_id"`
	ApproveURL    string `json:"approve_url"`
	IDs           []int64
	Unwritten     []int64 `json:"not_written"`
	Names, States []string
	Differing     []string `json:"stored_differently"`
	Note          string
	UndoURL       string `json:"undo_url"`
	URL           string
	Result        any
	Notifies      []string
	Error         string
	Next          string
}
