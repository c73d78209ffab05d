#include "compile_errors.h"

#include <stdlib.h>

enum { MAX_ERRORS = 4 };

static const char *const legacy_names[] = {
    "cudaGL*BufferObject*", "cudaGLSetGLDevice", "cudaBindSurface*",  "cudaBindTexture*",
    "cudaThread*",          "surfaceReference",  "cudaMemcpyToArray", NULL};

static void add_error(GString *text, const Source *source, const char *file, int line,
                      const char *message)
{
    g_autofree char *quoted = g_str_equal(file, ANSWER) ? source_line(source, line) : NULL;
    if (strstr(message, "(standin::Typed<"))
        message = "the launch's arguments do not fit the kernel's parameters";
    if (strstr(message, "is not valid in an identifier"))
        message = "a character here is not C, as happens in text pasted from a PDF or a web page; "
                  "type the line again";
    g_autofree char *entry =
        quoted ? g_strdup_printf("\nline %d: %.200s\n    %s", line, message, quoted)
        : g_str_has_suffix(file, "calls_from_swell.h")
            ? g_strdup_printf("\n%.200s: swell uses it, so keep it as the starter has it", message)
            : g_strdup_printf("\n%.200s", message);
    if (!g_str_has_suffix(text->str, entry))
        g_string_append(text, entry);
}

Finding explain_errors(const Source *source, const Outcome *outcome)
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
        add_error(text, source, parts[1], line, parts[3]);
        if (!first_line && g_str_equal(parts[1], ANSWER))
            first_line = line;
    }

    int legacy_line = 0;
    g_autofree char *legacy = source_uses(source, legacy_names, &legacy_line);
    bool is_legacy = legacy && strstr(log, legacy);
    Finding finding = is_legacy ? make_finding(RULE_LEGACY_CALL, "%s has to be ported", legacy)
                      : count
                          ? make_finding(RULE_COMPILE_ERROR, "the compiler says:%s", text->str)
                          : make_finding(RULE_COMPILE_ERROR, "the compiler %s\n%.600s",
                                         outcome->timed_out ? "ran out of time" : "failed", log);
    finding.line = is_legacy ? legacy_line : first_line;
    return finding;
}
