package changes

import (
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

// verb is the number by which Odoo knows a command on a one2many or many2many.
type verb int64

const (
	createLine verb = iota
	updateLine
	deleteLine
	unlinkLine
	linkLine
	clearLines
	setLines
)

// command is one step of a change to a list. Its records are as the caller gave them: by id or by name.
type command struct {
	verb    verb
	records []any
	values  Values
}

// parseCommands reads the ways in which a list is given: Odoo's commands; ids or names, which replace the list;
// objects, which are new lines or, with an id, changes to lines; and {"add": […], "remove": […]}.
func parseCommands(given any) ([]command, error) {
	if text, ok := given.(string); ok && strings.IndexAny(strings.TrimSpace(text), "[({") == 0 {
		if literal, err := domain.ParseLiteral(text); err == nil {
			given = literal
		}
	}
	if isNone(given) {
		return []command{{verb: setLines}}, nil
	}
	if object, ok := given.(Values); ok && (object["add"] != nil || object["remove"] != nil) {
		return parseAddRemove(object)
	}
	items := listOf(given)
	if len(items) > maxTouched {
		return nil, fault.New(fault.Invalid, "changes.list_too_long", maxTouched)
	}
	if isBareCommand(items) {
		items = []any{items}
	}
	if !slices.ContainsFunc(items, isStep) {
		return []command{{verb: setLines, records: items}}, nil
	}
	commands := make([]command, len(items))
	for i, item := range items {
		var ok bool
		if commands[i], ok = parseStep(item); !ok {
			return nil, fault.New(fault.Invalid, "changes.bad_command", i+1, spell(item))
		}
		if i > 0 && commands[i].verb >= clearLines {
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

func parseAddRemove(object Values) (commands []command, err error) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		verb, ok := map[string]verb{"add": linkLine, "remove": unlinkLine}[key]
		if !ok {
			return nil, fault.New(fault.Invalid, "changes.bad_list_key", key)
		}
		for _, record := range listOf(object[key]) {
			commands = append(commands, command{verb: verb, records: []any{record}})
		}
	}
	return commands, nil
}

func verbOf(items []any) (verb, bool) {
	if len(items) == 0 || len(items) > 3 {
		return 0, false
	}
	number, ok := idOf(items[0])
	return verb(number), ok && verb(number) <= setLines
}

// isBareCommand recognises one command without the list around it, by the 0 or the values that no list of ids has.
func isBareCommand(items []any) bool {
	_, ok := verbOf(items)
	return ok && len(items) == 3 && slices.ContainsFunc(items, func(item any) bool {
		id, isID := idOf(item)
		_, isValues := item.(Values)
		return isID && id == 0 || item == false || isValues
	})
}

// isStep reports whether an item does more than name a record.
func isStep(item any) bool {
	switch item := item.(type) {
	case Values:
		return !records.IsRefObject(item)
	case []any:
		_, isCommand := verbOf(item)
		return isCommand || len(item) != 2 || isNumber(item[1]) // else it is a pair [id, name]
	}
	return false
}

func parseStep(item any) (command, bool) {
	if object, ok := item.(Values); ok {
		id, exists := object["id"]
		values := maps.Clone(object)
		if delete(values, "id"); !exists || isNone(id) {
			return command{verb: createLine, values: values}, true
		} else if records.IsRefObject(object) {
			return command{verb: linkLine, records: []any{id}}, true
		}
		return command{verb: updateLine, records: []any{id}, values: values}, true
	}
	parts, _ := item.([]any)
	verb, ok := verbOf(parts)
	if !ok || len(parts) == 1 {
		return command{verb: verb}, ok && verb == clearLines
	}
	values, hasValues := parts[len(parts)-1].(Values)
	switch verb {
	case createLine:
		return command{verb: verb, values: values}, hasValues
	case updateLine:
		return command{verb: verb, records: parts[1:2], values: values}, hasValues && len(parts) == 3
	case clearLines:
		return command{verb: verb}, isEmpty(parts[1]) || exactjson.Plain(parts[1]) == int64(0)
	case setLines:
		records, isList := parts[len(parts)-1].([]any)
		return command{verb: verb, records: records}, isList
	}
	return command{verb: verb, records: parts[1:2]}, !hasValues || len(values) == 0
}
