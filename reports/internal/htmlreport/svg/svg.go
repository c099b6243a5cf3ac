// Package svg holds drawings as data. The template of report.html writes them out as SVG,
// and escapes their text as it does so. The page's style sheet gives each class its look.
package svg

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/soaksim/soaksim/internal/text/escape"
)

// A Picture is a drawing. Later Shapes cover earlier ones. The Label describes it to screen readers.
type Picture struct {
	Width, Height float64
	Label         string
	Shapes        []Shape
}

// A Shape is one element of a Picture: a path if Path is set, and otherwise text.
type Shape struct {
	// Class lists the shape's CSS classes, separated by spaces.
	Class string
	// Path is SVG path data.
	Path string
	// Tip is shown while the pointer is over the path.
	Tip string
	// Text is drawn at the point X, Y.
	Text string
	X, Y float64
}

// Add draws shapes on top of those that the picture already has.
func (p *Picture) Add(shapes ...Shape) { p.Shapes = append(p.Shapes, shapes...) }

// WithTip returns a copy of s with a tooltip.
func (s Shape) WithTip(tip string) Shape {
	s.Tip = escape.Line(tip)
	return s
}

// CharWidth is the width in pixels of one character in the style sheet's monospaced font, with a little to spare.
const CharWidth = 6.7

// TextWidth returns how many pixels wide s is when Text draws it.
func TextWidth(s string) float64 { return CharWidth * float64(utf8.RuneCountInString(escape.Line(s))) }

// Text returns a label with its baseline at y. It starts at x, unless its class
// includes "middle" or "end", which put its middle or its end there.
func Text(class string, x, y float64, text string) Shape {
	return Shape{Class: class, X: math.Round(x), Y: math.Round(y), Text: escape.Line(text)}
}

// Line returns a straight line between two points.
func Line(class string, x1, y1, x2, y2 float64) Shape {
	return Shape{Class: class, Path: fmt.Sprintf("M%.1f %.1fL%.1f %.1f", x1, y1, x2, y2)}
}

// Box returns a rectangle with its top left corner at x, y.
func Box(class string, x, y, width, height float64) Shape {
	return Shape{Class: class, Path: fmt.Sprintf("M%.1f %.1fh%.1fv%.1fh%.1fz", x, y, width, height, -width)}
}

// A Symbol is a small outline, as SVG path data relative to its centre.
type Symbol string

// The symbols. They differ in shape, so that colour is never all that tells them apart.
const (
	Dot      Symbol = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z"
	Square   Symbol = "m-3.5-3.5h7v7h-7z"
	Diamond  Symbol = "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z"
	Triangle Symbol = "m0-5.5l5.5 9.5h-11z"
	Cross    Symbol = "m-6-6l12 12m0-12l-12 12"
	Bolt     Symbol = "m2.5-8l-7.5 9.5h4l-1.5 6.5l7.5-9.5h-4z"
	Flag     Symbol = "m0 8v-16l10 4.5l-10 4.5z"
	// Break is the two slashes that mark a cut in an axis.
	Break Symbol = "m-4 5l3-10m2 10l3-10"
)

// At returns the symbol as a shape with its centre at x, y.
func (s Symbol) At(class string, x, y float64) Shape {
	return Shape{Class: class, Path: fmt.Sprintf("M%.1f %.1f%s", x, y, s)}
}
