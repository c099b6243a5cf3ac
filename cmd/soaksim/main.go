// Command soaksim runs scenarios against the managed-resource runtime that comes with soaksim.
package main

import "github.com/soaksim/soaksim/cli"

func main() { cli.Main() }
