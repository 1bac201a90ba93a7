// Package web is the page kit of the console: layouts, headers, the stylesheet and flash messages.
// It knows nothing of who may see a page.
//
// A package embeds its templates and makes one [Template] for each page:
//
//	//go:embed templates
//	var files embed.FS
//	var listPage = web.Page(files, "templates/list.html", "templates/parts.html")
//
//	return listPage.Render(w, http.StatusOK, frame, "Approvals", data)
//
// The layout prints the title as the heading; the first file's text goes below it. That file may also define
// "lead" (a sentence under the heading), "actions" (buttons beside it) and "back" (a link above it).
// The dot is a [View]:
//
//	{{.Data.Name}}                      the page's own data
//	{{template "csrf" $}}               the hidden fields that every POST form needs
//	{{$.When .Created}}                 a time in the visitor's zone; also $.Day
//	{{template "row" $.With .}}         a view of other data, for a template of your own
//	{{template "problem" .Data.Error}}  an error notice, if the text is not empty
//	{{template "copy" .Data.URL}}       text to copy
//	{{template "pager" .Data}}          links to .Newest and .Older, where they are not empty
//	{{template "app-title" .Title}}     the title that an app gave a plan, as a quotation
//	{{count 3 "record"}}                "3 records"; also number (1,234) and join (a, b)
//
// The content security policy allows no script and no style attribute. Plain elements are styled; beyond them:
//
//	Layout   card (h2 first; "card flush" around a table), grid, stack, row, "row spread", form-actions
//	Text     muted, small, nowrap, num, wrap, prose (keeps line breaks), sr-only
//	Facts    dl.facts > dt, dd
//	Tables   div.scroll > table; table.stacked becomes cards on a phone, labelled by td[data-label]
//	Lists    ul.items > li > (div, then a badge or a form), or li > a.item around the same
//	Forms    label.field > span, input, small; label.check > input, span > (text, small);
//	         label.choice (the same, boxed); fieldset > legend; form.inline; form.filters
//	Buttons  button or a.button, with primary, danger, quiet, small, wide
//	Badges   span.badge, with ok, warn, danger, info
//	Notices  div.notice, with ok, warn, danger
//	Empty    div.empty > h2, p, a.button
//	Tabs     nav.tabs > a[aria-current]
//
// The parts of a proposal's page are in changes.css.
package web
