package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/result"
)

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func failure(finding result.Finding, events ...history.Event) result.Failure {
	return result.Failure{
		Finding: finding, History: history.History{Events: events},
		Violation: result.Violation{Finding: finding, At: events[len(events)-1].At, Object: sample.Main, Message: "it went wrong"},
	}
}

var _ = Describe("Story", func() {
	It("tells what matters of one object, and leaves out the routine", func() {
		Expect(explain.Story(sample.LostReply(), false)).To(Equal(`LEAK  vpc-0a1f, made for Network/main; no object records it
  00:00.00                -- chaos --
  00:00.00  controller#1  started
  00:00.01  user          Network/main appears
  00:00.21  controller#1  cloud.create -> vpc-0a1f  took effect  <- fault: lose-reply
  00:00.22  controller#1  kube.update Network/main  sets external-create-failed
  00:01.93  controller#1  cloud.create -> vpc-77c2; gets see it at 00:09.93
  00:01.94  controller#1  kube.update Network/main  sets external-name, external-create-succeeded
  00:01.94  controller#1  Network/main records vpc-77c2
  00:03.00  controller#1  cloud.get vpc-77c2  NotFound  x3, until 00:09.00
  00:17.00  controller#1  cloud.get vpc-77c2
  00:17.01  controller#1  Network/main is ready
  10:00.00                -- settle --
  40:00.00                => leak
  40:00.00                -- teardown --
1 of 7 faults and 1 of 10 objects are enough.
`))
	})

	It("tells of the teardown when the violation comes after it", func() {
		f := sample.LostReply()
		f.Violation.At = 41 * time.Minute
		Expect(explain.Story(f, false)).To(MatchRegexp(`teardown --\n.*-- end --\n.*=> leak\n`))
	})

	It("tells of every object when the violation names none", func() {
		f := sample.LostReply()
		f.Violation.Object = history.Ref{}
		Expect(explain.Story(f, false)).To(ContainSubstring("cloud.create -> vpc-beef"))
	})

	It("tells of a resource that was there before only if the object records it", func() {
		existing := func(id string) history.Event {
			return history.Event{By: history.Cloud, Resource: &history.Resource{ID: id, Change: history.Created}}
		}
		imported := history.Event{By: history.User, Object: &history.Object{Ref: sample.Main, IDs: []string{"vpc-mine"}}}
		Expect(explain.Story(failure(result.Stuck, existing("vpc-mine"), existing("vpc-theirs"), imported), false)).
			To(And(ContainSubstring("vpc-mine created"), Not(ContainSubstring("vpc-theirs"))))
	})

	It("tells every event on request, and owns up to those it lacks", func() {
		f := sample.Churn(100)
		f.EventsOmitted = 12
		told := explain.Story(f, true)
		Expect(lines(told)).To(HaveLen(len(f.History.Events) + 4))
		Expect(told).To(ContainSubstring("Left out of this history: 12 events."))
	})

	It("shows a crash that struck another object's call", func() {
		struck := sample.Call(5, history.CloudCreate, "vpc-2", history.OK)
		struck.Call.For.Name, struck.Call.Struck = "other", []string{"crash after"}
		Expect(explain.Story(failure(result.Stuck, struck, history.Event{At: time.Second, Phase: history.End}), false)).To(ContainSubstring("<- fault: crash after"))
	})

	It("shows clients only where they are the point", func() {
		opened := history.Event{Handle: &history.Handle{ID: 2, Change: history.Opened}}
		Expect(explain.Story(failure(result.HandleLeak, opened), false)).To(ContainSubstring("client 2 opened"))
		Expect(explain.Story(failure(result.Stuck, opened), false)).NotTo(ContainSubstring("client"))
	})

	It("folds a retry loop of several steps", func() {
		var events []history.Event
		for i := range 7 {
			events = append(events,
				sample.Call(1000*i, history.KubeUpdate, "main", history.OK, history.CreatePending),
				sample.Call(1000*i+100, history.CloudCreate, "", "Throttled"))
		}
		Expect(lines(explain.Story(failure(result.Stuck, events...), false))).To(HaveExactElements(
			HavePrefix("STUCK"), HaveSuffix("create-pending"), HaveSuffix("Throttled"),
			HaveSuffix("(these 2 steps x7, until 00:06.10)"), HaveSuffix("=> stuck")))
	})

	It("bounds a long story, keeping the cause and the moment of the violation", func() {
		told := lines(explain.Story(sample.Churn(2000), false))
		Expect(len(told)).To(BeNumerically("~", 40, 2))
		Expect(told).To(ContainElements(ContainSubstring("-> vpc-0a1f"), HaveSuffix("=> leak"), MatchRegexp(`\([\d,]+ more steps\)`)))
	})

	It("interleaves logs by time", func() {
		f := sample.LostReply()
		f.History.Logs = []history.Log{{At: 215 * time.Millisecond, By: "controller#1", Text: "cannot create"}}
		Expect(explain.Story(f, false)).To(MatchRegexp(`lose-reply\n.*controller#1  log: cannot create\n.*create-failed\n`))
	})

	It("shows the stack of a panic", func() {
		f := failure(result.Panic, history.Event{Panic: &history.Panic{Value: "nil map", Stack: "main.observe()\n\tmain.go:12\n"}})
		Expect(explain.Story(f, false)).To(HaveSuffix("    main.observe()\n        main.go:12\n"))
	})

	DescribeTable("ends with what shrinking found",
		func(before, after result.Size, flaky bool, want string) {
			f := result.Failure{Finding: result.Leak, Before: before, After: after, Flaky: flaky}
			Expect(explain.Story(f, false)).To(Equal("LEAK\n" + want))
		},
		Entry(nil, result.Size{Objects: 1, Faults: 7}, result.Size{Objects: 1, Faults: 1}, false, "1 of 7 faults is enough.\n"),
		Entry(nil, result.Size{Objects: 1, Faults: 7}, result.Size{Objects: 1, Faults: 2}, false, "2 of 7 faults are enough.\n"),
		Entry(nil, result.Size{Objects: 3, Faults: 7}, result.Size{Objects: 1}, false, "It takes no fault. 1 of 3 objects is enough.\n"),
		Entry(nil, result.Size{Objects: 1, Faults: 1}, result.Size{Objects: 1, Faults: 1}, false, ""),
		Entry(nil, result.Size{}, result.Size{}, true, "Flaky: the same iteration did not show this again, so a replay may pass.\n"),
	)
})

