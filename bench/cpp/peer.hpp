// A peer is a program that takes a row, a number of entities and a number of repeats, and prints the median
// nanoseconds of one unit of work and a checksum. It prints nothing for a row that it does not have.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "motion.hpp"

struct Job {
    std::string row;
    int entities, repeats;

    Job(int count, char** arguments)
        : row(count == 4 ? arguments[1] : ""), entities(count == 4 ? std::stoi(arguments[2]) : 0),
          repeats(count == 4 ? std::stoi(arguments[3]) : 0) {}

    // Times `work`, with `between` untimed before each repeat but the first.
    template <class Work, class Between> [[nodiscard]] double median(int units, Work work, Between between) const {
        std::vector<double> times;
        for (int i = 0; i < repeats; ++i) {
            if (i > 0) between();
            const auto start = std::chrono::steady_clock::now();
            work();
            asm volatile("" ::: "memory");
            times.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
        }
        std::sort(times.begin(), times.end());
        return times[times.size() / 2] / units;
    }
    template <class Work> [[nodiscard]] double median(int units, Work work) const {
        return median(units, work, [] {});
    }
};

constexpr float dt = 1.0F / 64;

inline double sum_of(const Position& p) {
    return static_cast<double>(p.x) + static_cast<double>(p.y) + static_cast<double>(p.z);
}

inline double resident_bytes() {
    double total = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> total >> resident;
    return resident * getpagesize();
}

inline int report(double figure, double checksum) { return std::printf("%g %.17g\n", figure, checksum) < 0 ? 1 : 0; }
