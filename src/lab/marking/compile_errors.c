#include "compile_errors.h"

#include <stdlib.h>

#include "common/text.h"

enum { MAX_ERRORS = 4 };

static const char *const legacy_names[] = {
    "cudaGL*BufferObject*", "cudaGLSetGLDevice", "cudaBindSurface*",  "cudaBindTexture*",
    "cudaThread*",          "surfaceReference",  "cudaMemcpyToArray", NULL};

// Messages that would speak of the stand-in, or leave a beginner none the wiser.
static const struct {
    const char *part, *plainly;
} retellings[] = {
    {"(standin::Typed<", "the launch's arguments do not fit the kernel's parameters"},
    {"standin::Shape", "a launch takes a grid and a block, as in <<<grid, block>>>"},
    {"function-definition is not allowed here", "this is inside a function: a } is missing above"},
    {"is not valid in an identifier", "a character here is not C, as happens in text pasted from a "
                                      "PDF or a web page; type the line again"},
};

static const char *retell(const char *message)
{
    for (size_t i = 0; i < G_N_ELEMENTS(retellings); i++) {
        if (strstr(message, retellings[i].part))
            return retellings[i].plainly;
    }
    return message;
}

static char *describe_error(const LabFile *source, const char *file, int line, const char *message)
{
    g_autofree char *quoted = g_str_equal(file, ANSWER) ? lab_file_line(source, line) : NULL;
    if (quoted)
        return g_strdup_printf("\nline %d: %.200s\n    %s", line, message, quoted);
    if (!g_str_has_suffix(file, "calls_from_swell.h"))
        return g_strdup_printf("\n%.200s", message);
    if (g_str_has_prefix(message, "expected "))
        return g_strdup("\nthe file ends too soon: most likely a } is missing");
    return g_strdup_printf("\n%.200s: swell uses it, so keep it as the starter has it", message);
}

Finding explain_errors(const LabFile *source, const ChildResult *outcome)
{
    g_autofree char *log = printable(outcome->printed->str, outcome->printed->len, 1 << 16);
    g_autoptr(GRegex) pattern =
        g_regex_new("^([^:(\\n]+)[:(](\\d+)[:)][\\d: ]*(?:fatal )?error: (.*?)(?: \\[-f\\S+\\])?$",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int first_line = 0, count = 0;
    for (g_regex_match(pattern, log, 0, &match); g_match_info_matches(match) && count < MAX_ERRORS;
         g_match_info_next(match, NULL), count++) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        int line = (int)strtol(parts[2], NULL, 10);
        g_autofree char *entry = describe_error(source, parts[1], line, retell(parts[3]));
        if (!g_str_has_suffix(text->str, entry))
            g_string_append(text, entry);
        if (!first_line && g_str_equal(parts[1], ANSWER))
            first_line = line;
    }

    int legacy_line = 0;
    g_autofree char *legacy = lab_file_uses(source, legacy_names, &legacy_line);
    bool is_legacy = legacy && strstr(log, legacy);
    Finding finding = is_legacy ? make_finding(RULE_LEGACY_CALL, "%s has to be ported", legacy)
                      : count
                          ? make_finding(RULE_COMPILE_ERROR, "the compiler says:%s", text->str)
                          : make_finding(RULE_COMPILE_ERROR, "the compiler %s\n%.600s",
                                         outcome->timed_out ? "ran out of time" : "failed", log);
    finding.line = is_legacy ? legacy_line : first_line;
    return finding;
}
