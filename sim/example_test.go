package sim_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/soaksim/soaksim/sim"
)

// A client must rent exactly one machine. It asks a server for one, and then records
// the ID on its disk. If it crashes between the call and the record, it rents another
// after the restart, and the first is leaked. The seed decides whether it does.
func Example() {
	for seed := range int64(3) {
		// An Example has no *testing.T to give. In a test, pass your own.
		synctest.Test(new(testing.T), func(*testing.T) {
			s := sim.New(sim.Config{Seed: seed})
			var rented []string // The state of the server.
			var recorded string // The client's disk, which outlives a crash.

			var startClient func()
			startClient = func() {
				client := s.StartProcess(fmt.Sprint("client started at ", s.Now()))
				crash := func() {
					client.Kill()
					s.After(10*time.Second, startClient)
				}
				go func() {
					var id string
					err := client.Call(client.Context(), sim.Call{
						Server:    "machines",
						Operation: "rent",
						Latency:   sim.Range{Min: 20 * time.Millisecond, Max: 200 * time.Millisecond},
						Arrive: func() sim.FaultEffect {
							if s.Chance("crash", "", 0.5) {
								return sim.FaultEffect{After: []func(){crash}}
							}
							return sim.FaultEffect{}
						},
						Serve: func() {
							id = fmt.Sprint("m", len(rented)+1)
							rented = append(rented, id)
						},
					})
					if err == nil {
						client.Do("record", func() { recorded = id })
					}
				}()
			}
			startClient()

			s.After(time.Hour, s.Stop) // The hour is virtual, and passes at once.
			if err := s.Run(); err != nil {
				fmt.Println(err)
			}
			fmt.Printf("seed %d: rented %v, recorded %s\n", seed, rented, recorded)
		})
	}
	// Output:
	// seed 0: rented [m1 m2 m3], recorded m3
	// seed 1: rented [m1], recorded m1
	// seed 2: rented [m1 m2 m3 m4], recorded m4
}
