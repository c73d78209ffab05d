// The way in to every call, and the way out for errors and faults.
#include <execinfo.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

StandinTally standin_tally;
const char *standin_call = "";

static void (*fault_handler)(const StandinFault *fault);
static cudaError_t last_error;

static void start_watching(void)
{
    standin_watch_memory();
    standin_watch_gl();
}

void standin_start(void (*handler)(const StandinFault *fault))
{
    fault_handler = handler;
    start_watching();
}

cudaError_t standin_enter(const char *call)
{
    standin_call = call;
    start_watching();
    return cudaSuccess;
}

// ---- Faults -------------------------------------------------------------------------------------

StandinTrace standin_trace(void)
{
    StandinTrace trace;
    trace.depth = backtrace(trace.addresses, sizeof trace.addresses / sizeof *trace.addresses);
    for (int i = 0; i < trace.depth; i++) // a return address may belong to the next line
        trace.addresses[i] = (char *)trace.addresses[i] - 1;
    return trace;
}

void standin_report(Rule rule, const StandinTrace *trace, const char *format, ...)
{
    standin_unhide();
    StandinFault fault = {rule, "", trace ? *trace : standin_trace()};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.detail, sizeof fault.detail, format, arguments);
    va_end(arguments);

    if (fault_handler) {
        fault_handler(&fault);
        return;
    }
    fprintf(stderr, "CUDA stand-in: %s: %s\n", rules[rule].name, fault.detail);
    backtrace_symbols_fd(fault.trace.addresses, fault.trace.depth, fileno(stderr));
    abort();
}

__attribute__((noinline)) void standin_report_signal(Rule rule, const char *detail)
{
    standin_unhide();
    StandinTrace trace = standin_trace();
    // After the handler and its trampoline comes the interrupted instruction itself, which
    // is no return address, and so needed no correction.
    for (int i = 0; i + 1 < trace.depth; i++) {
        if (trace.addresses[i] == (char *)__builtin_return_address(0) - 1 && i + 2 < trace.depth)
            trace.addresses[i + 2] = (char *)trace.addresses[i + 2] + 1;
    }
    standin_report(rule, &trace, "%s", detail);
}

cudaError_t standin_refuse(cudaError_t error)
{
    return last_error = error;
}

cudaError_t standin_fault(Rule rule, cudaError_t error, const char *format, ...)
{
    char detail[sizeof(StandinFault){0}.detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    standin_report(rule, NULL, "%s %s", standin_call, detail);
    return standin_refuse(error);
}

cudaError_t standin_need(const void *pointer)
{
    if (pointer)
        return cudaSuccess;
    standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                  "was given NULL where it needs the address of a variable");
    return cudaErrorInvalidValue;
}

void standin_count_host_copy(const char *call, size_t size)
{
    standin_tally.host_bytes += size;
    if (size > standin_tally.largest_copy) {
        standin_tally.largest_copy = size;
        standin_tally.largest_copy_call = call;
        standin_tally.largest_copy_trace = standin_trace();
    }
}

// ---- Errors -------------------------------------------------------------------------------------

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
#define NAME(name, value, text) error == (name) ? #name:
    return STANDIN_ERRORS(NAME) "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error)
{
#define TEXT(name, value, text) error == (name) ? (text):
    return STANDIN_ERRORS(TEXT) "unrecognized error code";
}
