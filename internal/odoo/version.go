package odoo

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// oldestSupported is the first version with API keys.
const oldestSupported = 14

// Version is a release of Odoo. Its methods are the one list of what differs between releases.
type Version struct {
	// Name is as Odoo reports it, such as "17.0+e" or "saas~19.1".
	Name  string
	Major int
}

var majorNumber = regexp.MustCompile(`\d+`)

func parseVersion(name string) (Version, error) {
	major, err := strconv.Atoi(majorNumber.FindString(name))
	if err != nil || major < oldestSupported {
		return Version{}, fault.New(fault.Invalid, "odoo.unsupported_version", name, oldestSupported)
	}
	return Version{name, major}, nil
}

// hasJSON2 is the /json/2 API, which knows the user from the key and takes no password for one.
func (v Version) hasJSON2() bool { return v.Major >= 19 }

// RotatesSessions is the new id that a session gets every three hours.
func (v Version) RotatesSessions() bool { return v.Major >= 19 }

// AlwaysSetsCookie is the session cookie in every answer, so that a late one brings an earlier session back.
func (v Version) AlwaysSetsCookie() bool { return v.Major <= 15 }

func (v Version) keysExpire() bool { return v.Major >= 18 }

// LimitsCodes is the limit of five wrong two-factor codes an hour for each user.
func (v Version) LimitsCodes() bool { return v.Major >= 19 }

// hasAny is the `any` and `not any` operators.
func (v Version) hasAny() bool { return v.Major >= 17 }

// hasFormattedReadGroup is the successor of read_group.
func (v Version) hasFormattedReadGroup() bool { return v.Major >= 19 }

// GroupsAlongLinks reports whether a grouping can be dotted, as partner_id.country_id is.
func (v Version) GroupsAlongLinks() bool { return v.hasFormattedReadGroup() }

// groupsByMany2many is grouping by tags and their like.
func (v Version) groupsByMany2many() bool { return v.Major >= 15 }

// hasModelLabels is ir.model.display_name_for. Before it, ordinary users could read ir.model.
func (v Version) hasModelLabels() bool { return v.Major >= 16 }

// hasBinSize is the context key that turns a binary value into its size. Later versions send an object instead.
func (v Version) hasBinSize() bool { return v.Major <= 19 }

// groupsField is the field of res.users that holds all of a user's groups.
func (v Version) groupsField() string {
	if v.Major >= 19 {
		return "all_group_ids"
	}
	return "groups_id"
}

// hasGroupCall asks whether the calling user is in a group.
func (v Version) hasGroupCall(userID int64, externalID string) Call {
	call := Call{Model: "res.users", Method: "has_group", Args: []Arg{{"group_ext_id", externalID}}}
	if v.Major >= 18 {
		call.IDs = []int64{userID}
	}
	return call
}

// hasAnyGroupCall asks whether the calling user is in any of some groups.
func (v Version) hasAnyGroupCall(userID int64, externalIDs ...string) Call {
	groups := strings.Join(externalIDs, ",")
	if v.Major >= 18 {
		return Call{Model: "res.users", Method: "has_groups", IDs: []int64{userID}, Args: []Arg{{"group_spec", groups}}}
	}
	return Call{Model: "res.users", Method: "user_has_groups", Args: []Arg{{"groups", groups}}}
}

// recordPath is where the web client shows a record.
func (v Version) recordPath(model string, id int64) string {
	if v.Major >= 18 {
		if !strings.Contains(model, ".") {
			model = "m-" + model // tells a model from the path of an action
		}
		return fmt.Sprintf("/odoo/%s/%d", model, id)
	}
	return fmt.Sprintf("/web#model=%s&id=%d", model, id)
}

// tellsGroupable is the attribute of fields_get that says which fields can be grouped by.
func (v Version) tellsGroupable() bool { return v.Major >= 18 }

// negatesEmpty is a negation that matches records whose field is empty, whatever the operator.
func (v Version) negatesEmpty() bool { return v.Major >= 19 }

// placesNulls is `nulls last` in an order.
func (v Version) placesNulls() bool { return v.Major >= 17 }

// MessagesAreHTML reports whether message_post takes any body as HTML.
func (v Version) MessagesAreHTML() bool { return !v.escapesMessages() }

// PostReturnsList reports whether message_post answers with a list of one id, rather than the id.
func (v Version) PostReturnsList() bool { return v.Major >= 19 }

func (v Version) menuPath(menu, action int64) string {
	if v.Major >= 18 {
		return fmt.Sprintf("/odoo/action-%d?menu_id=%d", action, menu)
	}
	return fmt.Sprintf("/web#action=%d&menu_id=%d", action, menu)
}

// hasMessageFormat is the public method that gave the chatter its messages. Later there are only routes.
func (v Version) hasMessageFormat() bool { return v.Major <= 17 }

// nestsFetchParams is the paging of the chatter's routes as one parameter.
func (v Version) nestsFetchParams() bool { return v.Major >= 19 }

// hasAccessMethod is has_access, which answers for the model's rights and its record rules at once.
func (v Version) hasAccessMethod() bool { return v.Major >= 18 }

// hasSaveMulti is web_save_multi, which gives each of several records its own values in one transaction.
func (v Version) hasSaveMulti() bool { return v.Major >= 19 }

// translatesBySource is update_field_translations knowing a paragraph by its text in the source language.
func (v Version) translatesBySource() bool { return v.Major >= 18 }

// CopiesToCompany reports whether a person's new address or tax id is passed up to their company.
func (v Version) CopiesToCompany() bool { return v.Major >= 19 }

// hasGetViews is the successor of fields_view_get.
func (v Version) hasGetViews() bool { return v.Major >= 16 }

// HasFieldSpecs is the nested description of fields that onchange takes, and answers in.
func (v Version) HasFieldSpecs() bool { return v.Major >= 17 }

// escapesMessages is message_post treating a body as text unless told otherwise.
func (v Version) escapesMessages() bool { return v.Major >= 17 }

// AttachmentContent is the field of ir.attachment that takes the file, in base64.
func (v Version) AttachmentContent() string {
	if v.Major >= 20 || v.Major == 19 && minorVersion(v.Name) >= 4 {
		return "raw"
	}
	return "datas"
}

// GroupFields names the fields that tie groups to users and menus, all of which Odoo 19 renamed.
type GroupFields struct {
	// Members is on res.groups, and holds the users who were put in the group.
	Members string
	// OfUser is on res.users, and holds all of the user's groups, implied ones too.
	OfUser string
	// OfMenu is on ir.ui.menu.
	OfMenu string
}

// GroupFields returns this version's names.
func (v Version) GroupFields() GroupFields {
	if v.Major >= 19 {
		return GroupFields{Members: "user_ids", OfUser: v.groupsField(), OfMenu: "group_ids"}
	}
	return GroupFields{Members: "users", OfUser: v.groupsField(), OfMenu: "groups_id"}
}

// minorVersion is the 4 of "saas~19.4".
func minorVersion(name string) (minor int) {
	if numbers := majorNumber.FindAllString(name, 2); len(numbers) == 2 {
		minor, _ = strconv.Atoi(numbers[1]) // digits only
	}
	return minor
}
