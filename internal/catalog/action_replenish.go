package catalog

var replenish = &BusinessAction{Method: "replenish", Label: "Replenish"}
