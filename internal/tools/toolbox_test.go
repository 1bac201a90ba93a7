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
	config := &settings.Config{}
	config.CustomTools = []settings.CustomTool{{Name: changes.PlanTool, Description: "Plans a route."}}
	listed := slices.DeleteFunc(box.All(config), func(tool *Tool) bool { return tool.Name != changes.PlanTool })
	found := box.Find(config, changes.PlanTool)
	if len(listed) != 1 || listed[0] != found || found.Description != "Plans a route." {
		t.Errorf("%d tools have the name, and it finds %q", len(listed), found.Description)
	}
}
