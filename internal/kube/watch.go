package kube

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strconv"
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
	format   responseFormat
	selector selector
	onEvent  func()

	// wake tells a blocked reader to look again. It is a channel because synctest advances
	// its clock past a goroutine that waits on a channel, but not on a mutex.
	wake chan struct{}
	// mu guards the fields below. It is never held while waiting.
	mu sync.Mutex
	// held are the events that wait for Release, oldest first.
	held []watchEvent
	// readable holds the released events that the client has not read yet.
	readable bytes.Buffer
	closed   bool
}

// A watchEvent is one event of a watch, with its object already encoded as JSON.
type watchEvent struct {
	kind   watch.EventType
	object []byte
}

// writeTo appends the event to b as one line of a watch's response.
func (e watchEvent) writeTo(b *bytes.Buffer) {
	b.WriteString(`{"type":"`)
	b.WriteString(string(e.kind))
	b.WriteString(`","object":`)
	b.Write(e.object)
	b.WriteString("}\n")
}

// serveWatch opens a watch. Depending on the request, it begins with an event for each
// existing object, with the changes since a resourceVersion, or with nothing.
func (s *Server) serveWatch(r *Request) (*Response, *apierrors.StatusError) {
	q, err := s.parseListQuery(r)
	if err != nil {
		return nil, err
	}
	t := s.table(r.res)
	w := &Watch{res: r.res, format: r.format, selector: q.selector, wake: make(chan struct{}, 1)}
	initialEventsByDefault := q.SendInitialEvents == nil && q.revision == 0
	switch {
	case isTrue(q.SendInitialEvents) || initialEventsByDefault:
		existing := t.listAt(s.revision, q.selector)
		if err := r.res.checkVersion(existing...); err != nil {
			return nil, err
		}
		for _, e := range existing {
			watchEvent{kind: watch.Added, object: e.json(r.res, r.format)}.writeTo(&w.readable)
		}
		if isTrue(q.SendInitialEvents) && q.AllowWatchBookmarks {
			w.endOfInitialEvents(s.revision).writeTo(&w.readable)
		}
	case q.revision == 0:
		// The client wants only the changes from now on.
	case q.revision < t.compactedRevision:
		return failedWatch(t.expiredError(q.revision)), nil
	default:
		for _, c := range t.changesSince(q.revision) {
			if err := w.checkVersion(c); err != nil {
				return nil, err
			}
			if e, ok := w.eventFor(c); ok {
				e.writeTo(&w.readable)
			}
		}
	}
	t.watches = append(slices.DeleteFunc(t.watches, (*Watch).Closed), w)
	return &Response{Code: http.StatusOK, Watch: w}, nil
}

// failedWatch returns the response to a watch that fails at once: a stream whose only event is
// the error.
func failedWatch(err *apierrors.StatusError) *Response {
	resp := Failure(err)
	var stream bytes.Buffer
	watchEvent{kind: watch.Error, object: resp.body}.writeTo(&stream)
	resp.body = stream.Bytes()
	resp.inStream = true
	return resp
}

// refuseWatch ends an open watch that has come to an event which is not modelled.
func (s *Server) refuseWatch(w *Watch, err *apierrors.StatusError) {
	w.Break()
	if s.config.OnUnsupported != nil {
		s.config.OnUnsupported("a watch: " + unsupportedIn(err))
	}
}

// endOfInitialEvents returns the bookmark which tells the client that it has had every
// existing object.
func (w *Watch) endOfInitialEvents(revision uint64) watchEvent {
	o := w.res.rules.empty()
	dropNullCreationTimes(o.Object)
	o.SetAnnotations(map[string]string{metav1.InitialEventsAnnotationKey: "true"})
	o.SetResourceVersion(strconv.FormatUint(revision, 10))
	// It is in the watch's own version, so that no schema is needed to convert it.
	bookmark := &entry{objectID: objectID{res: w.res}, object: o}
	return watchEvent{kind: watch.Bookmark, object: bookmark.json(w.res, w.format)}
}

// eventFor returns the event that this watch gets for a change, and false if it gets none. An
// object that starts or stops matching the selector counts as added or deleted.
func (w *Watch) eventFor(change transition) (watchEvent, bool) {
	matchedBefore := w.selector.matches(change.old)
	matchesNow := w.selector.matches(change.next)
	switch {
	case matchedBefore && matchesNow:
		return watchEvent{kind: watch.Modified, object: change.next.json(w.res, w.format)}, true
	case matchesNow:
		return watchEvent{kind: watch.Added, object: change.next.json(w.res, w.format)}, true
	case matchedBefore:
		last := newEntry(change.old.res, shallowCopy(change.old.object), change.revision)
		return watchEvent{kind: watch.Deleted, object: last.json(w.res, w.format)}, true
	default:
		return watchEvent{}, false
	}
}

// hold queues the event for a change until Release, and calls the OnEvent function.
func (w *Watch) hold(change transition) {
	e, ok := w.eventFor(change)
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
		w.wakeReader()
	}
}

// Break drops the held events, and ends the stream after those already
// released. It is idempotent, and any goroutine may call it.
func (w *Watch) Break() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.held = nil
	w.wakeReader()
}

// Closed reports whether the watch was broken, or given up by its client.
func (w *Watch) Closed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closed
}

// wakeReader wakes a blocked reader, if there is one. It never blocks.
func (w *Watch) wakeReader() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// A watchBody is the body of a watch's HTTP response.
type watchBody struct {
	watch   *Watch
	request *http.Request
}

// Read blocks until an event is released, the watch is broken or the request's context ends.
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
