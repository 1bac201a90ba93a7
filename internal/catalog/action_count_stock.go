package catalog

var countStock = &BusinessAction{Method: "count_stock", Label: "Count stock"}
