package kube_test

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"testing"
	"time"

	"github.com/soaksim/soaksim/internal/kube"
)

const benchWidget = `metadata: {name: w%d, finalizers: [example.com/cleanup], annotations: {example.com/external-name: vpc-0a1f, example.com/stamp: stamp-0}},
 spec: {size: 1, code: abc, tags: {team: net, env: prod}, rules: [{name: ssh}, {name: web}]}`

const benchStatus = `{status: {id: status-0, phase: Ready, conditions: [{type: Ready, status: "True", reason: Available}, {type: Synced, status: "True", reason: Success}]}}`

// A bench is a Server that holds some Widgets, with one watch on them.
type bench struct {
	*testing.B
	server *kube.Server
	events io.Reader
	buffer []byte
	latest []byte
}

func newBench(b *testing.B, objects int) *bench {
	var draws uint64
	x := &bench{B: b, buffer: make([]byte, 1<<16)}
	x.server = kube.New(testTypes(), kube.Config{Now: time.Now, Random: func(string) uint64 { draws++; return draws }})
	for i := range objects {
		must(x.server.Create(parseObject(widgets.document(fmt.Sprintf(benchWidget, i)))))
	}
	x.latest = []byte(bodyOf(x.server.Do(request("PATCH", widgets.at("w0/status"), asMerge, benchStatus))))
	req := httpRequest("GET", widgets.at("?watch=true&resourceVersion="+x.server.Get(widgetKey("w0")).GetResourceVersion()), "", nil)
	resp := x.server.Do(testTypes().Parse(req))
	resp.Watch.OnEvent(resp.Watch.Release)
	x.events = resp.HTTP(req).Body
	b.ReportAllocs()
	return x
}

func (x *bench) put(url string, body []byte) []byte {
	req := httpRequest("PUT", url, asJSON, body)
	resp := x.server.Do(testTypes().Parse(req))
	n := must(resp.HTTP(req).Body.Read(x.buffer))
	if resp.Code != 200 {
		x.Fatalf("%s", x.buffer[:n])
	}
	return x.buffer[:n]
}

func BenchmarkUnchangedStatus(b *testing.B) {
	b.Run("repeated", func(b *testing.B) {
		x := newBench(b, 1)
		for b.Loop() {
			x.put(widgets.at("w0/status"), x.latest)
		}
	})
	b.Run("first", func(b *testing.B) {
		x := newBench(b, 1)
		bodies := [][]byte{x.latest, append(bytes.Clone(x.latest), ' ')}
		for i := 0; b.Loop(); i++ {
			x.put(widgets.at("w0/status"), bodies[i%2])
		}
	})
}

func BenchmarkUpdateAndEvent(b *testing.B) {
	for _, c := range []struct {
		name, target, value string
		objects             int
	}{
		{"status", "w0/status", `"status-`, 1},
		{"annotation", "w0", `"stamp-`, 1},
		{"annotation among 2000", "w0", `"stamp-`, 2000},
	} {
		b.Run(c.name, func(b *testing.B) {
			x := newBench(b, c.objects)
			for i := 0; b.Loop(); i++ {
				body := bytes.Replace(x.latest, []byte(c.value+strconv.Itoa(i)), []byte(c.value+strconv.Itoa(i+1)), 1)
				x.latest = append(x.latest[:0], x.put(widgets.at(c.target), body)...)
				must(x.events.Read(x.buffer))
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	types := testTypes()
	b.ReportAllocs()
	for b.Loop() {
		kube.New(types, kube.Config{}).Get(kube.Key{Kind: "Namespace", Name: "default"})
	}
}
