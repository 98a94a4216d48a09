package load

import (
	"errors"
	"strings"

	"github.com/ebitengine/purego"
)

func open(path string) (uintptr, error) {
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		// The library's private name would mean nothing to the user.
		return 0, errors.New(strings.TrimPrefix(err.Error(), path+": "))
	}
	return library, nil
}

func symbol(library uintptr, name string) uintptr {
	address, _ := purego.Dlsym(library, name)
	return address
}

func closeLibrary(library uintptr) { _ = purego.Dlclose(library) }

func call(function uintptr, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}
