package rest_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/scenarios"
)

const polledDisks = diskFile + "  envelope: disk\n  stateField: state\n  polled: [create, update, delete]\n"

// A style knows how to read the operations of one style.
type style struct {
	name string
	// url finds the operation in the reply to a write.
	url func(reply) string
	// outcome says "running", "done" or "failed" of the reply to a poll.
	outcome func(reply) string
}

func (s style) file(more string) string {
	return polledDisks + more + "operations: {style: " + s.name + ", get: 'GET /operations/{id}'}"
}

var styles = []style{
	{"azure", func(r reply) string { return r.Header.Get("Azure-AsyncOperation") }, func(r reply) string {
		return map[string]string{"InProgress": "running", "Succeeded": "done", "Failed": "failed"}[r.text("status")]
	}},
	{"google", func(r reply) string { return "/" + r.text("name") }, func(r reply) string {
		return map[[3]bool]string{{false, false, false}: "running", {true, true, false}: "done", {true, false, true}: "failed"}[[3]bool{
			r.at("done") == "true", r.value("response") != nil, r.value("error") != nil,
		}]
	}},
	{"action", func(r reply) string { return "/operations/" + r.text("action.id") }, func(r reply) string {
		return map[string]string{"running": "running", "success": "done", "error": "failed"}[r.text("action.status")]
	}},
}

// inEachStyle runs a test on a cloud whose writes take a minute. more is added to the description of its disks.
func inEachStyle(t *testing.T, more string, change func(*scenarios.Cloud), test func(client, style)) {
	t.Helper()
	for _, s := range styles {
		t.Run(s.name, func(t *testing.T) {
			inVirtualTime(t, s.file(more), func(c *scenarios.Cloud) {
				c.CreateTime, c.UpdateTime, c.DeleteTime = scenarios.Fixed(time.Minute), scenarios.Fixed(time.Minute), scenarios.Fixed(time.Minute)
				change(c)
			}, func(c client) { test(c, s) })
		})
	}
}

// outcomeOf makes a write, sees that its operation runs for a minute, and returns how that ends.
func (s style) outcomeOf(c client, format string, args ...any) string {
	url := s.url(c.ok(format, args...))
	time.Sleep(59 * time.Second)
	c.ExpectWithOffset(1, s.outcome(c.ok("GET %s", url))).To(Equal("running"))
	time.Sleep(2 * time.Second)
	return s.outcome(c.ok("GET %s", url))
}

func TestOperationsEndWithTheirWrites(t *testing.T) {
	inEachStyle(t, "", func(*scenarios.Cloud) {}, func(c client, s style) {
		c.Expect(s.outcomeOf(c, `POST /disks {"size":1}`)).To(Equal("done"))
		id := c.Resources()[0].ID
		c.Expect(s.outcomeOf(c, `PATCH /disks/%s {"size":2}`, id)).To(Equal("done"))
		c.Expect(c.ok("GET /disks/%s", id).at("disk.size")).To(Equal("2"))
		c.Expect(s.outcomeOf(c, "DELETE /disks/%s", id)).To(Equal("done"))
		c.Expect(c.Resources()).To(BeEmpty())
		c.Expect(c.send("GET /operations/other")).To(notBeFound())
	})
}

func TestFailedUpdatesAndDeletesChangeNothing(t *testing.T) {
	inEachStyle(t, "", func(c *scenarios.Cloud) { c.UpdateFailure, c.DeleteFailure = 1, 1 }, func(c client, s style) {
		c.Expect(s.outcomeOf(c, `POST /disks {"size":1}`)).To(Equal("done"))
		before := c.Resources()
		c.Expect(s.outcomeOf(c, `PATCH /disks/%s {"size":2}`, before[0].ID)).To(Equal("failed"))
		c.Expect(s.outcomeOf(c, "DELETE /disks/%s", before[0].ID)).To(Equal("failed"))
		c.Expect(c.Resources()).To(Equal(before))
	})
}

func TestFailedCreatesLeaveNothingOrABrokenResource(t *testing.T) {
	failing := func(c *scenarios.Cloud) { c.CreateFailure = 1 }
	inEachStyle(t, "", failing, func(c client, s style) {
		c.Expect(s.outcomeOf(c, "POST /disks")).To(Equal("failed"))
		c.Expect(c.Resources()).To(BeEmpty())
	})
	inEachStyle(t, "  keepsFailed: true\n  uniqueNames: true\n", failing, func(c client, s style) {
		c.Expect(s.outcomeOf(c, `POST /disks {"name":"a"}`)).To(Equal("failed"))
		c.Expect(c.Resources()).To(ConsistOf(HaveField("State", fakecloud.Failed)))
		c.Expect(c.send(`POST /disks {"name":"a"}`)).To(fail(409, "AlreadyExists"))
		c.Expect(s.outcomeOf(c, "DELETE /disks/%s", c.Resources()[0].ID)).To(Equal("done"))
		c.Expect(c.Resources()).To(BeEmpty())
	})
}

func TestOperationsLagAndExpire(t *testing.T) {
	lagging := func(c *scenarios.Cloud) {
		c.OperationDelay, c.OperationLifetime = scenarios.Fixed(10*time.Second), time.Hour
	}
	inEachStyle(t, "", lagging, func(c client, s style) {
		url := s.url(c.ok("POST /disks"))
		c.Expect(c.send("GET " + url)).To(notBeFound())
		time.Sleep(65 * time.Second)
		c.Expect(c.Resources()).To(ConsistOf(HaveField("State", fakecloud.Ready)))
		c.Expect(s.outcome(c.ok("GET %s", url))).To(Equal("running"))
		time.Sleep(time.Hour)
		c.Expect(s.outcome(c.ok("GET %s", url))).To(Equal("done"))
		time.Sleep(10 * time.Second)
		c.Expect(c.send("GET " + url)).To(notBeFound())
	})
}

func TestATombstoneExpires(t *testing.T) {
	inVirtualTime(t, diskFile+"  uniqueNames: true\n  softDelete: {retention: 1h}", func(*scenarios.Cloud) {}, func(c client) {
		c.ok("DELETE /disks/%s", c.ok(`POST /disks {"name":"a"}`).id())
		time.Sleep(59 * time.Minute)
		c.Expect(c.send(`POST /disks {"name":"a"}`)).To(fail(409, "SoftDeleted"))
		time.Sleep(time.Minute)
		c.ok(`POST /disks {"name":"a"}`)
	})
}
