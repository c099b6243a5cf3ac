package controller

import (
	"errors"
	"runtime"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// silenceQueueTickers ends the goroutine with which each work queue refreshes
// two gauges every 500 ms: in a quiet iteration that is most of the work. The
// queue has no switch for it, but that goroutine alone sets the gauge below, so
// the gauge is swapped for one that ends its caller. If the gauge is ever not
// found, iterations are only slower.
func silenceQueueTickers() {
	const name = "workqueue_unfinished_work_seconds"
	const help = "How many seconds of work has been done that is in progress and hasn't been observed by work_duration. " +
		"Large values indicate stuck threads. One can deduce the number of stuck threads by observing the rate at which this increases."
	labels := []string{"name", "controller"}
	// Registering a duplicate is the only way to get at a registered collector. Its help must match to the letter.
	duplicate := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	registered, ok := errors.AsType[prometheus.AlreadyRegisteredError](metrics.Registry.Register(duplicate))
	if !ok {
		metrics.Registry.Unregister(duplicate)
		return
	}
	if gauges, ok := registered.ExistingCollector.(*prometheus.GaugeVec); ok {
		gauges.MetricVec = prometheus.NewMetricVec(prometheus.NewDesc(name, help, labels, nil), func(values ...string) prometheus.Metric {
			return exitingGauge{duplicate.WithLabelValues(values...)}
		})
	}
}

// An exitingGauge ends the goroutine that sets it.
type exitingGauge struct{ prometheus.Gauge }

func (exitingGauge) Set(float64) { runtime.Goexit() }
