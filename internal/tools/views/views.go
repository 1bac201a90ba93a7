// Package views holds the pages that a host of MCP Apps shows in the chat, beside a tool's result.
//
// A view is the same for everyone, and holds no data: the host hands it the result. Its scripts are plain ones that
// share a scope, so they need no build step. types.d.ts declares their types, and the tests of e2e/clients check them.
package views

import (
	"embed"
	"fmt"
	"strings"
)

// MediaType is that of every view.
const MediaType = "text/html;profile=mcp-app"

// View is a page with its styles and scripts inline.
type View struct {
	// URI is short because each tool that has the view repeats it in the list of tools.
	URI, HTML string
}

var (
	// Chart shows totals and reports.
	Chart = assemble("chart", "Figures from Odoo",
		"figures.js", "totals.js", "bars.js", "periods.js", "timeline.js", "table.js")
	// Card shows a change, and leads to its page.
	Card = assemble("card", "A change in Odoo")
)

//go:embed *.css *.js
var files embed.FS

const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
<body>
<script>"use strict";%s</script>
`

// assemble puts a view's own style sheet and script after those that it builds on.
func assemble(name, title string, scripts ...string) *View {
	script := join("dom.js", "format.js", "host.js") + join(scripts...) + join(name+".js")
	return &View{URI: "ui://odoo/" + name, HTML: fmt.Sprintf(page, title, join("base.css", name+".css"), script)}
}

func join(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		content, err := files.ReadFile(name)
		if err != nil {
			panic(err) // a misspelt name
		}
		all.WriteString("\n" + string(content))
	}
	return all.String()
}
