// Package registry describes the types of components, resources and events, whatever language declares them.
//
// # By task
//
//   - Get a type: [Of] for a Go struct, or Types of an ecs.World for all that it knows.
//   - Identify it: [Type.Name], [Hash].
//   - Walk its fields: [Type.Kind], [Type.Fields], [Type.Elem].
//   - See what a change of layout does to stored values: [Diff].
//   - Convert values as scenes do: [Marshal], [Unmarshal], [Type.DefaultJSON].
package registry
