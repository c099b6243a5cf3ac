// Package styles holds only tests. They put small controllers of many ordinary styles under soaksim, some
// guilty and some innocent, and require the right verdict on each. They use nothing that a user cannot.
package styles
