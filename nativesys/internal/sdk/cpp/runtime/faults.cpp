// Catches whatever ends gameplay code. The thread writes a report, raises the alarm and waits to be ended: nothing is
// unwound or resumed, since the process may be in any state.
#include "context.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdlib>
#include <cstring>
#include <exception>
#include <typeinfo>

namespace runtime {
namespace {

// The engine sends this to a thread that has hung, to learn where it is.
constexpr int hang_signal = 42;

struct sigaction earlier[NSIG];
std::terminate_handler earlier_terminate = nullptr;
const void* program_base = nullptr;
thread_local Context* reporting __attribute__((tls_model("initial-exec"))) = nullptr;

// Where glibc leaves the text of a failed assertion or of a heap check.
struct AbortMessage {
    unsigned size;
    char first;
};
AbortMessage* const* abort_message = nullptr;

struct Registers {
    u64 instruction, stack;
};

Registers registers_of(const void* interrupted) {
    const mcontext_t& machine = static_cast<const ucontext_t*>(interrupted)->uc_mcontext;
#if defined(__x86_64__)
    return {static_cast<u64>(machine.gregs[REG_RIP]), static_cast<u64>(machine.gregs[REG_RSP])};
#elif defined(__aarch64__)
    return {machine.pc, machine.sp};
#else
#error "this processor is not supported yet"
#endif
}

const void* library_at(u64 address) {
    Dl_info found{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it came from a register
    return dladdr(reinterpret_cast<void*>(address), &found) != 0 ? found.dli_fbase : nullptr;
}

// Whose fault this thread's trouble is: null if it is the embedding program's own.
Context* culprit(const void* interrupted) {
    if (current != nullptr) return current->context;
    if (newest == nullptr || newest->setup.own_process != 0) return newest;
    if (interrupted != nullptr && library_at(registers_of(interrupted).instruction) == program_base) return nullptr;
    u64 frames[max_frames];
    const u32 count = trace_stack(frames, max_frames, interrupted);
    for (u32 i = 0; i < count; ++i)
        for (Context* context = newest; context != nullptr; context = context->older)
            for (const Library& library : context->libraries)
                if (library.base == library_at(frames[i])) return context;
    return nullptr;
}

[[noreturn]] void wait_for_the_end() {
    for (;;) pause();
}

[[noreturn]] void raise_alarm(const Context& context) {
    const char bell = 1;
    if (write(context.setup.alarm, &bell, 1) != 1) _exit(3);
    wait_for_the_end();
}

// The entity that a thread's system says it is on, or else the only one that it has to visit.
u64 entity_of(const Thread& thread) {
    const molt_call& call = thread.call;
    if (call.span_count == 0) return 0;
    const u64 width = sizeof(molt_span) / sizeof(u64) + thread.context->steps[thread.lane->doing - 1].columns;
    u64 rows = 0, last = 0;
    for (u64 i = 0; i < call.span_count; ++i) {
        const auto& span = *reinterpret_cast<const molt_span*>(call.spans + i * width);
        const u64* entities = thread.context->at<const u64>(span.entities) + span.first;
        const u64 row = (call.progress.begun - reinterpret_cast<u64>(entities)) / sizeof(u64);
        if (row < span.count && call.progress.begun != call.progress.ended) return entities[row];
        if (span.count != 0) last = entities[0];
        rows += span.count;
    }
    return rows == 1 ? last : 0;
}

// Only the first thread to fault reports.
Fault& open_report(Context& context, FaultKind kind, int code) {
    Fault& fault = context.mail->fault;
    FaultKind none = FaultKind::none;
    if (!__atomic_compare_exchange(&fault.kind, &none, &kind, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        wait_for_the_end();
    reporting = &context;
    fault.doing = current != nullptr ? current->lane->doing : 0;
    fault.code = code;
    return fault;
}

void say(Fault& fault, const char* text) {
    const std::size_t used = std::strlen(fault.message);
    if (text != nullptr) std::memcpy(fault.message + used, text, strnlen(text, sizeof fault.message - 1 - used));
}

[[noreturn]] void close_report(const Context& context, const void* interrupted) {
    Fault& fault = context.mail->fault;
    // Tracing a smashed stack can fault too. The frames that it has found by then are kept, and zeros follow them.
    fault.frame_count = max_frames;
    fault.frame_count = trace_stack(fault.frames, max_frames, interrupted);
    if (current != nullptr) fault.entity = entity_of(*current);
    raise_alarm(context);
}

// A call through a bad pointer leaves no frame to unwind, but the caller's address is still at hand.
void return_to_caller(void* interrupted) {
    mcontext_t& machine = static_cast<ucontext_t*>(interrupted)->uc_mcontext;
#if defined(__x86_64__)
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it came from a register
    machine.gregs[REG_RIP] = *reinterpret_cast<const greg_t*>(machine.gregs[REG_RSP]) - 1;
    machine.gregs[REG_RSP] += 8;
#else
    machine.pc = machine.regs[30] - 4;
#endif
}

void pass_on(int number, siginfo_t* info, void* interrupted) {
    const struct sigaction& next = earlier[number];
    if ((next.sa_flags & SA_SIGINFO) != 0) return next.sa_sigaction(number, info, interrupted);
    if (next.sa_handler == SIG_IGN) return;
    if (next.sa_handler != SIG_DFL) return next.sa_handler(number);
    sigaction(number, &next, nullptr);
    raise(number);
}

void on_signal(int number, siginfo_t* info, void* interrupted) {
    if (reporting != nullptr) raise_alarm(*reporting);
    Context* context = culprit(interrupted);
    if (context == nullptr) return pass_on(number, info, interrupted);
    Fault& fault = open_report(*context, number == hang_signal ? FaultKind::hang : FaultKind::signal, number);
    const Registers registers = registers_of(interrupted);
    fault.detail = info->si_code;
    fault.address = reinterpret_cast<u64>(info->si_addr);
    fault.stack_pointer = registers.stack;
    if (number == SIGABRT && abort_message != nullptr && *abort_message != nullptr) say(fault, &(*abort_message)->first);
    if (number == SIGSEGV && fault.address == registers.instruction) return_to_caller(interrupted);
    close_report(*context, interrupted);
}

// With nothing to catch an exception, this runs where it was thrown, so the stack still shows the place.
[[noreturn]] void on_terminate() {
    Context* context = culprit(nullptr);
    if (context == nullptr) {
        earlier_terminate();
        std::abort();
    }
    Fault& fault = open_report(*context, FaultKind::exception, 0);
    if (const std::type_info* type = abi::__cxa_current_exception_type()) {
        say(fault, type->name());
        say(fault, "\n");
        try {
            throw;
        } catch (const std::exception& error) {
            say(fault, error.what());
        } catch (const char* text) {
            say(fault, text);
        } catch (...) {
            say(fault, "");
        }
    }
    close_report(*context, nullptr);
}

void on_process_exit(int status, void*) {
    if (Context* context = culprit(nullptr)) {
        open_report(*context, FaultKind::exit, status);
        close_report(*context, nullptr);
    }
}

struct Trace {
    u64* frames;
    u32 room, count;
    bool found; // whether the walk has left the signal handler's own frames
    u64 stack_top;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* argument) {
    Trace& trace = *static_cast<Trace*>(argument);
    int exact = 0;
    const u64 address = _Unwind_GetIPInfo(frame, &exact);
    if (!trace.found) {
        trace.found = exact != 0; // the interrupted frame is in the list already
        return _URC_NO_REASON;
    }
    if (address == 0 || trace.count == trace.room) return _URC_END_OF_STACK;
    if (trace.stack_top != 0 && _Unwind_GetCFA(frame) > trace.stack_top) return _URC_END_OF_STACK;
    trace.frames[trace.count++] = exact != 0 ? address : address - 1;
    return _URC_NO_REASON;
}

} // namespace

u32 trace_stack(u64* frames, u32 room, const void* interrupted) {
    Trace trace{frames, room, 0, interrupted == nullptr, current != nullptr ? reinterpret_cast<u64>(current->stack_top) : 0};
    if (interrupted != nullptr) frames[trace.count++] = registers_of(interrupted).instruction;
    _Unwind_Backtrace(add_frame, &trace);
    return trace.count;
}

void catch_faults() {
    u64 frame = 0;
    trace_stack(&frame, 1, nullptr); // the unwinder sets itself up on first use, which a handler cannot afford
    abort_message = static_cast<AbortMessage* const*>(dlsym(RTLD_DEFAULT, "__abort_msg"));

    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    // Go's handler, to which this one passes Go's own faults, counts on every other signal being blocked.
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    action.sa_flags |= SA_NODEFER;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, hang_signal})
        sigaction(number, &action, &earlier[number]);
    program_base = library_at(reinterpret_cast<u64>(earlier[SIGSEGV].sa_sigaction));
    earlier_terminate = std::set_terminate(on_terminate);
}

// Handlers run newest first, so this is called again after each library has registered its static destructors.
void catch_exit() { on_exit(on_process_exit, nullptr); }

void fail(u32 reason, const char* message) {
    Context* context = culprit(nullptr);
    if (context == nullptr) std::abort();
    say(open_report(*context, FaultKind::limit, static_cast<int>(reason)), message);
    close_report(*context, nullptr);
}

} // namespace runtime
