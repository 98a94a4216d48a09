// Package outline tells what an edit of C++ can affect, and writes the least code that has to be compiled for it.
//
// It reads what the real preprocessor printed, so macros, conditions and __LINE__ need no model here. The text is
// split into the project's own and that of outside headers. The project's is cut into declarations, each with the names
// that it declares and those that it mentions. An edit changes some declarations; it reaches those that mention their
// names, and so on.
//
// A name is only a word: two things with one name count as one, which errs towards compiling. What C++ can use without
// naming it is implicit: operators, constructors, virtual functions, specialisations, and whatever an outside header
// calls. An implicit declaration belongs to the types that its users must name, and where there are none, a change to
// it affects the whole file. So does a change to anything that the parser does not recognise.
//
//	Split    token.go, split.go             the preprocessor's output, as the project's text and its outside headers
//	Outside  outside.go, hoist.go           what those headers declare and call, and which may be read ahead of the file
//	Outline  parse.go, statement.go, ...    the project's declarations
//	Relaid   layout.go                      edits of comments and blank lines, which need no preprocessor
//	Plan     compare.go, patch.go           whether a file is skipped, patched or compiled, and the patch's text
package outline
