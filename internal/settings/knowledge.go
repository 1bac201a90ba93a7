package settings

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits on what administrators write. Each text must fit in one result.
const (
	MaxSkills            = 100
	MaxSkillDescription  = 300
	MaxSkillInstructions = 40_000
	MaxModelNote         = 2000
)

// KnowledgeLists is what administrators write for AI apps to read.
type KnowledgeLists struct {
	Skills []Skill `yaml:"skills"`
	// ModelNotes says, by model, how this business uses it.
	ModelNotes map[string]string `yaml:"model_notes"`
}

// Skill is instructions for a task, in Markdown.
type Skill struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	// Groups names the access groups that get the skill.
	Groups       []string `yaml:"groups,flow"`
	Instructions string   `yaml:"instructions"`
}

var (
	skillName = regexp.MustCompile(`^[\pL\pN]+([_-][\pL\pN]+)*$`)
	noteModel = regexp.MustCompile(`^[a-z]\w*(\.\w+)*$`)
)

func (l *KnowledgeLists) check() error {
	var problems []error
	if len(l.Skills) > MaxSkills {
		return fmt.Errorf("skills: there can be at most %d", MaxSkills)
	}
	for i := range l.Skills {
		skill := &l.Skills[i]
		err := skill.normalize()
		if err == nil && slices.ContainsFunc(l.Skills[:i], func(other Skill) bool { return other.Name == skill.Name }) {
			err = errors.New("another skill has this name")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("skill %q: %w", skill.Name, err))
		}
	}
	for _, model := range slices.Sorted(maps.Keys(l.ModelNotes)) {
		note := tidyText(l.ModelNotes[model])
		switch l.ModelNotes[model] = note; {
		case !noteModel.MatchString(model):
			problems = append(problems,
				fmt.Errorf("model_notes: %q is not a model's technical name, such as sale.order", model))
		case note == "" || utf8.RuneCountInString(note) > MaxModelNote:
			problems = append(problems,
				fmt.Errorf("model_notes: the note on %s must have from 1 to %d characters", model, MaxModelNote))
		}
	}
	return errors.Join(problems...)
}

// SkillName spells a name as apps can offer it as a command: "Month end" becomes month-end.
func SkillName(typed string) string {
	return strings.ToLower(strings.Join(strings.Fields(typed), "-"))
}

func (s *Skill) normalize() error {
	s.Name, s.Description, s.Instructions = SkillName(s.Name), strings.Join(strings.Fields(s.Description),
		" "), tidyText(s.Instructions)
	switch {
	case !skillName.MatchString(s.Name) || len(s.Name) > 64:
		return errors.New("its name must be up to 64 letters, digits and hyphens, such as month-end")
	case s.Description == "" || utf8.RuneCountInString(s.Description) > MaxSkillDescription:
		return fmt.Errorf("it needs a description of up to %d characters, which tells an AI app when to use it",
			MaxSkillDescription)
	case s.Instructions == "" || len(s.Instructions) > MaxSkillInstructions:
		return fmt.Errorf("it needs instructions of up to %d KB", MaxSkillInstructions/1000)
	}
	return nil
}

func tidyText(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
