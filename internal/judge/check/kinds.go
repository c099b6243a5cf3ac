package check

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// A progressLog holds how far each object has got. An object that is not in it has got nowhere.
type progressLog map[*state.Object]progress

type progress int

const (
	// excused means that the object has never worked, but was not meant to.
	excused progress = iota + 1
	// worked means that it has been ready, with every resource that it needs.
	worked
)

// observe takes in an event.
func (log progressLog) observe(s *state.State, e *history.Event) {
	switch {
	case e.Object != nil:
		log.noteIfWorking(s, s.Object(e.Object.Ref))
	case e.Resource != nil:
		for _, o := range s.Recorders(e.Resource.Kind, e.Resource.ID) {
			log.noteIfWorking(s, o)
		}
	case e.Phase == history.Teardown:
		for _, o := range s.Objects {
			if log[o] != worked && (o.Paused || o.NoCreate) && s.IsLeftAlone(o) {
				log[o] = excused
			}
		}
	}
}

func (log progressLog) noteIfWorking(s *state.State, o *state.Object) {
	if o.Ready && log[o] != worked && hasAllParts(s, o) {
		log[o] = worked
	}
}

// countKinds adds up the objects of each kind, in the order of the kinds' names.
func (log progressLog) countKinds(s *state.State) []result.KindCount {
	var counts []result.KindCount
	for _, o := range s.Objects {
		if o.Supporting {
			continue
		}
		count := result.KindCount{Kind: o.Ref.Kind, Objects: 1, Creates: len(o.Made)}
		switch log[o] {
		case worked:
			count.Ready = 1
		case excused:
			count.Excused = 1
		}
		counts = verdict.AddKinds(counts, count)
	}
	return counts
}
