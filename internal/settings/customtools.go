package settings

import (
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
)

// CustomToolList is the server actions that administrators offer as tools.
type CustomToolList struct {
	CustomTools []CustomTool `yaml:"custom_tools"`
}

// CustomTool is an Odoo server action, offered as a tool.
type CustomTool struct {
	Name        string `yaml:"name"`
	Title       string `yaml:"title,omitempty"`
	Description string `yaml:"description"`
	// ActionID is the id of the ir.actions.server. Odoo resolves its external id only for administrators.
	ActionID int64 `yaml:"action_id"`
	// Model, if set, gives the tool an argument record_ids, which the action gets as its records.
	Model      string          `yaml:"model,omitempty"`
	Parameters []ToolParameter `yaml:"parameters,omitempty"`
	// Groups names the access groups whose members may use the tool.
	Groups []string `yaml:"groups,flow"`
	// ReadOnly is the administrator's assurance that the action changes nothing, so that it runs without a proposal.
	ReadOnly bool `yaml:"read_only,omitempty"`
}

// ToolParameter is one argument of a custom tool.
type ToolParameter struct {
	Name string `yaml:"name"`
	// Type is one of ParameterTypes.
	Type        string `yaml:"type"`
	Description string `yaml:"description,omitempty"`
	Required    bool   `yaml:"required,omitempty"`
	// Choices, for a string, are the only values that it takes.
	Choices []string `yaml:"choices,flow,omitempty"`
}

// ParameterTypes lists the types that a custom tool's parameter can have.
var ParameterTypes = []string{"string", "integer", "number", "boolean", "date", "datetime"}

// CustomToolCautions is what an administrator must know before offering a server action.
var CustomToolCautions = []string{
	"The rules on models and hidden fields cannot see inside a server action: it can read and change whatever its " +
		"code says.",
	"\"Only reads\" is your word. Nothing checks it, and such a tool runs without approval, also on a read-only " +
		"connection.",
	"Odoo runs an action only for users who may write to its model, unless the action itself lists groups.",
}

// BuiltInTools are the names that a custom tool cannot take. Do not add to them: a stored configuration with such a
// tool must still open. It takes the place of the newer built-in one instead.
var BuiltInTools = strings.Fields(`
	get_current_context list_models get_fields search_records get_record aggregate_records
	create_record update_record delete_record call_model_method post_message get_proposal list_actions
	attach_file fetch_file_to_field read_attachment get_messages list_resource_templates print_report export_records
	search_docs compute_date list_menus list_skills use_skill search_memory web_fetch web_search`)

// commonArguments are those that the gateway itself gives a custom tool.
var commonArguments = []string{"record_ids", "company", "lang", "idempotency_key"}

var toolName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,47}$`)

func (l *CustomToolList) check() error {
	var problems []error
	taken := slices.Clone(BuiltInTools)
	for i := range l.CustomTools {
		tool := &l.CustomTools[i]
		err := fault.Join(checkToolName(tool.Name, &taken), tool.normalize())
		problems = append(problems, fault.Within(locale.New("settings.at_tool", i+1, tool.Name), err))
	}
	return fault.Join(problems...)
}

func checkToolName(name string, taken *[]string) error {
	if !toolName.MatchString(name) {
		return invalid("settings.bad_tool_name", name)
	}
	if slices.Contains(*taken, name) {
		return invalid("settings.tool_name_taken", name)
	}
	*taken = append(*taken, name)
	return nil
}

func (t *CustomTool) normalize() error {
	var problems []error
	if t.Description = strings.TrimSpace(t.Description); t.Description == "" {
		problems = append(problems, invalid("settings.tool_description"))
	}
	if t.ActionID <= 0 {
		problems = append(problems, invalid("settings.tool_action"))
	}
	taken := slices.Clone(commonArguments)
	for i := range t.Parameters {
		parameter := &t.Parameters[i]
		err := fault.Join(checkToolName(parameter.Name, &taken), parameter.normalize())
		problems = append(problems, fault.Within(locale.New("settings.at_parameter", i+1), err))
	}
	return fault.Join(problems...)
}

func (p *ToolParameter) normalize() error {
	spelt, ok := suggest.Match(p.Type, ParameterTypes)
	if !ok {
		return invalid("settings.bad_parameter_type", p.Type, strings.Join(ParameterTypes, ", "))
	}
	if p.Type = spelt; p.Type != "string" && len(p.Choices) > 0 {
		return invalid("settings.choices_need_string")
	}
	return nil
}
