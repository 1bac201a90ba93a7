package policy

import (
	"regexp"
	"slices"
	"strings"
)

// genericMethods are public on every model, or on every model with a chatter or a portal page.
// They read or write any field, or hand out tokens, so a rule that named one would undo all other rules.
var genericMethods = strings.Fields(`
	create write update unlink copy load read fetch browse exists mapped filtered filtered_domain sorted grouped
	concat union new sudo init modified recompute flush refresh pool ensure_one has_access user_has_groups
	open_translations default_get onchange name_create name_get name_search export_data import_data
	resolve_2many_commands get_metadata get_external_id get_xml_id get_property_definition get_empty_list_help
	get_import_templates get_view get_views load_views view_init view_header_get clear_caches
	compute_concurrency_field hierarchy_read
	get_portal_url get_share_url get_access_action get_formview_action get_formview_id get_base_url get_mail_url
	action_share get_mail_message_access lock_for_update try_lock_for_update qweb_render_view
	get_field_translations update_field_translations address_get find_or_create mail_get_partner_fields
	signup_prepare action_signup_prepare signup_cancel signup_retrieve_info signup_get_auth_param`)

var genericPrefixes = regexp.MustCompile(`^(web|search|read|formatted_read|copy|fields|with|check_access|` +
	`check_field|invalidate|flush|message|activity|notify|mail|rating)(_|$)`)

// CallableMethod reports whether a rule may allow a method of that name at all.
func CallableMethod(name string) bool {
	return name != FormButtons && methodName.MatchString(name) && !slices.Contains(genericMethods, name) &&
		!genericPrefixes.MatchString(name)
}
