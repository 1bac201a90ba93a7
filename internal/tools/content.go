package tools

import (
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/content/browse"
	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records/download"
	"odoo-mcpd/internal/settings"
)

// ContentOptions are the dependencies of ContentTools.
type ContentOptions struct {
	Memory    memory.Reader
	Downloads download.Links
	Browser   browse.Browser
	Changes   *changes.Service
}

// ContentTools returns the tools for files, documentation and the web.
func ContentTools(options ContentOptions) Set {
	all := []*Tool{
		getMessages, readAttachment, printReport(options.Downloads), exportRecords(options.Downloads),
		getOverview(options.Changes), listResourceTemplates, searchDocs, computeDate, listMenus, listSkills, useSkill,
		searchMemory(options.Memory), webSearch(options.Browser), webFetch(options.Browser),
		attachFile(options.Changes), fetchFileToField(options.Changes, options.Browser),
	}
	return func(*settings.Config) []*Tool { return all }
}

func needsModels(caller *identity.Caller) error {
	if caller.User.Portal || len(caller.Grant.Readable()) == 0 {
		return fault.New(fault.Denied, "tools.no_readable_model").Because(needError{Operation: policy.Read})
	}
	return nil
}
