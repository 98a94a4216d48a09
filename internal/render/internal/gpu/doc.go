// Package gpu draws prepared lists with OpenGL 4.1. It is empty without cgo.
//
// Instances are not vertex attributes: shaders fetch them from a buffer texture, and each OpenGL instance is many
// copies of a mesh. Mesa's software renderer restarts its pipeline for every OpenGL instance, which would otherwise
// cost more than drawing a small shape does.
package gpu
