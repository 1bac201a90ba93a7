package catalog

var validateTransfer = &BusinessAction{Method: "validate_transfer", Label: "Validate a transfer"}
