package catalog

var convertLead = &BusinessAction{Method: "convert_lead", Label: "Convert to an opportunity"}
