// Worker threads. They start on first use, spin briefly between rounds, and then sleep.
#include "context.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

namespace runtime {
namespace {

void wake_all(u32& word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0); }
void sleep_while(u32& word, u32 value) { syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr, nullptr, 0); }

// Reports whether the word changed within a short while. It yields, since the engine may need this core meanwhile.
bool spin_while(const u32& word, u32 value) {
    constexpr u64 patience_ns = 100'000;
    for (const u64 start = nanoseconds(); __atomic_load_n(&word, __ATOMIC_ACQUIRE) == value; sched_yield())
        if (nanoseconds() - start > patience_ns) return false;
    return true;
}

} // namespace

void Pool::drain(Thread& thread) {
    for (u64 ticket = __atomic_load_n(&ticket_, __ATOMIC_ACQUIRE); static_cast<u32>(ticket) < ticket >> 32;) {
        if (!__atomic_compare_exchange_n(&ticket_, &ticket, ticket + 1, true, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
            continue;
        run_task(thread, thread.context->tasks[static_cast<u32>(ticket)]);
        if (__atomic_sub_fetch(&unfinished_, 1, __ATOMIC_ACQ_REL) == 0 && thread.number != 0) wake_all(unfinished_);
        ticket = __atomic_load_n(&ticket_, __ATOMIC_ACQUIRE);
    }
}

void* Pool::work(void* argument) {
    Thread& thread = *static_cast<Thread*>(argument);
    Pool& pool = thread.context->pool;
    current = &thread;
    thread.stack_top = __builtin_frame_address(0);
    thread.lane->thread_id = static_cast<u32>(gettid());

    // A handler needs a stack of its own to report that this one has overflowed.
    std::vector<char> spare(64 << 10);
    stack_t handler_stack{spare.data(), 0, spare.size()};
    sigaltstack(&handler_stack, nullptr);

    for (;;) {
        const u32 round = __atomic_load_n(&pool.round_, __ATOMIC_SEQ_CST);
        if (__atomic_load_n(&pool.stopping_, __ATOMIC_ACQUIRE)) break;
        set_sampling(thread, thread.context->mail->sample_period);
        pool.drain(thread);
        if (spin_while(pool.round_, round)) continue;
        __atomic_add_fetch(&pool.sleepers_, 1, __ATOMIC_SEQ_CST);
        while (__atomic_load_n(&pool.round_, __ATOMIC_SEQ_CST) == round) sleep_while(pool.round_, round);
        __atomic_sub_fetch(&pool.sleepers_, 1, __ATOMIC_SEQ_CST);
    }
    set_sampling(thread, 0);
    handler_stack.ss_flags = SS_DISABLE;
    sigaltstack(&handler_stack, nullptr);
    return nullptr;
}

void Pool::run(Context& context, u32 task_count) {
    // If the system refuses a thread, the ones there are do its share.
    for (; started_ < context.setup.threads; ++started_) {
        Thread& thread = context.threads[started_];
        if (pthread_create(&thread.handle, nullptr, work, &thread) != 0) break;
    }
    __atomic_store_n(&unfinished_, task_count, __ATOMIC_RELAXED);
    __atomic_store_n(&ticket_, u64{task_count} << 32, __ATOMIC_RELEASE);
    __atomic_add_fetch(&round_, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&sleepers_, __ATOMIC_SEQ_CST) != 0) wake_all(round_);
    drain(context.threads[0]);
    while (const u32 left = __atomic_load_n(&unfinished_, __ATOMIC_ACQUIRE))
        if (!spin_while(unfinished_, left)) sleep_while(unfinished_, left);
}

void Pool::stop(Context& context) {
    __atomic_store_n(&stopping_, true, __ATOMIC_RELEASE);
    __atomic_add_fetch(&round_, 1, __ATOMIC_SEQ_CST);
    wake_all(round_);
    for (u32 i = 1; i < started_; ++i) pthread_join(context.threads[i].handle, nullptr);
}

} // namespace runtime
