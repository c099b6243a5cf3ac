package network

import (
	"errors"
	"fmt"
	"runtime/pprof"
	"strings"

	"github.com/soaksim/soaksim/internal/controller/instrument"
)

const (
	grpcPackage = "google.golang.org/grpc"
	// ownTransportAdvice is for a plain build, in which a transport of the controller's own is out of reach.
	ownTransportAdvice = "give it Env.Transport or Env.URL, or " + instrument.Advice
	onlyHTTP           = "soaksim serves only requests that go through an http.Transport. Put any other client behind an interface, and implement that on Env.Cloud"
)

// lookupError says why the controller may not look up a host name.
func lookupError() error {
	switch {
	case isConnecting(grpcPackage):
		return errors.New("the controller has a gRPC client, and gRPC is not served: " + onlyHTTP)
	case instrument.Active():
		return errors.New("the controller looked up a host name: " + onlyHTTP)
	default:
		return errors.New("the controller looked up a host name, so it has a transport of its own: " + ownTransportAdvice)
	}
}

// dialError says why the controller may not make a connection.
func dialError(network, address string) error {
	if isConnecting(grpcPackage) {
		return fmt.Errorf("the controller has a gRPC client for %s, and gRPC is not served: %s", address, onlyHTTP)
	}
	return fmt.Errorf("the controller dialled %s (%s): %s", address, network, onlyHTTP)
}

// isConnecting reports whether a package, or one beneath it, is in the middle of a look-up or a dial. It looks at all goroutines,
// because the resolver sends its queries from goroutines of its own.
func isConnecting(importPath string) bool {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // Level 2 is the format of a panic, and a Builder cannot fail.
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		if strings.Contains(stack, "\n"+importPath) && strings.Contains(stack, "\nnet.") {
			return true
		}
	}
	return false
}
