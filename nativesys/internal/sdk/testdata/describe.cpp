// Prints the description of the module that it is linked with, once it has checked that binding works.
#include <molt/abi.h>

#include <cstdio>
#include <cstdlib>

extern "C" const molt_library* molt_open(const molt_host* host);

int main() {
    static const molt_host host{};
    static const uint32_t ids[256] = {};
    const molt_library* const library = molt_open(&host);
    if (library->type_count > sizeof ids / sizeof ids[0]) return EXIT_FAILURE;
    library->bind(ids);
    std::printf("%lu %lu %lu\n", library->type_count, library->scratch_count, library->system_count);
    std::fwrite(library->description, 1, library->description_size, stdout);
}
