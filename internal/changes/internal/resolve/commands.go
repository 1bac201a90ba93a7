package resolve

import (
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// givenCommand is a command on a list as the caller wrote it: its records are ids or names.
type givenCommand struct {
	kind    odoo.Command
	records []any
	values  change.Values
}

// parseCommands reads the ways in which a list is given: Odoo's commands; ids or names, which replace the list;
// objects, which are new lines or, with an id, changes to lines; and {"add": […], "remove": […]}.
func parseCommands(given any) ([]givenCommand, error) {
	if given = fromLiteral(given); isNone(given) {
		return []givenCommand{{kind: odoo.CommandSet}}, nil
	}
	if object, ok := given.(change.Values); ok && (object["add"] != nil || object["remove"] != nil) {
		return parseAddRemove(object)
	}
	items := listOf(given)
	if len(items) > orm.MaxTouched {
		return nil, fault.New(fault.Invalid, "changes.list_too_long", orm.MaxTouched)
	}
	if isBareCommand(items) {
		items = []any{items}
	}
	if !slices.ContainsFunc(items, isCommand) {
		return []givenCommand{{kind: odoo.CommandSet, records: items}}, nil
	}
	commands := make([]givenCommand, len(items))
	for i, item := range items {
		var ok bool
		if commands[i], ok = parseCommand(item); !ok {
			return nil, fault.New(fault.Invalid, "changes.bad_command", i+1, orm.JSON(item))
		}
		if i > 0 && commands[i].kind == odoo.CommandSet {
			return nil, fault.New(fault.Invalid, "changes.replace_not_first", i+1)
		}
	}
	return commands, nil
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func parseAddRemove(object change.Values) (commands []givenCommand, err error) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		kind, ok := map[string]odoo.Command{"add": odoo.CommandLink, "remove": odoo.CommandUnlink}[key]
		if !ok {
			return nil, fault.New(fault.Invalid, "changes.bad_list_key", key)
		}
		for _, record := range listOf(object[key]) {
			commands = append(commands, givenCommand{kind: kind, records: []any{record}})
		}
	}
	return commands, nil
}

// commandKind reads the first of some items as the number of a command.
func commandKind(items []any) (odoo.Command, bool) {
	if len(items) == 0 || len(items) > 3 {
		return 0, false
	}
	number, ok := records.ParseID(items[0])
	return odoo.Command(number), ok && odoo.Command(number) <= odoo.CommandSet
}

// isBareCommand recognises one command without the list around it, by the 0 or the values that no list of ids has.
func isBareCommand(items []any) bool {
	_, ok := commandKind(items)
	return ok && len(items) == 3 && slices.ContainsFunc(items, func(item any) bool {
		id, isID := records.ParseID(item)
		_, isValues := item.(change.Values)
		return isID && id == 0 || item == false || isValues
	})
}

// isCommand reports whether an item does more than name a record.
func isCommand(item any) bool {
	switch item := item.(type) {
	case change.Values:
		return !records.IsRefObject(item)
	case []any:
		_, numbered := commandKind(item)
		return numbered || len(item) != 2 || records.IsID(item[1]) // else it is a pair [id, name]
	}
	return false
}

func parseCommand(item any) (givenCommand, bool) {
	if object, ok := item.(change.Values); ok {
		id, exists := object["id"]
		values := maps.Clone(object)
		if delete(values, "id"); !exists || isNone(id) {
			return givenCommand{kind: odoo.CommandCreate, values: values}, true
		} else if records.IsRefObject(object) {
			return givenCommand{kind: odoo.CommandLink, records: []any{id}}, true
		}
		return givenCommand{kind: odoo.CommandUpdate, records: []any{id}, values: values}, true
	}
	parts, _ := item.([]any)
	kind, ok := commandKind(parts)
	if !ok || len(parts) == 1 {
		return givenCommand{kind: odoo.CommandSet}, ok && kind == odoo.CommandClear
	}
	values, hasValues := parts[len(parts)-1].(change.Values)
	switch kind {
	case odoo.CommandCreate:
		return givenCommand{kind: kind, values: values}, hasValues
	case odoo.CommandUpdate:
		return givenCommand{kind: kind, records: parts[1:2], values: values}, hasValues && len(parts) == 3
	case odoo.CommandClear:
		return givenCommand{kind: odoo.CommandSet}, orm.IsEmpty(parts[1]) || exactjson.Plain(parts[1]) == int64(0)
	case odoo.CommandSet:
		list, isList := parts[len(parts)-1].([]any)
		if text, _ := parts[len(parts)-1].(string); strings.HasPrefix(text, "$") { // the records of a step
			list, isList = []any{text}, true
		}
		return givenCommand{kind: kind, records: list}, isList
	}
	return givenCommand{kind: kind, records: parts[1:2]}, !hasValues || len(values) == 0
}
