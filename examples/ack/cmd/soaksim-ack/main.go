// Command soaksim-ack is soaksim with ACK's EC2 controller as its default target, and its KMS controller as another.
package main

import (
	"fmt"
	"os"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/examples/ack"
	"github.com/soaksim/soaksim/soak"
)

func main() {
	target, err := ack.Target()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	targets := []*soak.Target{target}
	// Soaking EC2 must not need the source of the other controller.
	kms, err := ack.KMSTarget()
	if err != nil {
		fmt.Fprintln(os.Stderr, "The target ack-kms is left out:", err)
	} else {
		targets = append(targets, kms)
	}
	cli.Main(targets...)
}
