// Modules share a type by its name. Change this one, and all three are rebuilt and swapped together.
#pragma once

#include <molt/molt.hpp>

struct Balloon {
    molt::Vec3 velocity;
    float lift = 1;
};
