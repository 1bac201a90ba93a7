package audit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/settings"
)

// flatConfig maps each path of a configuration, such as "access_groups › Sales › capabilities", to its value.
type flatConfig struct {
	// all has the secrets too, and is only ever compared.
	all, public map[string]string
}

func flattenConfig(config *settings.Config) (flatConfig, error) {
	f := flatConfig{map[string]string{}, map[string]string{}}
	var all, public yaml.Node
	exported, err := config.Export()
	if err == nil {
		err = yaml.Unmarshal(exported, &public)
	}
	if err == nil {
		err = all.Encode(config)
	}
	if err != nil {
		return f, err
	}
	flatten(f.all, nil, &all)
	flatten(f.public, nil, public.Content[0])
	return f, nil
}

func flatten(into map[string]string, path []string, node *yaml.Node) {
	switch {
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			flatten(into, append(path, pair[0].Value), pair[1])
		}
	case node.Kind == yaml.SequenceNode && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode:
		// An item goes by its first value, its name, so that removing one does not seem to change those after it.
		seen := map[string]bool{}
		for i, item := range node.Content {
			name := strconv.Itoa(i + 1)
			if len(item.Content) > 1 && !seen[item.Content[1].Value] {
				name = item.Content[1].Value
			}
			seen[name] = true
			flatten(into, append(path, name), item)
		}
	default:
		values := []string{node.Value}
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
		if value := strings.TrimSpace(strings.Join(values, " ")); value != "" {
			into[strings.Join(path, " › ")] = value
		}
	}
}

func (f flatConfig) changesTo(next flatConfig) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(f.all)), maps.Keys(next.all))
	slices.Sort(paths)
	var lines []string
	for _, path := range slices.Compact(paths) {
		switch was, now := f.public[path], next.public[path]; {
		case f.all[path] == next.all[path]:
		case was == now:
			lines = append(lines, path+": changed (a secret)")
		default:
			lines = append(lines, fmt.Sprintf("%s: %s → %s", path, brief(was), brief(now)))
		}
	}
	return lines
}

// brief keeps a value on one line, and a long text such as a skill's from filling the log.
func brief(value string) string {
	if value == "" {
		return "(none)"
	}
	return fmt.Sprintf("%.1000s", strings.Join(strings.Fields(value), " "))
}
