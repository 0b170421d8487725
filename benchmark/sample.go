package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sap-mcp/internal/sim"
)

// sample is one piece of work, as the client and the simulator saw it.
type sample struct {
	sim.Stats
	took   time.Duration
	memory int
	// processor is the time that the program has computed, from its start to its end.
	processor time.Duration
}

func (s simulator) measure(work func() error) (sample, error) {
	s.ResetStats()
	began := time.Now()
	err := work()
	took := time.Since(began)
	return sample{Stats: s.Stats(), took: took}, err
}

// median returns the sample of the middle time, with the highest memory of all.
func median(runs int, take func() (sample, error)) (sample, error) {
	samples, memory := make([]sample, runs), 0
	for i := range samples {
		var err error
		if samples[i], err = take(); err != nil {
			return sample{}, err
		}
		memory = max(memory, samples[i].memory)
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.took, b.took) })
	samples[runs/2].memory = memory
	return samples[runs/2], nil
}

func (s sample) duration() string {
	if s.took < time.Second {
		return fmt.Sprintf("%.0f ms", s.took.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f s", s.took.Seconds())
}

func (s sample) megabytes() string {
	if s.memory == 0 {
		return "memory not measured"
	}
	return fmt.Sprintf("%.0f MB", float64(s.memory)/1e6)
}

func (s sample) inFlight() string { return fmt.Sprintf("%d, %d in flight", s.Requests, s.MaxInFlight) }

func (s sample) inSequence() string {
	return fmt.Sprintf("%d, %d one after another", s.Requests, s.RoundTrips)
}
