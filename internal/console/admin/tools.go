package admin

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

var (
	toolsPage = page("tools")
	toolPage  = page("tool")
)

// spareParameters is how many empty rows the form offers. Saving brings more.
const spareParameters = 2

func listTools(v *visit) error { return v.show(toolsPage, "Custom tools", v.config.CustomTools) }

func toolIndex(config *settings.Config, name string) (int, error) {
	i := slices.IndexFunc(config.CustomTools, func(tool settings.CustomTool) bool { return tool.Name == name })
	if i < 0 {
		return i, fault.New(fault.NotFound, "admin.no_such_tool", name)
	}
	return i, nil
}

func showTool(v *visit) error { return v.toolForm(nil) }

// toolForm edits the tool that the address names, or a new one.
func (v *visit) toolForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	var tool settings.CustomTool
	stored, title := v.text("tool"), "New custom tool"
	if stored != "" {
		i, err := toolIndex(v.config, stored)
		if err != nil {
			return err
		}
		tool, title = v.config.CustomTools[i], stored
	}
	version := web.Version(tool)
	if failure != nil && !errors.Is(failure, errOvertaken) {
		tool = v.postedTool()
	}
	tool.Parameters = slices.Concat(tool.Parameters, make([]settings.ToolParameter, spareParameters))
	actions, err := v.odoo.ServerActions(v.ctx())
	if _, err = optional(err); err != nil {
		return err
	}
	if actions != nil && tool.ActionID != 0 && !slices.ContainsFunc(actions, func(a odoosetup.ServerAction) bool {
		return a.ID == tool.ActionID
	}) {
		actions = append(actions, odoosetup.ServerAction{
			ID: tool.ActionID, Name: "Action " + strconv.FormatInt(tool.ActionID, 10), Model: "not in Odoo's list",
		})
	}
	var groups []odoosetup.Named
	for _, group := range v.config.AccessGroups {
		if !group.Portal {
			groups = append(groups, odoosetup.Named{Name: group.Name})
		}
	}
	return toolPage.Render(v.w, p.status, v.frame, title, struct {
		problem
		Tool            settings.CustomTool
		Stored, Version string
		Actions         []odoosetup.ServerAction
		Groups          []choice
		Types, Cautions []string
	}{
		p, tool, stored, version, actions, choicesOf(groups,
			tool.Groups), settings.ParameterTypes, settings.CustomToolCautions,
	})
}

func (v *visit) postedTool() settings.CustomTool {
	actionID, _ := strconv.ParseInt(v.text("action_id"), 10, 64) // the configuration's check refuses 0
	tool := settings.CustomTool{
		Name: v.text("name"), Title: v.text("title"), Description: strings.Join(v.lines("description"), "\n"),
		ActionID: actionID,
		Model:    v.text("model"), Groups: v.ticked("groups"), ReadOnly: v.text("read_only") != "",
	}
	for i := 0; v.r.PostForm.Has("name." + strconv.Itoa(i)); i++ {
		row := "." + strconv.Itoa(i)
		if name := v.text("name" + row); name != "" {
			tool.Parameters = append(tool.Parameters, settings.ToolParameter{
				Name: name, Type: v.text("type" + row), Description: v.text("description" + row),
				Required: v.text("required"+row) != "", Choices: v.lines("choices" + row),
			})
		}
	}
	return tool
}

// editTool changes the tool that the request names, unless someone else has since the form was shown.
func (v *visit) editTool(edit func(config *settings.Config, i int)) error {
	return v.configure(func(config *settings.Config) error {
		i, err := toolIndex(config, v.text("tool"))
		if err != nil {
			return err
		}
		if web.Version(config.CustomTools[i]) != v.text("version") {
			return overtaken("this tool")
		}
		edit(config, i)
		return nil
	})
}

func saveTool(v *visit) error {
	tool := v.postedTool()
	var err error
	if v.text("tool") == "" {
		err = v.configure(func(config *settings.Config) error {
			config.CustomTools = append(config.CustomTools, tool)
			return nil
		})
	} else {
		err = v.editTool(func(config *settings.Config, i int) { config.CustomTools[i] = tool })
	}
	if err != nil {
		return v.toolForm(err)
	}
	return v.done("/tools", "Saved the tool %s. Apps see it the next time that they list their tools.", tool.Name)
}

func deleteTool(v *visit) error {
	name := v.text("tool")
	if !v.confirmed() {
		return v.confirm(confirmation{
			Question: "Delete this tool?", Items: []string{name}, Button: "Delete", Back: "/tools/edit?tool=" +
				url.QueryEscape(name),
			Consequence: "Apps can no longer call it. The server action stays in Odoo.",
		})
	}
	err := v.editTool(func(config *settings.Config, i int) {
		config.CustomTools = slices.Delete(config.CustomTools, i, i+1)
	})
	if errors.Is(err, errOvertaken) {
		return v.toolForm(err)
	} else if err != nil {
		return err
	}
	return v.done("/tools", "Deleted the tool %s.", name)
}
