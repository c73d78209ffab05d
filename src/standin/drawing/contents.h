// Decides when a buffer's or texture's contents are looked at, and when a fault in them is told.
//
// Many sound programs show one empty frame before their first kernel has run. So a fault of all
// the contents, in an object that has not yet been drawn well, waits a few frames for a sound one.
#pragma once

#include "standin/interop/gl_objects.h"

// True if they are new, or were faulty last time.
bool standin_should_examine(GlObject *object);

void standin_content_fault(GlObject *object, Rule rule, bool may_pass, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// Reports the fault that is waiting, if there is one.
void standin_tell_doubts(GlObject *object);

// Call at the end of each frame, and with `is_last` when the program ends.
void standin_settle_contents(bool is_last);

// Whether a word is one that the stand-in put in memory that nothing has written.
bool standin_is_poison(const void *word);
