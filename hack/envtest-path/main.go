// Command envtest-path prints the folder of the envtest binaries, after installing them if need be.
package main

import (
	"fmt"
	"log"

	"github.com/soaksim/soaksim/internal/testutil/envtestbin"
)

func main() {
	log.SetFlags(0)
	dir, err := envtestbin.Find()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dir)
}
