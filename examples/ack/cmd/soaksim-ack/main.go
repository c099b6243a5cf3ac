// Command soaksim-ack is soaksim with ACK's EC2 controller as its default target, and its KMS controller as another.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/examples/ack"
)

func main() {
	target, err := ack.Target()
	kms, kmsError := ack.KMSTarget()
	if err := errors.Join(err, kmsError); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	cli.Main(target, kms)
}
