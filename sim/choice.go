package sim

import (
	"math/bits"
	"time"
)

// A Range is a span of durations, both ends included, from which Draw picks one.
type Range struct {
	Min, Max time.Duration
	// Tail makes the draw long-tailed instead of uniform: Min + (Max-Min)·u⁶ for a uniform u.
	Tail bool
}

// Bits returns 64 random bits.
//
// Like every random choice, it takes what is being decided, such as "latency", and
// the subject that it is decided for, which may be empty. The result depends only on
// the seed, on those two, and on how often they have been asked for before. So taking
// one fault or one subject out of a run leaves all other choices as they were, which
// is what lets a failure be shrunk.
func (s *Sim) Bits(what, subject string) uint64 {
	value := s.nextRandom(what, subject)
	s.reportChoice(what, subject, int64(value))
	return value
}

// Pick returns a random number from 0 to n-1. [Sim.Bits] explains what and subject.
func (s *Sim) Pick(what, subject string, n int) int {
	value := scale(s.nextRandom(what, subject), uint64(n))
	s.reportChoice(what, subject, int64(value))
	return int(value)
}

// Chance returns true with the given probability. [Sim.Bits] explains what and subject.
func (s *Sim) Chance(what, subject string, probability float64) bool {
	if probability <= 0 || probability >= 1 {
		return probability >= 1
	}
	// The top 53 bits are as many as a float64 holds exactly.
	uniform := float64(s.nextRandom(what, subject)>>11) / (1 << 53)
	if uniform < probability {
		s.reportChoice(what, subject, 1)
		return true
	}
	s.reportChoice(what, subject, 0)
	return false
}

// Draw returns a random duration from r. It computes with integers only, so that
// every architecture draws the same. [Sim.Bits] explains what and subject.
func (s *Sim) Draw(what, subject string, r Range) time.Duration {
	if r.Min == r.Max {
		return r.Min
	}
	fraction := s.nextRandom(what, subject)
	if r.Tail {
		cube := scale(scale(fraction, fraction), fraction)
		fraction = scale(cube, cube)
	}
	drawn := r.Min + time.Duration(scale(fraction, uint64(r.Max-r.Min)+1))
	s.reportChoice(what, subject, int64(drawn))
	return drawn
}

func (s *Sim) reportChoice(what, subject string, value int64) {
	if s.config.OnChoice != nil {
		s.config.OnChoice(what, subject, value)
	}
}

// nextRandom returns the next number of the random stream that belongs to what and subject.
func (s *Sim) nextRandom(what, subject string) uint64 {
	stream := hash(hash(mix(uint64(s.config.Seed)), what), subject)
	s.timesChosen[stream]++
	return mix(stream + mix(s.timesChosen[stream]))
}

// scale multiplies n by a fraction that is given in units of 2⁻⁶⁴, and rounds down.
func scale(fraction, n uint64) uint64 {
	product, _ := bits.Mul64(fraction, n)
	return product
}

// hash adds text to the hash h. It is FNV-1a, written out because hash/fnv would allocate for each choice.
func hash(h uint64, text string) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return mix(h)
}

// mix scrambles the bits of x, so that similar inputs give unrelated results. It is one step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
