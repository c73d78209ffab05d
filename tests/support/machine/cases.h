// For test programs on the stand-in. Each case gets a sound machine, and must leave nothing behind.
#pragma once

#include "machine.h"
#include "tests/support/host.h"

#define on_standin(test)                                                                           \
    {                                                                                              \
        .name = #test " on the stand-in", .test_func = (test), .setup_func = start_case,           \
        .teardown_func = end_case                                                                  \
    }

static inline void assert_nothing_left(void)
{
    const char *leak = take_leak();
    if (leak)
        fail_msg("%s is left, after a failure of %s", leak,
                 ledger.failed_call ? ledger.failed_call : "no call");
    assert_no_gl_error();
}

static inline int start_case(void **state)
{
    *state = open_context(CORE, NULL);
    reset_machine();
    return 0;
}

static inline int end_case(void **state)
{
    assert_nothing_left();
    close_context(*state);
    return 0;
}
