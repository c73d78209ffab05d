#include "kernel_source.h"

#include <ctype.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/decode_text.h"
#include "lib/base/embed.h"
#include "lib/base/error.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

EMBED(packed_headers, "kernel_headers.bin"); // a name and a text for each, all ending in NUL

// A file's kind is told by the function that it defines.
static const struct {
    const char *type, *function, *macro, *use;
} kinds[] = {
    [SWELL_KIND_VERTICES] = {"float4", "vertex", "VERTICES", "vertex(0, 0, Params())"},
    [SWELL_KIND_PARTICLES] = {"Particle", "step", "PARTICLES",
                              "step(0, 0, Params(), seed(0, 0, Params()))"},
    [SWELL_KIND_PIXELS] = {"float4", "pixel", "PIXELS", "pixel(0, 0, Params())"},
};

Headers kernel_headers(void)
{
    Headers headers = {0};
    for (const char *at = packed_headers; *at && headers.count < MAX_HEADERS; headers.count++) {
        headers.names[headers.count] = at;
        headers.texts[headers.count] = at += strlen(at) + 1;
        at += strlen(at) + 1;
    }
    return headers;
}

// ---- Finding the function ----

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// The end of the comment, string, word or single character at `at`.
static const char *past_token(const char *at)
{
    if (starts_with(at, "//"))
        return strchrnul(at, '\n');
    if (starts_with(at, "/*"))
        return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
    const char *end = at + 1;
    if (*at == '"')
        return end + strcspn(end, "\"\n") + (end[strcspn(end, "\"\n")] == '"');
    while (is_in_word(*at) && is_in_word(*end))
        end++;
    return end;
}

static bool is_word(const char *at, const char *word)
{
    return starts_with(at, word) && !is_in_word(at[strlen(word)]);
}

// Returns where the function's name is, or NULL. Helpers come before their callers, so of several
// candidates the last one counts.
static const char *find_function(const char *text, SwellKind *kind)
{
    const char *found = NULL, *type = "", *name = "";
    for (const char *at = text; *at; at = past_token(at)) {
        if (isspace((unsigned char)*at) || starts_with(at, "//") || starts_with(at, "/*"))
            continue;
        for (size_t i = 0; *at == '(' && i < sizeof kinds / sizeof *kinds; i++) {
            if (is_word(type, kinds[i].type) && is_word(name, kinds[i].function)) {
                found = name;
                *kind = (SwellKind)i;
            }
        }
        if (!starts_with(at, "__") && !is_word(at, "inline")) { // these may follow the type too
            type = name;
            name = at;
        }
    }
    return found;
}

static bool lacks_brace(const char *text)
{
    int open = 0;
    for (const char *at = text; *at; at = past_token(at))
        open += (*at == '{') - (*at == '}');
    return open > 0;
}

static int line_of(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

// ---- The program ----

// The wrapper's types have names that people want for their own, so in the user's text those
// names stand for others.
#define LEND_NAMES                                                                                 \
    "#undef MESH\n#undef SHARED\n#undef VIEW\n#define Job Job_\n#define Moment Moment_\n"          \
    "#define Row Row_\n#define LaunchShape LaunchShape_\n#define Tile Tile_\n#define View View_\n"

// After the text comes a call of its function, on that function's line, so that wrong parameters
// or a missing brace are reported in the user's file.
static char *wrap(const KernelSource *source, int line)
{
    char *program = NULL;
    int length =
        asprintf(&program,
                 "#define SWELL_%s\n#include \"wrapper.h\"\n" LEND_NAMES "#line 1 \"%s\"\n%s\n\n"
                 "#line %d\n__device__ inline %s swell_calls_it_like_this(void) { return %s; }\n"
                 "#undef Job\n#undef Tile\n#include \"entry.h\"\n",
                 kinds[source->kind].macro, source->name, source->text, line,
                 kinds[source->kind].type, kinds[source->kind].use);
    return length < 0 ? NULL : program;
}

static char *quotable(const char *name)
{
    char *copy = strdup(name);
    for (char *at = copy; at && *at; at++)
        if (strchr("\"\\\n\r", *at))
            *at = '_';
    return copy;
}

bool source_read(KernelSource *source, const char *name, const char *bytes, size_t length,
                 SwellError *error)
{
    char *path = strdup(name);
    *source = (KernelSource){.name = quotable(name),
                             .folder = path ? strdup(dirname(path)) : NULL,
                             .text = decode_text(bytes, length)};
    free(path);
    if (!source->name || !source->folder)
        return FAIL(error, SWELL_ERROR_MEMORY, "out of memory");

    if (!source->text)
        return FAIL(error, SWELL_ERROR_COMPILE, "%s is not plain text; save it as UTF-8", name);

    const char *function = find_function(source->text, &source->kind);
    if (!function)
        return FAIL(error, SWELL_ERROR_COMPILE,
                    "%s:1: error: there is no kernel in this file. Define one of these:\n"
                    "  __device__ float4 vertex(int x, int y, Params p)\n"
                    "  __device__ float4 pixel(int x, int y, Params p)\n"
                    "  __device__ Particle step(int x, int y, Params p, Particle old), with seed",
                    name);
    source->program = wrap(source, line_of(source->text, function));
    return source->program || FAIL(error, SWELL_ERROR_MEMORY, "out of memory");
}

void source_free(KernelSource *source)
{
    free(source->name);
    free(source->folder);
    free(source->text);
    free(source->program);
}

static const char *hint_for(const KernelSource *source, const char *log)
{
    if (lacks_brace(source->text))
        return "\nIs a } missing?";
    if (strstr(log, "threadIdx") || strstr(log, "blockIdx"))
        return "\nUse x and y, which swell has worked out from threadIdx and blockIdx.";
    return "";
}

bool fail_with_log(const KernelSource *source, const char *log, SwellError *error)
{
    // After the user's mistake, what the wrapper makes of it is only noise.
    static const char *const noises[] = {"entry.h", "In file included from", "cc1plus:"};
    const char *first = strstr(log, " error"), *end = strchr(log, '\0');
    for (size_t i = 0; first && i < sizeof noises / sizeof *noises; i++) {
        const char *noise = strstr(first, noises[i]);
        const char *line = noise && noise < end ? memrchr(first, '\n', noise - first) : NULL;
        end = line ? line : end;
    }
    while (end > log && isspace((unsigned char)end[-1]))
        end--;
    return FAIL(error, SWELL_ERROR_COMPILE, "%s does not compile:\n%.*s%s", source->name,
                (int)(end - log), log, hint_for(source, log));
}
