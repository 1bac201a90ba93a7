package web

import "strings"

// Menu is one part of the navigation.
type Menu struct {
	Title   string
	Entries []Entry
}

// Entry is one link of the navigation.
type Entry struct {
	Title, Path string
	// Icon is the data of an SVG path on a grid of 24.
	Icon    string
	Count   int
	Current bool
}

// Navigation lists the pages that the person may open.
func (f Frame) Navigation() []Menu {
	own := []Entry{entry("Home", "", "M4 11l8-7 8 7v9h-5v-6H9v6H4z")}
	if !f.Portal {
		approvals := entry("Approvals", "/approvals", "M12 3a9 9 0 100 18 9 9 0 000-18zM8 12l3 3 5-6")
		approvals.Count = f.Approvals
		own = append(own, approvals, entry("History", "/history", "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2"))
	}
	apps := "Connected apps"
	if f.Portal {
		apps = "My AI apps"
	}
	own = append(own, entry(apps, "/apps", "M9 3v5M15 3v5M6 8h12v3a6 6 0 01-12 0zM12 17v4"))
	if !f.Portal {
		own = append(own,
			entry("Personal keys", "/keys", "M8 12a4 4 0 100 8 4 4 0 000-8zM11 13l9-9M16 8l3 3"),
			entry("Memory", "/memory", "M6 4h12v16l-6-4-6 4z"))
	}
	own = append(own,
		entry("Activity", "/activity", "M3 12h4l3-7 4 14 3-7h4"),
		entry("How to connect", "/connect", "M14 4h6v16h-6M3 12h11M10 8l4 4-4 4"))
	menus := []Menu{{Entries: own}}
	if f.Administrator {
		menus = append(menus, Menu{"Administration", []Entry{
			entry("Overview", "/admin", "M4 20h16M7 16v-5M12 16V5M17 16V9"),
			entry("Access groups", "/admin/groups", "M12 3l8 3v6c0 4-3 8-8 9-5-1-8-5-8-9V6z"),
			entry("People", "/admin/people", "M12 4a4 4 0 100 8 4 4 0 000-8zM4 21c1-4 4-6 8-6s7 2 8 6"),
			entry("Apps", "/admin/apps", "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z"),
			entry("Connections", "/admin/connections", "M10 7H8a5 5 0 000 10h2M14 7h2a5 5 0 010 10h-2M8 12h8"),
			entry("Custom tools", "/admin/tools", "M13 3L5 14h6l-1 7 9-11h-6z"),
			entry("Skills", "/admin/skills", "M12 6c-2-2-5-2-9-2v14c4 0 7 0 9 2 2-2 5-2 9-2V4c-4 0-7 0-9 2zM12 6v14"),
			entry("Model notes", "/admin/notes", "M5 4h14v11l-5 5H5zM14 20v-5h5M9 9h6"),
			entry("Log", "/admin/log", "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1"),
			entry("Settings", "/admin/settings", "M4 7h16M4 17h16M9 4v6M15 14v6"),
		}})
	}
	markCurrent(menus, f.Path)
	return menus
}

func entry(title, path, icon string) Entry { return Entry{Title: title, Path: Root + path, Icon: icon} }

// markCurrent marks the entry with the longest path that leads to the current one. Home leads only to itself.
func markCurrent(menus []Menu, path string) {
	current := &Entry{}
	for _, menu := range menus {
		for i, e := range menu.Entries {
			leads := path == e.Path || e.Path != Root && strings.HasPrefix(path, e.Path+"/")
			if leads && len(e.Path) > len(current.Path) {
				current = &menu.Entries[i]
			}
		}
	}
	current.Current = true
}
