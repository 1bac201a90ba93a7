package tools

import (
	"fmt"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
)

// The figures in a result are short, however large the change.
const (
	maxPreviewed      = 10
	maxPreviewedLines = 10
)

// previewOf gives the figures of a proposal that the app may know: an object for each record that has some.
// A plan gives the lines of each document once, and of those that do not fit only the totals.
func previewOf(proposal *changes.Proposal) (preview []object, described []captions) {
	for _, step := range proposal.Steps {
		if !leftOut(step).IsZero() { // its samples may be among those
			continue
		}
		shown := 0
		for _, entry := range step.Summary.Entries {
			withLines := len(preview) < maxPreviewed && (!proposal.IsPlan() || step.Request.Kind != change.Action)
			own := captions{}
			figures := figuresOf(entry, withLines, own)
			if figures == nil {
				continue
			}
			if shown++; shown > maxPreviewed {
				break
			}
			if proposal.IsPlan() {
				figures = slices.Insert(figures, 0, member{"step", stepID(step)})
			}
			preview, described = append(preview, figures), append(described, own)
		}
	}
	return preview, described
}

// figuresOf also adds a caption to described for each figure that it gives.
func figuresOf(entry change.Entry, withLines bool, described captions) (figures object) {
	for _, row := range entry.Rows {
		var lines []object
		caption := captionOf(row)
		caption.Lines = captions{}
		for _, line := range row.Lines {
			if own := figuresOf(line, false, caption.Lines); own != nil && withLines {
				lines = append(lines, own)
			}
		}
		switch {
		case len(lines) > maxPreviewedLines:
			figures = append(figures, member{row.Field, lines[:maxPreviewedLines]},
				member{"more_lines", len(lines) - maxPreviewedLines})
		case lines != nil:
			figures = append(figures, member{row.Field, lines})
		case row.Role == "" || row.Hidden:
			continue
		case row.Old != nil && !row.Same:
			figures = append(figures, member{row.Field, fmt.Sprintf("%.80s → %.80s", row.Old, row.New)})
		default:
			figures = append(figures, member{row.Field, fmt.Sprintf("%.80s", row.New)})
		}
		described[row.Field] = caption
	}
	return figures
}

// warningsOf lists once each warning that the app may know of.
func warningsOf(proposal *changes.Proposal) (warnings []string) {
	for _, step := range proposal.Steps {
		for _, warning := range inWords(step.Summary.AppWarnings) {
			if !slices.Contains(warnings, warning) && len(warnings) < maxPreviewed {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
