package kube_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"testing"
	"testing/synctest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/soaksim/soaksim/internal/kube"
)

// A watcher reads a watch in the background, inside a synctest bubble.
type watcher struct {
	*kube.Watch
	body   io.Closer
	cancel func()
	held   int
	events []string
	err    error
}

func startWatcher(m *model, query string) *watcher {
	ctx, cancel := context.WithCancel(context.Background())
	req := httpRequest("GET", widgets.at("?watch=true&"+query), "", nil).WithContext(ctx)
	resp := m.Do(testTypes().Parse(req))
	body := resp.HTTP(req).Body
	w := &watcher{Watch: resp.Watch, body: body, cancel: cancel}
	w.OnEvent(func() { w.held++ })
	go func() {
		for d := json.NewDecoder(body); w.err == nil; {
			var e watchEvent
			w.err = d.Decode(&e)
			if w.err == nil {
				w.events = append(w.events, e.Type+" "+e.text("metadata.name"))
			}
		}
	}()
	return w
}

func (w *watcher) seen() []string {
	synctest.Wait()
	return w.events
}

func TestWatchHoldsEventsUntilReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, m := NewWithT(t), newFrozenModel()
		m.add(widgets, "name: a")
		w := startWatcher(m, "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true")
		g.Expect(w.seen()).To(Equal([]string{"ADDED a", "BOOKMARK <nil>"}))

		for _, name := range []string{"b", "c", "d"} {
			m.add(widgets, "name: "+name)
			m.add(secrets, "name: "+name)
		}
		g.Expect(w.held).To(Equal(3))
		g.Expect(w.seen()).To(HaveLen(2))
		w.Release()
		g.Expect(w.seen()[2:]).To(Equal([]string{"ADDED b"}))

		w.Release()
		w.Break()
		w.Break()
		w.Release()
		g.Expect(w.seen()[2:]).To(Equal([]string{"ADDED b", "ADDED c"}))
		g.Expect(w.err).To(MatchError(io.EOF))
	})
}

func TestWatchEndsWithItsClient(t *testing.T) {
	for name, end := range map[string]func(*watcher){
		"closing the body":       func(w *watcher) { must(0, w.body.Close()) },
		"cancelling the request": func(w *watcher) { w.cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, m := NewWithT(t), newFrozenModel()
				w := startWatcher(m, "")
				synctest.Wait()
				g.Expect(w.Closed()).To(BeFalse())
				end(w)
				synctest.Wait()
				g.Expect(w.Closed()).To(BeTrue())
				g.Expect(w.err).To(HaveOccurred())
				m.add(widgets, "name: a")
				g.Expect(w.held).To(BeZero())
			})
		})
	}
}

var _ = Describe("the event log", func() {
	var m *model
	var first string
	resume := func(in collection, version string) *kube.Response {
		return m.Do(request("GET", in.at("?watch=true&resourceVersion="+version), "", ""))
	}
	BeforeEach(func() {
		m = newFrozenModel()
		first = m.add(widgets, "name: a").GetResourceVersion()
	})

	It("is forgotten by Compact", func() {
		last := m.add(widgets, "name: b").GetResourceVersion()
		open := resume(widgets, first).Watch
		m.Compact()
		Expect(open.Closed()).To(BeFalse())
		Expect(resume(widgets, last).Watch).NotTo(BeNil())
		Expect(resume(secrets, first).Code).To(Equal(410))
		Expect(m.Do(request("GET", widgets.at("?resourceVersionMatch=Exact&resourceVersion="+first), "", "")).Code).To(Equal(410))

		gone := resume(widgets, first)
		Expect(gone.Watch).To(BeNil())
		Expect(gone.Reason).To(Equal(metav1.StatusReasonExpired))
		Expect(gone.HTTP(nil)).To(And(HaveHTTPStatus(200), HaveHTTPBody(HavePrefix(`{"type":"ERROR"`))))
	})

	It("is bounded for each kind", func() {
		for i := range 300 {
			m.merge(widgets.at("a"), fmt.Sprintf("spec: {ratio: %d}", i))
		}
		Expect(resume(widgets, first).Code).To(Equal(410))
		Expect(resume(widgets, m.changes[200].New.GetResourceVersion()).Code).To(Equal(200))
		Expect(resume(secrets, first).Code).To(Equal(200))
	})

	It("does not reach into the future", func() {
		Expect(resume(widgets, "9999").Code).To(Equal(504))
	})
})
