package literal

import "fmt"

// Bool reads true, yes or on, and false, no or off.
func Bool(text string) (bool, error) {
	switch Normalize(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", Quote(text))
}
