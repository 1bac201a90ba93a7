package approvals

import (
	"net/http"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
)

// importCard is what only an import shows.
type importCard struct{}

func newImportCard(web.Frame, card, *changes.Step) *importCard { return &importCard{} }

func (p pages) mountImport(*http.ServeMux, *signin.Service) {}
