// Zones, and samples of the stack.
#include "context.hpp"

#include <signal.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <iterator>

namespace runtime {
namespace {

constexpr int sample_signal = 43;

// Returns the zone's number, from 1, or 0 if there are too many.
u16 number_zone(Context& context, const char* name) {
    Mailbox& mail = *context.mail;
    const Locked locked;
    for (u32 i = 0; i < mail.zone_count; ++i)
        if (context.zone_names[i] == name) return static_cast<u16>(i + 1);
    if (mail.zone_count == max_zones) return 0;
    context.zone_names[mail.zone_count] = name;
    std::memcpy(mail.zones[mail.zone_count], name, strnlen(name, sizeof mail.zones[0] - 1));
    return static_cast<u16>(++mail.zone_count);
}

void take_sample(int, siginfo_t*, void* interrupted) {
    if (current == nullptr || current->lane->doing == 0) return;
    Mailbox& mail = *current->context->mail;
    const u32 slot = __atomic_fetch_add(&mail.sample_count, 1, __ATOMIC_RELAXED);
    if (slot >= max_samples) return;
    const int saved = errno;
    Sample& sample = mail.samples[slot];
    sample.doing = current->lane->doing;
    sample.frame_count = trace_stack(sample.frames, static_cast<u32>(std::size(sample.frames)), interrupted);
    errno = saved;
}

} // namespace

u64 zone_begin() { return read_clock(); }

// A zone in a per-entity system ends a million times a tick, so it is summed over the run.
void zone_end(const char* name, u64 started) {
    const u64 now = read_clock();
    if (current == nullptr) return;
    u32 i = 0;
    while (i < current->zone_count && current->zones[i].name != name) ++i;
    if (i == std::size(current->zones)) return;
    if (i == current->zone_count) current->zones[current->zone_count++] = {name, started, 0, 0};
    current->zones[i].total += now - started;
    ++current->zones[i].calls;
}

void report_zones(Thread& thread, u32 step) {
    for (u32 i = 0; i < thread.zone_count; ++i) {
        const Thread::Zone& zone = thread.zones[i];
        if (const u16 number = number_zone(*thread.context, zone.name))
            report(*thread.context, {zone.start, zone.total, step, zone.calls, thread.number, number, 0});
    }
    thread.zone_count = 0;
}

void report(Context& context, const Extra& extra) {
    const u32 slot = __atomic_fetch_add(&context.mail->extra_count, 1, __ATOMIC_RELAXED);
    if (slot < max_extras) context.mail->extras[slot] = extra;
}

// The timer follows the wall clock, as timers of CPU time fire no faster than the kernel's own tick. It runs on between
// ticks, so that a tick shorter than the period is still sampled in proportion.
void set_sampling(Thread& thread, u32 period) {
    if (period == thread.timer_period) return;
    if (thread.timer_period != 0) timer_delete(thread.timer);
    thread.timer_period = 0;
    if (period == 0) return;

    struct sigaction action {};
    action.sa_sigaction = take_sample;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigaction(sample_signal, &action, nullptr);
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = sample_signal;
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, &thread.timer) != 0) return;
    const timespec interval{period / 1'000'000'000, period % 1'000'000'000};
    const itimerspec schedule{interval, interval};
    timer_settime(thread.timer, 0, &schedule, nullptr);
    thread.timer_period = period;
}

} // namespace runtime
