package instrument

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// checkFlags refuses the flags with which Go would leave out some or all of the edits, without saying so.
func checkFlags(ctx context.Context, changeDir, args []string) error {
	if flagValue(args, "overlay") != "" {
		return errors.New("the instrumented build is made with -overlay, and Go takes only one: leave yours out of the arguments and GOFLAGS")
	}
	covered := flagValue(args, "coverpkg")
	if covered == "" {
		return nil
	}
	const standardOnly = "{{if .Standard}}{{.ImportPath}}{{end}}"
	list := exec.CommandContext(ctx, "go", slices.Concat([]string{"list"}, changeDir, []string{"-e", "-f", standardOnly, "--"}, strings.Split(covered, ","))...)
	list.Stderr = os.Stderr
	standard, err := list.Output()
	switch {
	case err != nil:
		return fmt.Errorf("listing the packages of -coverpkg: %w", err)
	case len(standard) > 0:
		return fmt.Errorf("-coverpkg=%q takes in Go's standard library, and Go does not apply an overlay to what it covers: use ./... or name other packages of your own", covered)
	}
	return nil
}

// flagValue returns the last value that go's arguments give a flag, or "". Those after -args are for the test binary.
func flagValue(args []string, name string) string {
	var value string
	for i, arg := range args {
		_, attached, isAttached := strings.Cut(arg, "=")
		switch {
		case flagName(arg) == "args":
			return value
		case flagName(arg) == name && isAttached:
			value = attached
		case flagName(arg) == name && i+1 < len(args):
			value = args[i+1]
		}
	}
	return value
}

// cutChangeDir splits off go's flag -C, which has to come before all others.
func cutChangeDir(args []string) (changeDir, rest []string) {
	if len(args) == 0 || flagName(args[0]) != "C" {
		return nil, args
	}
	length := min(2, len(args))
	if strings.Contains(args[0], "=") {
		length = 1
	}
	return args[:length], args[length:]
}

// flagName returns the name of the flag that an argument is, or "".
func flagName(arg string) string {
	if !strings.HasPrefix(arg, "-") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name
}
