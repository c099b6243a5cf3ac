// Package svg holds drawings as data. The page's template writes them out, and so
// escapes their text; its style sheet gives their classes a look.
package svg

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/soaksim/soaksim/internal/text/escape"
)

// A Picture is a drawing, with a Label that stands in for it.
type Picture struct {
	Width, Height float64
	Label         string
	Shapes        []Shape
}

// A Shape is a Path, with a Tip to show under the pointer, or Text at a point.
type Shape struct {
	Class string
	Path  string
	Tip   string
	Text  string
	X, Y  float64
}

// Add puts shapes on top of those that are there.
func (p *Picture) Add(shapes ...Shape) { p.Shapes = append(p.Shapes, shapes...) }

// WithTip returns s with a tip.
func (s Shape) WithTip(tip string) Shape {
	s.Tip = escape.Line(tip)
	return s
}

// CharWidth is that of the style sheet's monospaced labels, with a little to spare.
const CharWidth = 6.7

// TextWidth returns the room that a label takes.
func TextWidth(s string) float64 { return CharWidth * float64(utf8.RuneCountInString(escape.Line(s))) }

// Text has its baseline at y. It starts at x, unless its class includes "middle" or "end".
func Text(class string, x, y float64, text string) Shape {
	return Shape{Class: class, X: math.Round(x), Y: math.Round(y), Text: escape.Line(text)}
}

// Line joins two points.
func Line(class string, x1, y1, x2, y2 float64) Shape {
	return Shape{Class: class, Path: fmt.Sprintf("M%.1f %.1fL%.1f %.1f", x1, y1, x2, y2)}
}

// Box is a rectangle with its top left corner at x, y.
func Box(class string, x, y, width, height float64) Shape {
	return Shape{Class: class, Path: fmt.Sprintf("M%.1f %.1fh%.1fv%.1fh%.1fz", x, y, width, height, -width)}
}

// A Symbol is a small outline, as a path relative to its centre.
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
	Break    Symbol = "m-4 5l3-10m2 10l3-10"
)

// At places a symbol.
func (s Symbol) At(class string, x, y float64) Shape {
	return Shape{Class: class, Path: fmt.Sprintf("M%.1f %.1f%s", x, y, s)}
}
