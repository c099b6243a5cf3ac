package sim

import (
	"math/bits"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

// A Source makes and records every random choice of an iteration. A choice
// depends only on the seed, on what it decides and for whom, and on how often
// that was decided before. So taking one fault or object away leaves the other
// choices as they were, which is what lets a failure be shrunk.
type Source struct {
	seed    uint64
	uses    map[uint64]uint64
	choices []history.Choice
}

// NewSource returns the Source for a seed.
func NewSource(seed int64) *Source {
	return &Source{seed: mix(uint64(seed)), uses: map[uint64]uint64{}}
}

// IterationSeed returns the seed of a run's iteration. Iteration 0 has the run's
// own seed, so any iteration can be run again as a scenario of its own. Seeds
// stay below 2^53 to survive JSON.
func IterationSeed(runSeed int64, iteration int) int64 {
	const stride = 0x13c6ef372fe94f // 2^53 over the golden ratio, odd
	return int64((uint64(runSeed) + uint64(iteration)*stride) & (1<<53 - 1))
}

// Bits returns 64 random bits.
func (s *Source) Bits(what, whom string) uint64 {
	v := s.next(what, whom)
	s.record(what, whom, int64(v))
	return v
}

// Pick returns a number from 0 to n-1.
func (s *Source) Pick(what, whom string, n int) int {
	v, _ := bits.Mul64(s.next(what, whom), uint64(n))
	s.record(what, whom, int64(v))
	return int(v)
}

// Chance returns true with probability p.
func (s *Source) Chance(what, whom string, p float64) bool {
	if p <= 0 || p >= 1 {
		return p >= 1
	}
	if float64(s.next(what, whom)>>11)/(1<<53) < p {
		s.record(what, whom, 1)
		return true
	}
	s.record(what, whom, 0)
	return false
}

// Draw returns a duration from r. It uses integers only, so that every
// architecture draws the same.
func (s *Source) Draw(what, whom string, r scenarios.Range) time.Duration {
	if r.Min == r.Max {
		return r.Min
	}
	u := s.next(what, whom)
	if r.Tail {
		square, _ := bits.Mul64(u, u)
		cube, _ := bits.Mul64(square, u)
		u, _ = bits.Mul64(cube, cube)
	}
	offset, _ := bits.Mul64(u, uint64(r.Max-r.Min)+1)
	d := r.Min + time.Duration(offset)
	s.record(what, whom, int64(d))
	return d
}

func (s *Source) record(what, whom string, value int64) {
	s.choices = append(s.choices, history.Choice{What: what, Whom: whom, Value: value})
}

func (s *Source) next(what, whom string) uint64 {
	key := hash(hash(s.seed, what), whom)
	s.uses[key]++
	return mix(key + mix(s.uses[key]))
}

// hash is FNV-1a, written out because hash/fnv would allocate for each choice.
func hash(h uint64, text string) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return mix(h)
}

// mix is the SplitMix64 step.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
