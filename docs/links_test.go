// Package docs checks the repository's Markdown files.
package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan  = regexp.MustCompile("`[^`]*`")
	heading   = regexp.MustCompile(`(?m)^#{1,6} +(.+)$`)
	// link finds the target of an inline link, of an HTML attribute or of a link definition.
	link        = regexp.MustCompile(`(?m)(?:\]\(|\b(?:src|href)="|^\[[^\]]+\]: +)([^\s)"]+)`)
	urlScheme   = regexp.MustCompile(`^[a-z][a-z0-9+.-]*:`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksResolve(t *testing.T) {
	repository := os.DirFS("..")
	pages := markdownFiles(t, repository)
	if !slices.Contains(pages, "README.md") {
		t.Fatalf("found %v, want README.md among them", pages)
	}
	for _, page := range pages {
		for _, target := range brokenLinks(t, repository, page) {
			t.Errorf("%s links to %s, which does not exist", page, target)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	files := fstest.MapFS{
		"logo.png": {},
		"docs/b.md": {Data: []byte("# Odoo's `web.base.url`\n## Limits\n## Limits\n" +
			"```sh\n# A comment\n```\n")},
		"docs/a.md": {Data: []byte("# Top\n" +
			"[ok](b.md#odoos-webbaseurl) [ok](b.md#limits-1) [ok](#top) [ok](../logo.png) [ok](../docs/)\n" +
			"[elsewhere](https://example.com/c.md) `[code](c.md)`\n" +
			`[no file](c.md) [no heading](b.md#top) [a comment](b.md#a-comment) <img src="logo.png">` + "\n" +
			"[definition]: d.md\n")},
	}
	want := []string{"c.md", "b.md#top", "b.md#a-comment", "logo.png", "d.md"}
	if got := brokenLinks(t, files, "docs/a.md"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func markdownFiles(t *testing.T, files fs.FS) (pages []string) {
	t.Helper()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) == ".md":
			pages = append(pages, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// brokenLinks returns the relative links of a page that lead to no file, or to no heading in it.
func brokenLinks(t *testing.T, files fs.FS, page string) (broken []string) {
	t.Helper()
	text := codeSpan.ReplaceAllString(readProse(t, files, page), "")
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		target := match[1]
		if urlScheme.MatchString(target) {
			continue
		}
		name, anchor, hasAnchor := strings.Cut(target, "#")
		file := page
		if name != "" {
			file = path.Join(path.Dir(page), name)
		}
		_, err := fs.Stat(files, file)
		if err != nil || hasAnchor && !slices.Contains(anchors(readProse(t, files, file)), anchor) {
			broken = append(broken, target)
		}
	}
	return broken
}

// readProse returns a page without its code blocks, in which a comment can look like a heading.
func readProse(t *testing.T, files fs.FS, page string) string {
	t.Helper()
	text, err := fs.ReadFile(files, page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchors names the headings of a page as GitHub does.
func anchors(text string) (names []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		if earlier := seen[name]; earlier > 0 {
			names = append(names, fmt.Sprintf("%s-%d", name, earlier))
		} else {
			names = append(names, name)
		}
		seen[name]++
	}
	return names
}
