package odoo

// Command is the number of one of Odoo's commands on a one2many or many2many. The names are Odoo's.
type Command int64

// The commands.
const (
	CommandCreate Command = iota
	CommandUpdate
	CommandDelete
	CommandUnlink
	CommandLink
	CommandClear
	CommandSet
)

// CreateCommand adds a new record to a list.
func CreateCommand(values Values) []any { return []any{int64(CommandCreate), int64(0), values} }

// UpdateCommand writes to a record of a list.
func UpdateCommand(id int64, values Values) []any { return []any{int64(CommandUpdate), id, values} }

// On returns a Delete, Unlink or Link of a record.
func (c Command) On(id int64) []any { return []any{int64(c), id, int64(0)} }

// SetCommand replaces the records of a list.
func SetCommand(ids []int64) []any {
	list := make([]any, len(ids))
	for i, id := range ids {
		list[i] = id
	}
	return []any{int64(CommandSet), int64(0), list}
}
