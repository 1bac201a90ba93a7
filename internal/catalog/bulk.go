package catalog

// QuietCreate is the context in which many records are made without a mail. Odoo's own import uses the first key.
var QuietCreate = map[string]any{
	"tracking_disable": true, "mail_auto_subscribe_no_notify": true, "mail_activity_quick_update": true,
	"no_mail_to_attendees": true,
}

// QuietWrite is the context in which many records are changed without a mail to those who are assigned or invited,
// while the chatter still tracks each change. The last key, which only Odoo 14 knows, also spares the followers.
var QuietWrite = map[string]any{
	"mail_auto_subscribe_no_notify": true, "mail_activity_quick_update": true, "no_mail_to_attendees": true,
	"mail_track_log_only": true,
}

// StageField is the column of a kanban board that a record is in.
const StageField = "stage_id"

// MovingFields also reach the followers, on a model that has stages. To archive a lead says how it has ended, and a
// project's followers hear of each task that is moved to it.
var MovingFields = list("active project_id")

// FollowedFields are those whose change Odoo tells a record's followers, or answers with a stage's mail template.
// No context stops that and leaves the tracking.
var FollowedFields = list(StageField + " state kanban_state lost_reason lost_reason_id probability")
