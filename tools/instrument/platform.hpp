// All that the checker needs of its platform, with calls.hpp. linux/ and wasm/ each define it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "instrument/address.hpp"

namespace gpulearn::checker::platform {

// ---- Memory

// Zeroed memory that costs nothing until it is touched, or null.
void* reserve_pages(std::size_t bytes);
// Makes them zero, and free of cost, again.
void reset_pages(Range pages);
void release_pages(Range pages);
// Gives `bytes` of memory that start with the contents of `old`, or null. `old` is empty, or an
// earlier result. Nothing is copied, so this suits a list that may grow to a gigabyte.
void* grow_pages(Range old, std::size_t bytes);
// Whether all of this memory still exists.
bool is_mapped(Range memory);
// How much memory this process may use.
std::size_t memory_limit();

// The calling thread's thread-local variables, which include threadIdx.
Range thread_local_range();
// Whether an address is in the calling thread's thread-local variables, of any shared library too.
bool is_thread_local(Address address);
// Whether an address holds constants of the program, such as a string literal.
bool is_program_constant(Address address);
// The caller's own variables, and those of all that called it, lie above this.
[[gnu::always_inline]] inline Address stack_pointer() { return address_of(__builtin_dwarf_cfa()); }

// From now on, what the checker and the engine allocate is in the private heap, if that can be.
void separate_heaps();

// ---- The process

std::string program_name();
long this_process();
bool errors_go_to_terminal();
// Whether standard output or standard error goes to this file.
bool is_standard_stream(const std::string& path);

// Calls `handler` at exit, after the destructors of every later static object, and at quick_exit.
// It is given the exit status, and gives the one to use.
using ExitHandler = int (*)(int status, bool cleaned_up);
void call_at_exit(ExitHandler handler);

// ---- Signals. A `context` is for interrupted_calls(). Only a crash interrupts a handler, so a
// context shows the program's work, and not another handler's.

// Catches every signal that would end the process. After a crash the code cannot resume.
void catch_fatal_signals(void (*handler)(int signal, bool can_resume, const void* context));
// For a handler that will not return. From now on every crash is caught, a kernel's too, and
// interrupt_after() can interrupt this thread.
void guard_last_work();
// Does what the signal would have done.
[[noreturn]] void die_of(int signal);
#ifdef __wasm__
// Crashes as an access to this address would on Linux.
[[noreturn]] void use_null_page(Address address);
#endif

using ThreadId = std::uintptr_t;
inline constexpr ThreadId no_thread = 0;
ThreadId this_thread();
using Visit = void (*)(const void* context);
// Makes a thread call `visit`, in a signal's handler.
void interrupt(ThreadId thread, Visit visit);
// The same for any thread, later. It takes the program's alarm, so it is only for the end.
void interrupt_after(int milliseconds, Visit visit);
// Leaves all signals to other threads.
void refuse_signals();

// Flushes standard output, unless it is a full pipe or another thread has it.
void flush_output_without_waiting();
// While `write` runs, a closed pipe or a limit on a file's size is only an error.
void without_write_signals(const std::function<void()>& write);

}  // namespace gpulearn::checker::platform
