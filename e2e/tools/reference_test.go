package tools

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/policy"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

var update = flag.Bool("update", false, "write docs/reference/tools.md from the tools' definitions")

// toolDefinition has only the keys that every client accepts.
// It is decoded strictly, so any other key, a list of types or a boolean schema fails.
type toolDefinition struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Annotations map[string]bool `json:"annotations"`
	Meta        jsontext.Value  `json:"_meta"`
	InputSchema struct {
		Type       string         `json:"type"`
		Properties toolParameters `json:"properties"`
		Required   []string       `json:"required"`
	} `json:"inputSchema"`
	OutputSchema jsontext.Value `json:"outputSchema"`
}

type toolParameter struct {
	name        string
	Type        string         `json:"type"`
	Items       *toolParameter `json:"items"`
	Description string         `json:"description"`
}

// toolParameters keeps the order in which they are declared.
type toolParameters []toolParameter

func (ps *toolParameters) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() == '"' {
		var p toolParameter
		if err = json.UnmarshalDecode(decoder, &p.name); err == nil {
			err = json.UnmarshalDecode(decoder, &p)
		}
		*ps = append(*ps, p)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func (p toolParameter) portable() bool {
	if p.Type == "array" {
		return p.Items != nil && p.Items.portable()
	}
	return p.Items == nil && slices.Contains([]string{"string", "integer", "number", "boolean", "object"}, p.Type)
}

func TestToolReference(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.FullPolicy)
	g.Apply(t, "settings: {web_search: brave, brave_api_key: unused}")
	g.SignIn(t, g.Odoo.Admin()).AddPresets(t, policy.EverydayWork)
	gt.Must(t, memory.New(g.Store).Save(t.Context(), memory.Shared, 0, "A note."))
	body := g.Connect(t, g.Odoo.Admin()).Request(t, "tools/list", nil).Expect(t, http.StatusOK).Body
	var answer struct {
		Result struct {
			Tools jsontext.Value `json:"tools"`
		} `json:"result"`
	}
	var tools []toolDefinition
	gt.Must(t, json.Unmarshal([]byte(body), &answer))
	gt.Must(t, json.Unmarshal(answer.Result.Tools, &tools, json.RejectUnknownMembers(true)))
	t.Logf("%d tools in %d bytes", len(tools), len(body))
	if len(body) >= 20_000 || len(tools) > 34 {
		t.Error("the list must stay under 20 KB, and leave room for custom tools under 40")
	}

	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
		checkDefinition(t, tool)
	}
	// This list is also the proof that nothing else is offered, such as a way to save a memory or to run an automation.
	gt.Same(t, slices.Sorted(slices.Values(names)),
		strings.Fields(`
		aggregate_records attach_file call_model_method compute_date create_record delete_record export_records
		fetch fetch_file_to_field get_current_context get_fields get_messages get_overview get_proposal get_record
		get_report import_records list_actions list_menus list_models list_resource_templates list_skills post_message
		print_report propose_plan read_attachment search search_docs search_memory search_records update_record
		use_skill web_fetch web_search`))

	const path = "../../docs/reference/tools.md"
	if *update {
		gt.Must(t, os.WriteFile(path, []byte(renderReference(tools)), 0o644))
	}
	written, err := os.ReadFile(path)
	gt.Must(t, err)
	if string(written) != renderReference(tools) {
		t.Error("docs/reference/tools.md is out of date. Run: " + updateCommand)
	}
}

func checkDefinition(t *testing.T, tool toolDefinition) {
	t.Helper()
	name, schema := regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`), tool.InputSchema
	hints := slices.Sorted(maps.Keys(tool.Annotations))
	if !name.MatchString(tool.Name) || tool.Title == "" || tool.Description == "" || schema.Type != "object" ||
		!slices.Equal(hints, []string{"destructiveHint", "idempotentHint", "openWorldHint", "readOnlyHint"}) ||
		tool.Annotations["readOnlyHint"] && tool.Annotations["destructiveHint"] {
		t.Errorf("a tool needs a plain name, a title, a description, an object as its schema and four hints that "+
			"agree: %+v", tool)
	}
	for _, p := range schema.Properties {
		if !name.MatchString(p.name) || !p.portable() {
			t.Errorf("%s: %s needs a plain name, one type, and items if it is an array", tool.Name, p.name)
		}
	}
	for _, required := range schema.Required {
		if !slices.ContainsFunc(schema.Properties, func(p toolParameter) bool { return p.name == required }) {
			t.Errorf("%s requires %s, which it does not declare", tool.Name, required)
		}
	}
}

const updateCommand = "scripts/lab run 19 -- go test ./e2e/tools -run TestToolReference -update"

func renderReference(tools []toolDefinition) string {
	var index, sections strings.Builder
	cell := strings.NewReplacer("|", `\|`, "_", `\_`, "*", `\*`).Replace
	for _, tool := range tools {
		effect := "Reads"
		if !tool.Annotations["readOnlyHint"] {
			effect = "Proposes a change"
		}
		if tool.Annotations["openWorldHint"] {
			effect += "; reaches the web"
		}
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s | %s |\n", tool.Name, tool.Title, effect)
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n", tool.Name, cell(tool.Description))
		if len(tool.InputSchema.Properties) > 0 {
			sections.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
		}
		for _, p := range tool.InputSchema.Properties {
			kind := p.Type
			if p.Items != nil {
				kind = "list of " + p.Items.Type + "s"
			}
			if slices.Contains(tool.InputSchema.Required, p.name) {
				kind += ", required"
			}
			fmt.Fprintf(&sections, "| `%s` | %s | %s |\n", p.name, kind, cell(p.Description))
		}
	}
	return "# Tools\n\nEvery built-in tool, as apps are told of it. A user is offered only those that their access " +
		"groups put something behind.\n" +
		"To keep the list short, the server's instructions explain the arguments that many tools share: `model` is a " +
		"technical name, such as `sale.order`.\n`company` is an id or a name; see [reading.md](reading.md#company-and-" +
		"language). `idempotency_key` [makes a retry safe](changes.md#repeating-a-call).\n\n" +
		"This page is generated from the definitions, by `" + updateCommand +
		"`.\n\n| Tool | Title | Effect |\n|---|---|---|\n" + index.String() + sections.String()
}
