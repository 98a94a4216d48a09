package build

import "slices"

// flags returns the options of a gameplay compile. The SDK's molt.cmake repeats those that results depend on.
func (c *compiler) flags(debug, ship bool) []string {
	flags := []string{
		"-std=c++20", "-pipe", "-fPIC", "-fvisibility=hidden", "-fno-math-errno",
		"-ffp-contract=off", // a fused multiply and add rounds differently
		"-fno-finite-loops", // an endless loop is a hang to report, and not code to delete
	}
	switch {
	case debug && !ship && c.Compiler == clang:
		flags = append(flags, "-O0", "-g", "-fstandalone-debug")
	case debug && !ship:
		flags = append(flags, "-O0", "-g")
	case c.Compiler == clang:
		// The last option adds the qualified names of inlined functions.
		flags = append(flags, "-O2", "-gline-tables-only", "-fdebug-info-for-profiling")
	default:
		flags = append(flags, "-O2", "-ftree-vectorize", "-fvect-cost-model=dynamic", "-g1")
	}
	if c.Compiler == clang {
		flags = append(flags,
			"-fno-delete-null-pointer-checks", // a write through null is a crash to report
			"-gdwarf-4",                       // GNU ld cannot find the line of an error in clang's DWARF 5
		)
	} else {
		flags = append(flags, "-fno-gnu-unique") // or a static in an inline function outlives its library
	}
	if c.Native && !ship {
		flags = append(flags, "-march=native")
	}
	if c.X86 {
		// gcc's vectoriser fuses wherever the instructions exist, whatever -ffp-contract says.
		flags = append(flags, "-mno-fma", "-mno-fma4", "-mno-avx512f")
	}
	return flags
}

// forEditors drops the options that clangd does not know.
func forEditors(flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return flag == "-fno-gnu-unique" || flag == "-fvect-cost-model=dynamic"
	})
}

func (c *compiler) useLinker() []string {
	if c.Linker == "ld" {
		return nil
	}
	return []string{"-fuse-ld=" + c.Linker}
}

// precompiled returns the file that holds a header's precompiled form.
func (c *compiler) precompiled(header string) string {
	if c.Compiler == clang {
		return header + ".pch"
	}
	return header + ".gch"
}

func (c *compiler) makePrecompiled(header, output string) []string {
	arguments := []string{"-x", "c++-header", header, "-o", output}
	if c.Compiler == clang {
		arguments = append(arguments, "-fpch-instantiate-templates")
	}
	return arguments
}

func (c *compiler) usePrecompiled(header string) []string {
	switch {
	case header == "":
		return nil
	case c.Compiler == clang:
		return []string{"-include-pch", c.precompiled(header)}
	}
	return []string{"-include", header}
}
