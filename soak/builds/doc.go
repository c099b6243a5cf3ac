// Package builds holds only tests, of what differs between a plain build and the instrumented one. `make test`
// runs them in both. In a plain build they require a diagnosis that names the other, and there a verdict.
package builds
