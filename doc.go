// Package soaksim holds no code. This page is a tour of the module's packages.
//
// soaksim runs a Kubernetes controller, unmodified, against a fake cloud and a fake API
// server under a virtual clock. It injects lag, lost replies and crashes for thousands of
// iterations, and names every cloud resource that leaks.
//
// # Testing a controller
//
// Start with [github.com/soaksim/soaksim/soak]. Its Target says how to set your controller
// up, which objects to create, and where an object records the ID of its resource. Audit a
// Target, or run scenarios on it, from go test with [github.com/soaksim/soaksim/soaktest], or build a soaksim command
// around it with [github.com/soaksim/soaksim/cli].
//
// [github.com/soaksim/soaksim/scenarios] reads the files that say what goes wrong and which
// findings to expect. It also holds the built-in catalogue.
//
// # Faking a cloud
//
// [github.com/soaksim/soaksim/fakecloud] is the controller's side of the fake cloud. A
// controller can call it directly, or keep its own SDK and go through a wire protocol:
// [github.com/soaksim/soaksim/fakecloud/rest] for a JSON API that you describe,
// [github.com/soaksim/soaksim/fakecloud/aws] for AWS's services, or
// [github.com/soaksim/soaksim/fakecloud/ec2]. [github.com/soaksim/soaksim/fakecloud/live]
// runs the same cloud in real time.
//
// # Reading the outcome
//
// Each iteration leaves a list of events, whose types are in
// [github.com/soaksim/soaksim/history]. Findings are judged from those events alone.
// [github.com/soaksim/soaksim/result] holds findings, counts and verdicts as plain data, and
// [github.com/soaksim/soaksim/reports] writes them as text, JSON, JUnit, HTML and Markdown.
//
// # Packages that stand alone
//
// [github.com/soaksim/soaksim/sim] is the simulator under all this: virtual time, seeded
// choices, processes and calls. It knows no Kubernetes, so it can simulate other programs too.
//
// [github.com/soaksim/soaksim/runtime] is a reconciler for managed resources that survives
// the faults which soaksim injects. The bundled target is built on it, and so can a provider be.
//
// docs/architecture.md describes the internal packages, and CONTRIBUTING.md how to extend them.
package soaksim
