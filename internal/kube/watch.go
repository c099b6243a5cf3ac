package kube

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// A Watch is an open stream of events. It holds each new event back until
// Release, so that the simulator can delay it. The events that bring a new
// watch up to date are readable at once.
type Watch struct {
	res      *resource
	format   format
	selector selector
	onEvent  func()

	// wake tells a blocked reader to look again. Waiting on a channel is what
	// synctest counts as durably blocked; mu is never held while waiting.
	wake     chan struct{}
	mu       sync.Mutex
	held     []event
	readable bytes.Buffer
	closed   bool
}

type event struct {
	kind   watch.EventType
	object []byte
}

func (e event) writeTo(b *bytes.Buffer) {
	b.WriteString(`{"type":"`)
	b.WriteString(string(e.kind))
	b.WriteString(`","object":`)
	b.Write(e.object)
	b.WriteString("}\n")
}

func (s *Server) watch(r *Request) (*Response, *apierrors.StatusError) {
	q, err := s.parseQuery(r)
	if err != nil {
		return nil, err
	}
	t := s.table(r.res)
	w := &Watch{res: r.res, format: r.format, selector: q.selector, wake: make(chan struct{}, 1)}
	switch {
	case isSet(q.SendInitialEvents) || q.SendInitialEvents == nil && q.revision == 0:
		for _, e := range t.at(s.revision, q.selector) {
			event{watch.Added, e.json(r.res, r.format)}.writeTo(&w.readable)
		}
		if isSet(q.SendInitialEvents) && q.AllowWatchBookmarks {
			w.endOfInitialEvents(s.revision).writeTo(&w.readable)
		}
	case q.revision == 0:
	case q.revision < t.forgotten:
		return failedStream(t.expired(q.revision)), nil
	default:
		for _, c := range t.since(q.revision) {
			if e, ok := w.eventFor(c); ok {
				e.writeTo(&w.readable)
			}
		}
	}
	t.watches = append(slices.DeleteFunc(t.watches, (*Watch).Closed), w)
	return &Response{Code: http.StatusOK, Watch: w}, nil
}

func failedStream(err *apierrors.StatusError) *Response {
	resp := Failure(err)
	var stream bytes.Buffer
	event{watch.Error, resp.body}.writeTo(&stream)
	resp.body, resp.inStream = stream.Bytes(), true
	return resp
}

func (w *Watch) endOfInitialEvents(revision uint64) event {
	o := w.res.rules.empty()
	o.SetAnnotations(map[string]string{metav1.InitialEventsAnnotationKey: "true"})
	return event{watch.Bookmark, newEntry(w.res, o, revision).json(w.res, w.format)}
}

// eventFor treats entering and leaving the selector as creation and deletion.
func (w *Watch) eventFor(c transition) (event, bool) {
	switch was, is := w.selector.matches(c.old), w.selector.matches(c.next); {
	case was && is:
		return event{watch.Modified, c.next.json(w.res, w.format)}, true
	case is:
		return event{watch.Added, c.next.json(w.res, w.format)}, true
	case was:
		last := newEntry(c.old.res, editable(c.old.object), c.revision)
		return event{watch.Deleted, last.json(w.res, w.format)}, true
	default:
		return event{}, false
	}
}

func (w *Watch) hold(c transition) {
	e, ok := w.eventFor(c)
	if !ok {
		return
	}
	w.mu.Lock()
	open := !w.closed
	if open {
		w.held = append(w.held, e)
	}
	w.mu.Unlock()
	if open && w.onEvent != nil {
		w.onEvent()
	}
}

// OnEvent has f called, inside the write that causes it, once for each event
// that is newly held back.
func (w *Watch) OnEvent(f func()) { w.onEvent = f }

// Release makes the oldest held event, if there is one, readable from the response body.
func (w *Watch) Release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.held) > 0 {
		w.held[0].writeTo(&w.readable)
		w.held = w.held[1:]
		w.signal()
	}
}

// Break drops the held events, and ends the stream after those already
// released. It is idempotent, and any goroutine may call it.
func (w *Watch) Break() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed, w.held = true, nil
	w.signal()
}

// Closed reports whether the watch was broken, or given up by its client.
func (w *Watch) Closed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closed
}

func (w *Watch) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

type watchBody struct {
	watch   *Watch
	request *http.Request
}

func (b *watchBody) Read(p []byte) (int, error) {
	w, ctx := b.watch, b.request.Context()
	for {
		if err := ctx.Err(); err != nil {
			w.Break()
			return 0, err
		}
		w.mu.Lock()
		n, _ := w.readable.Read(p)
		closed := w.closed
		w.mu.Unlock()
		switch {
		case n > 0 || len(p) == 0:
			return n, nil
		case closed:
			return 0, io.EOF
		}
		select {
		case <-w.wake:
		case <-ctx.Done():
		}
	}
}

func (b *watchBody) Close() error {
	b.watch.Break()
	return nil
}
