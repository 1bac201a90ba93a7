package settings

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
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
		return invalid("settings.too_many_skills", MaxSkills)
	}
	for i := range l.Skills {
		skill := &l.Skills[i]
		err := skill.normalize()
		if err == nil && slices.ContainsFunc(l.Skills[:i], func(other Skill) bool { return other.Name == skill.Name }) {
			err = invalid("settings.skill_taken")
		}
		problems = append(problems, fault.Within(locale.New("settings.at_skill", skill.Name), err))
	}
	for _, model := range slices.Sorted(maps.Keys(l.ModelNotes)) {
		note := tidyText(l.ModelNotes[model])
		switch l.ModelNotes[model] = note; {
		case !noteModel.MatchString(model):
			problems = append(problems, invalid("settings.bad_note_model", model))
		case note == "" || utf8.RuneCountInString(note) > MaxModelNote:
			problems = append(problems, invalid("settings.note_length", model, MaxModelNote))
		}
	}
	return fault.Join(problems...)
}

// SkillName spells a name as apps can offer it as a command: "Month end" becomes month-end.
func SkillName(typed string) string {
	return strings.ToLower(strings.Join(strings.Fields(typed), "-"))
}

func (s *Skill) normalize() error {
	s.Name, s.Instructions = SkillName(s.Name), tidyText(s.Instructions)
	s.Description = strings.Join(strings.Fields(s.Description), " ")
	switch {
	case !skillName.MatchString(s.Name) || len(s.Name) > 64:
		return invalid("settings.bad_skill_name")
	case s.Description == "" || utf8.RuneCountInString(s.Description) > MaxSkillDescription:
		return invalid("settings.skill_description", MaxSkillDescription)
	case s.Instructions == "" || len(s.Instructions) > MaxSkillInstructions:
		return invalid("settings.skill_instructions", MaxSkillInstructions/1000)
	}
	return nil
}

func tidyText(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
