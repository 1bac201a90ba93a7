package tools

import (
	"slices"
	"testing"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/settings"
)

func TestACustomToolKeepsItsNameFromANewerBuiltInOne(t *testing.T) {
	box := New()
	box.Add(ChangeTools(nil))
	box.Add(Custom(nil))
	for _, name := range []string{changes.PlanTool, "search", "fetch"} {
		config := &settings.Config{}
		config.CustomTools = []settings.CustomTool{{Name: name, Description: "Plans a route."}}
		listed := slices.DeleteFunc(box.All(config), func(tool *Tool) bool { return tool.Name != name })
		found := box.Find(config, name)
		if len(listed) != 1 || listed[0] != found || found.Description != "Plans a route." {
			t.Errorf("%d tools have the name %s, and it finds %q", len(listed), name, found.Description)
		}
	}
}
