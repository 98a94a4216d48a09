// Package render draws a snapshot of a world with OpenGL 4.1.
//
//   - To draw: [New], [Renderer.Draw], then [Renderer.Present] for a window or [Renderer.Texture] for a panel.
//   - To write a PNG file: [Screenshot].
//   - To relate pixels to the world: [View] and [Bounds].
//
// Sizes and positions are in window pixels from the top left unless they say otherwise. A HiDPI screen draws each
// window pixel with several of its own.
//
// Without cgo there is no Renderer, and Screenshot returns an error.
package render
