package yamltree

// The limits of one file.
const (
	MaxBytes = 1 << 20
	// MaxDepth is how deeply lists and mappings may be nested.
	MaxDepth = 32
	// MaxValues counts an alias as all the values that it stands for.
	MaxValues = 200_000
)

// bytesPerValue is how much text counts as one more value against MaxValues.
// Without that, a file could repeat a long text through aliases at almost no cost.
const bytesPerValue = 64

// A limitChecker enforces MaxDepth and MaxValues while one file is read.
type limitChecker struct{ values int }

// countValue counts a value with textLength bytes of text, and returns an error
// at the given line if the value takes the file over a limit.
func (c *limitChecker) countValue(line, depth, textLength int) error {
	c.values += 1 + textLength/bytesPerValue
	switch {
	case depth > MaxDepth:
		return errorAt(line, "values are nested deeper than the limit of %d levels", MaxDepth)
	case c.values > MaxValues:
		return errorAt(line, "the file holds more than the limit of %d values, with its aliases expanded", MaxValues)
	}
	return nil
}
