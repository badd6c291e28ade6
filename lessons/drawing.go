package lessons

import (
	"errors"
	"fmt"
	"slices"
)

// A drawing has to fit in the lesson's panel.
const (
	mostDrawnPartitions = 4
	mostDrawnRows       = 10
)

// Sketch is the table that a step draws, ready to be compared with the student's.
type Sketch struct {
	start *cluster
	goal  *picture
	// reached is the cluster after the scripts that were last compared. The next comparison usually continues from it.
	reached *cluster
	scripts []string
}

// Likeness is a drawing, and how near a table has come to it.
type Likeness struct {
	// Table and each Card are as the engine's view has them.
	Table      any              `json:"table"`
	Partitions []DrawnPartition `json:"partitions"`
	Met        bool             `json:"met"`
	// Why names one difference.
	Why string `json:"why,omitempty"`
}

// DrawnPartition is one partition of a drawing.
type DrawnPartition struct {
	Card    any  `json:"card"`
	Matched bool `json:"matched"`
}

func (s *Step) drawing() *Block {
	if i := slices.IndexFunc(s.Blocks, func(b Block) bool { return b.Kind == Drawing }); i >= 0 {
		return &s.Blocks[i]
	}
	return nil
}

// OpenSketch runs a lesson up to the drawing of the step with this number, and then the drawing's script.
func OpenSketch(lesson *Lesson, number int) (*Sketch, error) {
	c := lesson.newCluster()
	for _, step := range lesson.Steps {
		for _, block := range step.Blocks {
			if block.isScript() {
				c.run(block.Text)
			}
		}
		if step.Number == number {
			return newSketch(step, c)
		}
	}
	return nil, fmt.Errorf("lesson %s has no step %d", lesson.ID, number)
}

// drawnScript is a drawing's script, or a drawn solution with example values for its markers.
func drawnScript(step Step, start *cluster) (string, error) {
	if block := step.drawing(); block != nil {
		return block.Text, nil
	}
	if step.Challenge == nil || !step.Challenge.Drawn {
		return "", errors.New("this step has no drawing")
	}
	task, err := newTask(step.Challenge, start)
	if err != nil {
		return "", err
	}
	script, _ := task.Fill(step.Challenge.Solution)
	return script, nil
}

func newSketch(step Step, start *cluster) (*Sketch, error) {
	script, err := drawnScript(step, start)
	if err != nil {
		return nil, err
	}
	end := start.clone()
	// A solution may be meant to fail.
	if _, failures := end.play(script, nil); len(failures) > 0 && step.Challenge == nil {
		return nil, fmt.Errorf("the drawing's script fails: %w", failures[0])
	}
	goal, err := end.picture(end.focus.Table)
	if err != nil {
		return nil, err
	}
	rows := 0
	for _, p := range goal.partitions {
		rows += len(p.lines)
		if p.replicasDiffer {
			return nil, fmt.Errorf("the replicas of %s differ, so it cannot be drawn once", p.label)
		}
	}
	switch {
	case goal.partial || len(goal.partitions) > mostDrawnPartitions || rows > mostDrawnRows:
		return nil, fmt.Errorf("%s is too large to draw: a drawing has at most %d partitions, %d rows, "+
			"%d columns outside the key and 16 nodes",
			end.focus.Table, mostDrawnPartitions, mostDrawnRows, mostDrawnColumns)
	case rows == 0:
		return nil, errors.New("there is nothing to draw: end the script with a write or read of a table that has rows")
	}
	return &Sketch{start: start.clone(), goal: goal}, nil
}

// Compare replays what a student ran in the step, and compares the nearest of these tables with the drawing.
func (s *Sketch) Compare(scripts, tables []string) (Likeness, error) {
	if s.reached == nil || len(scripts) < len(s.scripts) || !slices.Equal(scripts[:len(s.scripts)], s.scripts) {
		s.reached, s.scripts = s.start.clone(), nil
	}
	for _, script := range scripts[len(s.scripts):] {
		s.reached.run(script)
	}
	s.scripts = scripts
	best := s.goal.likeness(&picture{})
	best.Why = ""
	for i, table := range tables {
		own, err := s.reached.picture(table)
		if err != nil {
			return Likeness{}, err
		}
		if likeness := s.goal.likeness(own); i == 0 || likeness.score() > best.score() {
			best = likeness
		}
	}
	return best, nil
}

func (l Likeness) score() (score int) {
	for _, p := range l.Partitions {
		if p.Matched {
			score++
		}
	}
	if l.Met {
		score++
	}
	return score
}
