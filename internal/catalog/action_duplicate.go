package catalog

var duplicate = &BusinessAction{Method: "duplicate", Label: "Duplicate"}
