package catalog

var createCreditNote = &BusinessAction{Method: "create_credit_note", Label: "Create a credit note"}
