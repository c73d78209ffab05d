// The way in to every call, and the way out for errors and faults.
#include <stdarg.h>
#include <stdio.h>

#include "internal.h"

const char *standin_call = "";

static cudaError_t last_error;

static void start_watching(void)
{
    standin_watch_memory();
    standin_watch_gl();
}

void standin_start(StandinHandler *handler)
{
    standin_set_handler(handler);
    start_watching();
}

cudaError_t standin_enter(const char *call)
{
    standin_call = call;
    start_watching();
    return cudaSuccess;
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
