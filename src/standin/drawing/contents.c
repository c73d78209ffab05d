#include "contents.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES_OF_GRACE = 3 };

bool standin_should_examine(GlObject *object)
{
    if (!object || object->is_mapped || !object->content.has_changed)
        return false;
    object->content.was_examined = true;
    return true;
}

void standin_content_fault(GlObject *object, Rule rule, bool may_pass, const char *format, ...)
{
    ContentState *content = &object->content;
    StandinFault fault = {.rule = rule, .trace = standin_trace()};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.detail, sizeof fault.detail, format, arguments);
    va_end(arguments);

    content->has_failed = true;
    if (may_pass && !content->is_settled) {
        content->doubt = fault;
        content->doubt_count++;
    } else {
        standin_report(rule, &fault.trace, "%s", fault.detail);
    }
}

void standin_tell_doubts(GlObject *object)
{
    ContentState *content = &object->content;
    for (; content->doubt_count > 0; content->doubt_count--)
        standin_report(content->doubt.rule, &content->doubt.trace, "%s", content->doubt.detail);
    content->is_settled = true;
}

static void settle(GlObject *object, bool is_last)
{
    ContentState *content = &object->content;
    // CUDA writes what it has registered at any time, so that is examined in every frame.
    if (content->was_examined && !content->has_failed)
        *content = (ContentState){.is_settled = true, .has_changed = object->registrations > 0};
    if (content->was_examined && content->doubt_count > 0)
        content->doubtful_frames++;
    if (content->doubtful_frames >= FRAMES_OF_GRACE || is_last)
        standin_tell_doubts(object);
    content->was_examined = content->has_failed = false;
}

void standin_settle_contents(bool is_last)
{
    for (Object *object = standin_objects; object; object = object->older) {
        if (object->kind == KIND_GL_BUFFER || object->kind == KIND_GL_TEXTURE)
            settle((GlObject *)object, is_last);
    }
}

bool standin_is_poison(const void *word)
{
    uint32_t bits;
    memcpy(&bits, word, sizeof bits);
    return bits == POISON_FRESH || bits == POISON_DISCARDED;
}
