package tools

import (
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/content/browse"
	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records/download"
	"odoo-mcpd/internal/settings"
)

// LibraryParts are what the tools of Library work with.
type LibraryParts struct {
	Memory    memory.Reader
	Downloads download.Links
	Browser   browse.Browser
	Changes   *changes.Service
}

// Library returns the tools for files, documentation and the web.
func Library(parts LibraryParts) Set {
	all := []*Tool{
		getMessages, readAttachment, printReport(parts.Downloads), exportRecords(parts.Downloads),
		listResourceTemplates,
		searchDocs, computeDate, listMenus, listSkills, useSkill, searchMemory(parts.Memory),
		webSearch(parts.Browser), webFetch(parts.Browser),
		attachFile(parts.Changes), fetchFileToField(parts.Changes, parts.Browser),
	}
	return func(*settings.Config) []*Tool { return all }
}

func withoutModels(caller *identity.Caller) error {
	if caller.User.Portal || len(caller.Grant.Readable()) == 0 {
		return fault.New(fault.Denied, "tools.no_readable_model")
	}
	return nil
}
