package admin

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings"
)

var (
	toolsPage = page("tools")
	toolPage  = page("tool")
)

// spareParameters is how many empty rows the form offers. Saving brings more.
const spareParameters = 2

func listTools(r *request) error { return r.render(toolsPage, "Custom tools", r.config.CustomTools) }

func toolIndex(config *settings.Config, name string) (int, error) {
	i := slices.IndexFunc(config.CustomTools, func(tool settings.CustomTool) bool { return tool.Name == name })
	if i < 0 {
		return i, fault.New(fault.NotFound, "admin.no_such_tool", name)
	}
	return i, nil
}

func showTool(r *request) error { return r.toolForm(nil) }

// toolForm edits the tool that the address names, or a new one.
func (r *request) toolForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	var tool settings.CustomTool
	stored, title := r.value("tool"), "New custom tool"
	if stored != "" {
		i, err := toolIndex(r.config, stored)
		if err != nil {
			return err
		}
		tool, title = r.config.CustomTools[i], stored
	}
	version := web.Version(tool)
	if failure != nil && !isEditConflict(failure) {
		tool = r.postedTool()
	}
	tool.Parameters = slices.Concat(tool.Parameters, make([]settings.ToolParameter, spareParameters))
	actions, err := r.odoo.ServerActions(r.ctx())
	if _, err = refusalAsNote(err); err != nil {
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
	for _, group := range r.config.AccessGroups {
		if !group.Portal {
			groups = append(groups, odoosetup.Named{Name: group.Name})
		}
	}
	return toolPage.Render(r.w, p.status, r.frame, title, struct {
		problem
		Tool            settings.CustomTool
		Stored, Version string
		Actions         []odoosetup.ServerAction
		Groups          []choice
		Types, Cautions []string
	}{
		p, tool, stored, version, actions, choicesOf(groups, tool.Groups),
		settings.ParameterTypes, settings.CustomToolCautions,
	})
}

func (r *request) postedTool() settings.CustomTool {
	actionID, _ := strconv.ParseInt(r.value("action_id"), 10, 64) // the configuration's check refuses 0
	tool := settings.CustomTool{
		Name: r.value("name"), Title: r.value("title"), Description: strings.Join(r.lines("description"), "\n"),
		ActionID: actionID, Model: r.value("model"), Groups: r.values("groups"),
		ReadOnly: r.value("read_only") != "",
	}
	for i := 0; r.http.PostForm.Has("name." + strconv.Itoa(i)); i++ {
		row := "." + strconv.Itoa(i)
		if name := r.value("name" + row); name != "" {
			tool.Parameters = append(tool.Parameters, settings.ToolParameter{
				Name: name, Type: r.value("type" + row), Description: r.value("description" + row),
				Required: r.value("required"+row) != "", Choices: r.lines("choices" + row),
			})
		}
	}
	return tool
}

// editTool changes the tool that the request names, unless someone else has since the form was shown.
func (r *request) editTool(edit func(config *settings.Config, i int)) error {
	return r.configure(func(config *settings.Config) error {
		i, err := toolIndex(config, r.value("tool"))
		if err != nil {
			return err
		}
		if web.Version(config.CustomTools[i]) != r.value("version") {
			return editConflict(locale.New("admin.this_tool"))
		}
		edit(config, i)
		return nil
	})
}

func saveTool(r *request) error {
	tool := r.postedTool()
	var err error
	if r.value("tool") == "" {
		err = r.configure(func(config *settings.Config) error {
			config.CustomTools = append(config.CustomTools, tool)
			return nil
		})
	} else {
		err = r.editTool(func(config *settings.Config, i int) { config.CustomTools[i] = tool })
	}
	if err != nil {
		return r.toolForm(err)
	}
	return r.redirect("/tools", "Saved the tool %s. Apps see it the next time that they list their tools.", tool.Name)
}

func deleteTool(r *request) error {
	name := r.value("tool")
	if !r.confirmed() {
		return r.confirm(confirmation{
			Question: "Delete this tool?", Items: []string{name},
			Button: "Delete", Back: "/tools/edit?tool=" + url.QueryEscape(name),
			Consequence: "Apps can no longer call it. The server action stays in Odoo.",
		})
	}
	err := r.editTool(func(config *settings.Config, i int) {
		config.CustomTools = slices.Delete(config.CustomTools, i, i+1)
	})
	if isEditConflict(err) {
		return r.toolForm(err)
	} else if err != nil {
		return err
	}
	return r.redirect("/tools", "Deleted the tool %s.", name)
}
