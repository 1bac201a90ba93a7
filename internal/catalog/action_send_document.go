package catalog

var sendOrder = &BusinessAction{Method: "send_document", Label: "Send by email"}

var sendInvoice = &BusinessAction{Method: "send_document", Label: "Send by email"}

var sendPurchaseOrder = &BusinessAction{Method: "send_document", Label: "Send by email"}
