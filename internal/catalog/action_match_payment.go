package catalog

var matchPayment = &BusinessAction{Method: "match_payment", Label: "Match a payment"}
