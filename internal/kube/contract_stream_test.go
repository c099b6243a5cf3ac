package kube_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// A stream is the same watch on both servers.
type stream [2]*json.Decoder

type watchEvent struct {
	Type   string
	Object map[string]any
}

func (e watchEvent) text(path string) string { return reply{Object: e.Object}.text(path) }

func (c *contract) openStream(s *side, url string) *json.Decoder {
	GinkgoHelper()
	resp := c.open(s, "GET", url, "", nil) //nolint:bodyclose // The case's context ends it.
	Expect(resp.StatusCode).To(Equal(200), url)
	return json.NewDecoder(resp.Body)
}

func nextEvent(d *json.Decoder) watchEvent {
	GinkgoHelper()
	var e watchEvent
	Expect(d.Decode(&e)).To(Succeed())
	return e
}

func (c *contract) watch(in collection, query string) stream {
	GinkgoHelper()
	url := in.at("?watch=true&" + query)
	return stream{c.openStream(c.sides[0], url), c.openStream(c.sides[1], url)}
}

// expectEvents asserts the next events on both servers, each given as "TYPE name", and returns
// the last.
func (c *contract) expectEvents(w stream, want ...string) reply {
	GinkgoHelper()
	var events [2]watchEvent
	for _, summary := range want {
		for i, s := range c.sides {
			events[i] = nextEvent(w[i])
			if events[i].Type == "BOOKMARK" {
				mask(events[i].Object["metadata"].(map[string]any), "resourceVersion")
			}
			c.normalise(s, events[i].Object)
		}
		Expect(cmp.Diff(events[0], events[1])).To(BeEmpty(), "-real +model")
		Expect(strings.TrimSuffix(events[0].Type+" "+events[0].text("metadata.name"), " <nil>")).To(Equal(summary))
	}
	return reply{Object: events[0].Object}
}

// An audit watches a collection, in every namespace, from before a case first writes to it.
type audit struct {
	collection
	stream
}

func (c *contract) audit(in collection) {
	GinkgoHelper()
	if slices.ContainsFunc(c.audits, func(a audit) bool { return a.collection == in }) {
		return
	}
	a := audit{collection: in}
	url := strings.Replace(in.url, "/namespaces/NS", "", 1)
	for i, s := range c.sides {
		var list reply
		_, body := c.fetch(s, "GET", url+"?limit=1", "", nil)
		Expect(json.Unmarshal(body, &list.Object)).To(Succeed())
		a.stream[i] = c.openStream(s, url+"?watch=true&resourceVersion="+list.version())
	}
	c.audits = append(c.audits, a)
}

// closeAudits checks that both servers sent the same events for each audited collection. It
// writes a marker object to each, and reads the stream up to that marker.
func (c *contract) closeAudits() {
	GinkgoHelper()
	for n, a := range c.audits {
		marker := fmt.Sprintf("marker-%s-%d", c.namespace, n)
		c.send(201, "POST", strings.Replace(a.url, "NS", "default", 1), asJSON, a.document("metadata: {name: "+marker+", labels: {is: marker}}, "+a.minimal))
		var seen [2][]watchEvent
		for i, s := range c.sides {
			for e := nextEvent(a.stream[i]); e.text("metadata.name") != marker; e = nextEvent(a.stream[i]) {
				// The real server keeps Leases and ConfigMaps of its own elsewhere.
				if ns := e.text("metadata.namespace"); ns == c.namespace || ns == "<nil>" {
					c.normalise(s, e.Object)
					seen[i] = append(seen[i], e)
				}
			}
		}
		if diff := cmp.Diff(seen[0], seen[1]); diff != "" {
			Fail(fmt.Sprintf("watches of %s differ (-real +model):\n%s\n%s", a.url, diff, strings.Join(c.steps, "\n")))
		}
	}
}

// contractCase declares a test whose requests go to both the real server and the model.
func contractCase(name string, script func(*contract)) {
	It(name, Offset(1), Label("contract"), func() { runOnBothServers(script) })
}