var _ = Describe("Trim", func() {
	It("leaves a short history alone", func() { Expect(explain.Trim(sample.LostReply(), 100)).To(Equal(sample.LostReply())) })

	It("drops routine events first, which leaves the story as it was", func() {
		f := sample.LostReply()
		trimmed := explain.Trim(f, 20)
		Expect(len(trimmed.History.Events) + trimmed.EventsOmitted).To(Equal(len(f.History.Events)))
		Expect(trimmed.EventsOmitted).To(BeNumerically(">", 0))
		Expect(explain.Story(trimmed, false)).To(Equal(explain.Story(f, false)))
	})

	DescribeTable("makes no other resource look leaked",
		func(limit int) {
			events := explain.Trim(sample.Churn(2000), limit).History.Events
			Expect(len(events)).To(BeNumerically("~", limit-1, 1))
			var alive []string
			for _, e := range events {
				if r := e.Resource; r != nil && r.Change == history.Created {
					alive = append(alive, r.ID)
				} else if r != nil {
					alive = slices.DeleteFunc(alive, func(id string) bool { return id == r.ID })
				}
			}
			Expect(alive).To(ConsistOf("vpc-0a1f"))
		},
		Entry(nil, 50), Entry(nil, 51), Entry(nil, 52), Entry(nil, 53),
	)
})

var _ = DescribeTable("FormatTime",
	func(at time.Duration, want string) { Expect(explain.FormatTime(at)).To(Equal(want)) },
	Entry(nil, 214*time.Millisecond, "00:00.21"),
	Entry(nil, 59999*time.Millisecond, "01:00.00"),
	Entry(nil, 12*time.Hour+time.Second, "12:00:01.00"),
)

var _ = It("keeps the miss that was acted on, however far it is from the violation", func() {
	at := func(i int) time.Duration { return time.Duration(i) * time.Second }
	var events []history.Event
	for i := range 300 {
		call := history.Call{Op: history.CloudUpdate, For: sample.Main, Name: fmt.Sprint("vpc-", i), Outcome: history.OK, Struck: []string{"delay after"}}
		switch i {
		case 100:
			call = history.Call{Op: history.CloudGet, For: sample.Main, Name: "vpc-old", Outcome: "NotFound", Missed: []string{"vpc-old"}}
		case 101:
			call = history.Call{Op: history.CloudCreate, For: sample.Main, Name: "vpc-new", Outcome: history.OK}
		}
		events = append(events, history.Event{At: at(i), By: "controller#1", Call: &call})
	}
	Expect(explain.Story(failure(result.Duplicate, events...), false)).To(MatchRegexp(`vpc-old  NotFound, though it exists\n.*cloud.create -> vpc-new`))
})
