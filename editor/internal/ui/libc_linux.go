//go:build cgo

package ui

/*
#include <stdarg.h>
#include <stdio.h>

// ImGui comes built against glibc 2.38, which gave sscanf a new name.
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 38
int __isoc23_sscanf(const char* text, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int count = vsscanf(text, format, arguments);
    va_end(arguments);
    return count;
}
#endif
*/
import "C"
