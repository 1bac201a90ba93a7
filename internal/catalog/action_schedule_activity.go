package catalog

var scheduleActivity = &BusinessAction{Method: "schedule_activity", Label: "Schedule an activity"}
