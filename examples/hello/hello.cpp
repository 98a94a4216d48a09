// Leave this running, change something, and save. The count goes on from where it was.
#include <molt/molt.hpp>

struct Counter {
    int count = 0;
    // Add a field here, such as `int total = 100;`, and print it below.
};

bool once_a_second(molt::Time time) { return time.tick % 60 == 0; }

void greet(molt::Res<Counter> counter) {
    counter->count += 1;
    molt::log("Hello, number %d. Change these words in hello.cpp, and save.", counter->count);

    // Take the slashes off the next line to crash. Put them back, and the count carries on.
    // __builtin_trap();
}

MOLT_MODULE(m) { m.update<greet>().run_if<once_a_second>(); }
