package ack_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/examples/ack"
	"github.com/soaksim/soaksim/soak"
	"github.com/soaksim/soaksim/soaktest"
)

var target, explicit, kms *soak.Target

// explicitFiles is the workload with the one field set that ACK otherwise fills in late.
type explicitFiles struct{ fs.FS }

func (f explicitFiles) Open(name string) (fs.File, error) {
	data, err := fs.ReadFile(f.FS, name)
	if err != nil {
		return nil, err
	}
	const field = "\n  enableDNSHostnames: true"
	data = bytes.Replace(data, []byte(field), []byte(field+"\n  enableNetworkAddressUsageMetrics: false"), 1)
	return fstest.MapFS{name: {Data: data}}.Open(name)
}

func TestMain(m *testing.M) {
	err := os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	if err == nil {
		target, err = ack.Target()
	}
	if err == nil {
		kms, err = ack.KMSTarget()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	explicit = new(*target)
	explicit.Name, explicit.Files = "explicit", explicitFiles{target.Files}
	soaktest.Main(m, target, explicit, kms)
}

func TestACK(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "ack")
}
