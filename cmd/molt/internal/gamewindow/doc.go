// Package gamewindow is the window of `molt run`: it shows an engine's world, gives it the keyboard and mouse, and
// says on top of the picture why the game is not running the code in its files.
package gamewindow
