package network

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// ErrNoMetadata is what a request for a cloud's metadata service gets. It is no refusal: SDKs ask in order to learn
// where they are running, and a machine outside that cloud gives them an error too.
var ErrNoMetadata = errors.New("soaksim has no metadata service")

// metadataHosts are the addresses of the metadata services of AWS, Azure and Google.
var metadataHosts = []string{"169.254.169.254", "fd00:ec2::254", "metadata.google.internal"}

// googleMetadataPackage probes for the service, by a request and by a look-up through a resolver of its own.
const googleMetadataPackage = "cloud.google.com/go/compute/metadata"

// IsMetadataHost reports whether a host name, without a port, is that of a cloud's metadata service.
func IsMetadataHost(host string) bool {
	return slices.Contains(metadataHosts, strings.ToLower(strings.TrimSuffix(host, ".")))
}

// letGoogleProbe removes the variable that keeps Google's libraries from probing for their metadata service, but
// also has them believe that they are on Compute Engine. Call it only once no request and no dial can leave.
func letGoogleProbe() { _ = os.Unsetenv("GCE_METADATA_HOST") }
