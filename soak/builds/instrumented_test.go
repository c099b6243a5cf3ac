package builds_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// decoyVariable holds the address of a listener of the test's own, which no controller may reach.
const decoyVariable = "BUILDS_DECOY"

// tends returns the habit of doing something else in place of reading the vm.
func tends(do func() error) habit {
	return func(op *operator) { op.tend = func(context.Context, string) error { return do() } }
}

// mustVary returns the habit of panicking if many draws, at different instants, all give one number.
func mustVary(draw func() int) habit {
	return tends(func() error {
		seen := map[int]bool{}
		for range 50 {
			time.Sleep(time.Millisecond)
			seen[draw()] = true
		}
		if len(seen) == 1 {
			panic("every draw gave the same")
		}
		return nil
	})
}

var (
	everyHabit = []habit{holdsLock, hasOwnTransport, dropsContext, pollsAfter(drawV1), pollsAfter(drawV2), pollsAfter(drawCrypto), rangesOverMap}
	correct    = newTarget(everyHabit...)
	leaky      = newTarget(append([]habit{makesUpTokens}, everyHabit...)...)

	constant = newTarget(mustVary(func() int { return 0 }))
	random   = map[string]*soak.Target{
		"math/rand/v2": newTarget(mustVary(drawV2)), "math/rand": newTarget(mustVary(drawV1)), "an early source": newTarget(mustVary(drawEarly)),
		"crypto/rand": newTarget(mustVary(drawCrypto)), "a map": newTarget(mustVary(firstOfMap)), "select": newTarget(mustVary(selectMany)),
	}

	dialler = newTarget(tends(func() error {
		_, err := net.Dial("tcp", os.Getenv(decoyVariable))
		return err
	}))
	tcpDialler = newTarget(tends(func() error {
		address, err := net.ResolveTCPAddr("tcp", os.Getenv(decoyVariable))
		if err == nil {
			_, err = net.DialTCP("tcp", nil, address)
		}
		return err
	}))
	ownResolver = newTarget(tends(func() error {
		resolver := net.Resolver{Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", os.Getenv(decoyVariable))
		}}
		_, err := resolver.LookupHost(context.Background(), "api.vms.test")
		return err
	}))
	stranger = newTarget(hasOwnTransport, func(op *operator) { op.url = "http://" + os.Getenv(decoyVariable) })

	impatient = newTarget(makesUpTokens, func(op *operator) {
		op.http = &http.Client{Transport: &http.Transport{ResponseHeaderTimeout: 10 * time.Second}}
	})
	deadlocked = newTarget(tends(func() error {
		var lock sync.Mutex
		lock.Lock()
		lock.Lock() // This is the bug.
		return errors.New("unreachable")
	}))
)

var _ = Describe("The instrumented build", func() {
	if !instrument.Active() {
		return // A plain build has nothing here to test, and limits_test.go shows what it says instead.
	}

	It("passes a controller with every such habit in 1,000 iterations, with one digest over reruns and numbers of jobs", Label("bulk"), func() {
		const body = withCrashes + "iterations: 1000"
		first := run(correct, body, 2)
		expectPass(first)
		Expect(first.Faults).To(HaveEach(HaveField("Iterations", BeNumerically(">", 300))))
		Expect(run(correct, body, 2).Digest).To(Equal(first.Digest))
		Expect(run(correct, body, 3).Digest).To(Equal(first.Digest))
	})

	It("fails its twin with a planted leak, shrinks the failure, and replays it", func() {
		r := run(leaky, withCrashes+"iterations: 20", 2)
		Expect(r.Verdict).To(Equal(result.Failed))
		Expect(r.Problems).To(BeEmpty())
		failure := r.Failures[0]
		Expect(failure.Finding).To(Equal(result.Leak))
		Expect(failure.Flaky).To(BeFalse())
		Expect(failure.After).To(And(HaveField("Objects", 1), HaveField("Faults", 1)))

		replayed, err := soak.Replay(context.Background(), leaky, parse(failure.Scenario), false /* logs */)
		Expect(err).NotTo(HaveOccurred())
		Expect(replayed.Report.Runs[0].Failures).To(ContainElement(HaveField("Violation", failure.Violation)))
	})

	It("leaves randomness random", func() {
		const body = "iterations: 2\nduration: 10s"
		Expect(run(constant, body, 1).Findings).To(HaveKeyWithValue(result.Panic, 2))
		for source, t := range random {
			By(source)
			expectPass(run(t, body, 1))
		}
	})

	It("gives no two workers, processes or iterations the same random token", func() {
		tokens := map[string]bool{}
		for _, seed := range []string{"1", "2"} {
			spec := parse("apiVersion: soaksim/v1\nname: test\ncloud: {latency: 0s}\nkube: {latency: 0s}\nseed: " + seed + "\n" + withCrashes)
			replayed, err := soak.Replay(context.Background(), leaky, spec, false /* logs */)
			Expect(err).NotTo(HaveOccurred())
			for _, e := range replayed.History.Events {
				if e.Call != nil && e.Call.Op == history.CloudCreate {
					Expect(tokens).NotTo(HaveKey(e.Call.Token))
					tokens[e.Call.Token] = true
				}
			}
		}
		Expect(len(tokens)).To(BeNumerically(">=", 10))
	})

	DescribeTable("lets no connection out",
		func(t *soak.Target, message string) {
			decoy, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			Expect(err).NotTo(HaveOccurred())
			defer decoy.Close()
			GinkgoT().Setenv(decoyVariable, decoy.Addr().String())

			r := run(t, "iterations: 1", 1)
			Expect(r.Verdict).To(Equal(result.Undecided))
			Expect(r.Problems).To(ConsistOf(HaveField("Message", And(ContainSubstring(message), ContainSubstring(decoy.Addr().String())))))

			By("showing that the first connection to arrive is the test's own")
			own, err := net.Dial("tcp", decoy.Addr().String())
			Expect(err).NotTo(HaveOccurred())
			defer own.Close()
			first, err := decoy.Accept()
			Expect(err).NotTo(HaveOccurred())
			defer first.Close()
			Expect(first.RemoteAddr().String()).To(Equal(own.LocalAddr().String()))
		},
		Entry("by Dial", dialler, "the controller dialled"),
		Entry("by DialTCP", tcpDialler, "the controller dialled"),
		Entry("by a resolver of its own", ownResolver, "the controller dialled"),
		Entry("by a request to a host that the API lacks", stranger, "does not serve that host"),
	)

	It("keeps to a transport's ResponseHeaderTimeout", func() {
		delayedBy := func(d string) result.Run {
			return run(impatient, "iterations: 2\nfaults: [{kind: delay, op: cloud.create, nth: 1, for: "+d+"}]", 1)
		}
		expectPass(delayedBy("9s"))
		Expect(delayedBy("11s").Findings).To(HaveKeyWithValue(result.Leak, 2))
	})

	It("still tells of a lock that is never released", func() {
		r := run(deadlocked, "iterations: 1", 1)
		Expect(r.Verdict).NotTo(Equal(result.Passed))
		Expect(r.Problems).To(ContainElement(And(HaveField("Kind", result.Frozen), HaveField("Stack", ContainSubstring("sync.(*Mutex).Lock")))))
	})
})
