package catalog

var mergeContacts = &BusinessAction{Method: "merge_contacts", Label: "Merge contacts"}
