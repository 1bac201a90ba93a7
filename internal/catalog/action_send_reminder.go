package catalog

var sendReminder = &BusinessAction{Method: "send_reminder", Label: "Send a payment reminder"}
