package timeline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/timeline"
	"github.com/soaksim/soaksim/result"
)

func draw(f result.Failure) []svg.Shape {
	picture, _ := timeline.Draw(f)
	return picture.Shapes
}

// positionOf returns the position of the first shape with this text, or with a tip that includes it.
func positionOf(shapes []svg.Shape, text string) (x, y float64) {
	GinkgoHelper()
	i := slices.IndexFunc(shapes, func(s svg.Shape) bool { return s.Text == text || strings.Contains(s.Tip, text) })
	Expect(i).NotTo(Equal(-1), "nothing shows %q", text)
	return startPoint(shapes[i])
}

// startPoint returns where a text or a path starts.
func startPoint(s svg.Shape) (x, y float64) {
	if s.Path == "" {
		return s.X, s.Y
	}
	Expect(fmt.Sscanf(s.Path, "M%f %f", &x, &y)).To(Equal(2))
	return x, y
}

var _ = Describe("a timeline", func() {
	DescribeTable("puts each thing in its lane",
		func(thing, lane, nextLane string) {
			shapes := draw(sample.LostReply())
			_, y := positionOf(shapes, thing)
			_, top := positionOf(shapes, lane)
			_, bottom := positionOf(shapes, nextLane)
			const titleOffset = 19 // A lane starts this far above its title.
			Expect(y).To(And(BeNumerically(">", top-titleOffset), BeNumerically("<", bottom-titleOffset)))
		},
		Entry(nil, "lose-reply: cloud.create", "Faults", "Process"),
		Entry(nil, "cloud.create -> vpc-77c2", "Process", "API server"),
		Entry(nil, "name + succeeded", "API server", "Cloud: truth"),
		Entry("grace, until 30s after the stamp's value", "grace period, 30s, from 00:01.94 to 00:31.70", "API server", "Cloud: truth"),
		Entry(nil, "vpc-0a1f: leaked, from 00:00.21 to the end", "Cloud: truth", "Cloud: visible"),
		Entry(nil, "unseen for 8s, from 00:01.93 to 00:09.93", "Cloud: visible", "Virtual time"),
		Entry(nil, "get: NotFound ×3", "Cloud: visible", "Virtual time"),
	)

	It("gives two busy seconds more room than half an idle hour, and says what it cut", func() {
		shapes := draw(sample.LostReply())
		x := func(thing string) float64 { x, _ := positionOf(shapes, thing); return x }
		busy := x("cloud.create -> vpc-77c2") - x("chaos, from")
		idle := x("teardown, from") - x("settle, from")
		Expect(idle).To(And(BeNumerically(">", 0), BeNumerically("<", busy)))
		Expect(shapes).To(ContainElements(HaveField("Text", "30m"), HaveField("Text", "00:00.21"), HaveField("Text", "40:00.00")))
	})

	It("ends a process at its crash, and starts the next on the same line", func() {
		f := sample.LostReply()
		f.History.Events = []history.Event{
			{By: "controller#1", Process: history.Started},
			{At: time.Second, By: "controller#1", Process: history.Crashed},
			{At: 5 * time.Second, By: "controller#2", Process: history.Started},
		}
		shapes := draw(f)
		_, first := positionOf(shapes, "controller#1, from 00:00.00 to 00:01.00")
		_, second := positionOf(shapes, "controller#2, from 00:05.00")
		Expect(second).To(Equal(first))
		Expect(shapes).To(ContainElement(HaveField("Text", "crash")))
	})

	DescribeTable("labels a call by the end of its route, and keeps the whole in its tooltip", func(action, label string) {
		f := sample.LostReply()
		f.History.Events = []history.Event{
			{By: "controller#1", Process: history.Started},
			{At: time.Second, By: "controller#1", Call: &history.Call{Op: history.CloudUpdate, Action: action, Outcome: history.OK}},
		}
		Expect(draw(f)).To(ContainElements(HaveField("Text", label), HaveField("Tip", ContainSubstring(action))))
	},
		Entry(nil, "POST /projects/{project}/access_tokens/{id}/rotate", "POST rotate"),
		Entry(nil, "PUT /projects/{project}/hooks/{id}", "PUT hooks/{id}"),
		Entry(nil, "PUT /projects/{id}", "PUT /projects/{id}"),
		Entry(nil, "CreateRoute", "CreateRoute"),
	)

	It("shows no grace window for a target that claims none", func() {
		f := sample.LostReply()
		f.GracePeriod = 0
		Expect(draw(f)).NotTo(ContainElement(HaveField("Class", ContainSubstring("grace"))))
	})

	It("stays on the canvas, whatever the order and the times of events", func() {
		random := rand.New(rand.NewPCG(1, 2))
		times := []time.Duration{math.MinInt64, -time.Second, 0, 1, time.Second, time.Hour, math.MaxInt64}
		randomTime := func() time.Duration { return times[random.IntN(len(times))] }
		for range 500 {
			f := sample.LostReply()
			pool := slices.Concat(sample.LostReply().History.Events, sample.WithUserText("n").Runs[0].Failures[0].History.Events)
			f.History.Events = nil
			f.Violation.At = randomTime()
			f.GracePeriod = randomTime()
			for range random.IntN(150) {
				e := pool[random.IntN(len(pool))]
				e.At = randomTime()
				f.History.Events = append(f.History.Events, e)
			}
			picture, _ := timeline.Draw(f)
			for _, s := range picture.Shapes {
				if x, _ := startPoint(s); !(x >= 0 && x <= picture.Width) {
					Fail(fmt.Sprintf("%+v is off the canvas", s))
				}
			}
		}
	})

	It("stays small for a long history, and still shows the leak", func() {
		picture, unmarked := timeline.Draw(sample.Churn(2000))
		Expect(picture.Height).To(BeNumerically("<", 700))
		Expect(len(picture.Shapes)).To(BeNumerically("<", 400))
		Expect(unmarked).To(BeNumerically(">", 7000))
		Expect(picture.Shapes).To(ContainElement(HaveField("Text", "vpc-0a1f: leaked")))
	})
})
