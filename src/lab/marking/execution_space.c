#include "execution_space.h"

#include "standin/driver/tokens.h"

enum { HOST = 1, DEVICE = 2, GLOBAL = 4 };

typedef struct Body {
    long first, last; // its braces
    bool on_device;
} Body;

typedef struct Outline {
    GArray *tokens;
    GArray *bodies;
    GHashTable *spaces; // of each function's name, over all of its overloads
} Outline;

static char *text_at(const GArray *tokens, long index)
{
    Token token = g_array_index(tokens, Token, index);
    return g_strndup(token.start, token.length);
}

static bool is_name(const GArray *tokens, long index)
{
    return g_array_index(tokens, Token, index).kind == TOKEN_NAME;
}

static int space_at(const GArray *tokens, long index)
{
    return token_is(tokens, index, "__global__")   ? GLOBAL
           : token_is(tokens, index, "__device__") ? DEVICE
                                                   : 0;
}

static bool could_mislead(const GArray *all, const GArray *outside_directives)
{
    long hidden = 0;
    for (long i = 0; i < all->len; i++) {
        if (token_is(all, i, "#") && (token_is(all, i + 1, "if") || token_is(all, i + 1, "ifdef") ||
                                      token_is(all, i + 1, "ifndef")))
            return true;
        hidden += space_at(all, i);
    }
    for (long i = 0; i < outside_directives->len; i++)
        hidden -= space_at(outside_directives, i);
    return hidden != 0;
}

static void add_space(Outline *outline, long name_index, int space)
{
    char *name = text_at(outline->tokens, name_index);
    int *known = g_hash_table_lookup(outline->spaces, name);
    int both = space | (known ? *known : 0);
    g_hash_table_insert(outline->spaces, name, g_memdup2(&both, sizeof both));
}

// What has been read since the last ; or brace.
typedef struct Declaration {
    int space;
    long name; // the last before a parenthesis, or 0
    bool may_be_function;
} Declaration;

static void read_token(Outline *outline, Declaration *declaration, long i, bool in_parentheses)
{
    const GArray *tokens = outline->tokens;
    declaration->space |= space_at(tokens, i);
    if (token_is(tokens, i, "struct") || token_is(tokens, i, "constexpr")) // needs no call
        declaration->may_be_function = false;
    if (i == 0 || in_parentheses || !is_name(tokens, i) || !token_is(tokens, i + 1, "("))
        return;
    declaration->name = i;
    if (declaration->space)
        add_space(outline, i, declaration->space);
}

// Anything that might be a device function is taken for one. A host function has to be a plain
// definition at the outermost level: a type, a name, parameters and a brace.
static void read_outline(Outline *outline)
{
    const GArray *tokens = outline->tokens;
    const Declaration fresh = {.may_be_function = true};
    Declaration declaration = fresh;
    Body body = {0};
    for (long i = 0, braces = 0, parentheses = 0; i < tokens->len; i++) {
        read_token(outline, &declaration, i, parentheses > 0);
        parentheses += token_is(tokens, i, "(") - token_is(tokens, i, ")");
        if (token_is(tokens, i, "{") && braces++ == 0) {
            body = (Body){i, i, declaration.space != 0};
            if (!declaration.space && declaration.may_be_function && declaration.name &&
                is_name(tokens, declaration.name - 1) && token_is(tokens, i - 1, ")"))
                add_space(outline, declaration.name, HOST);
        }
        if (token_is(tokens, i, "}") && --braces == 0) {
            body.last = i;
            g_array_append_val(outline->bodies, body);
        }
        if (token_is(tokens, i, ";") || token_is(tokens, i, "{") || token_is(tokens, i, "}"))
            declaration = fresh;
    }
}

static Finding check_use(const LabFile *source, const Outline *outline, long index, bool on_device)
{
    const GArray *tokens = outline->tokens;
    bool launched = token_is(tokens, index + 1, "<") && token_is(tokens, index + 2, "<") &&
                    token_is(tokens, index + 3, "<");
    bool called = token_is(tokens, index + 1, "(") &&
                  (!is_name(tokens, index - 1) || token_is(tokens, index - 1, "return"));
    bool qualified = token_is(tokens, index - 1, ".") || token_is(tokens, index - 1, ">") ||
                     token_is(tokens, index - 1, ":");
    if (!is_name(tokens, index) || !(launched || called) || qualified)
        return (Finding){0};

    g_autofree char *name = text_at(tokens, index);
    const int *space = g_hash_table_lookup(outline->spaces, name);
    const char *mistake = !space                           ? NULL
                          : launched && !(*space & GLOBAL) ? "is launched, so it must be __global__"
                          : on_device && *space == HOST
                              ? "is called on the device, so it must be __device__"
                              : NULL;
    if (!mistake)
        return (Finding){0};
    int line = lab_file_line_of(source, g_array_index(tokens, Token, index).start);
    g_autofree char *quoted = lab_file_line(source, line);
    Finding finding =
        make_finding(RULE_COMPILE_ERROR, "nvcc would refuse it:\nline %d: %s %s\n    %s", line,
                     name, mistake, quoted);
    finding.line = line;
    return finding;
}

Finding check_spaces(const LabFile *source)
{
    g_autoptr(GArray) tokens = tokenise(source->text, strlen(source->text), true);
    g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(Body));
    g_autoptr(GHashTable) spaces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Outline outline = {tokens, bodies, spaces};
    if (!could_mislead(source->tokens, tokens))
        read_outline(&outline);
    for (guint i = 0; i < bodies->len; i++) {
        Body body = g_array_index(bodies, Body, i);
        for (long index = body.first + 1; index < body.last; index++) {
            Finding finding = check_use(source, &outline, index, body.on_device);
            if (finding.rule)
                return finding;
        }
    }
    return (Finding){0};
}

// What follows __device__ is a function if a ( comes before any = or ;.
static bool declares_function(const GArray *tokens, long after)
{
    enum { LONGEST_TYPE = 32 };
    for (long i = after + 1; i < after + LONGEST_TYPE; i++) {
        if (token_is(tokens, i, "=") || token_is(tokens, i, ";") || token_is(tokens, i, "[") ||
            token_is(tokens, i, "#") || token_is(tokens, i, "{") ||
            token_is(tokens, i, "__align__") || token_is(tokens, i, "alignas"))
            return false;
        if (token_is(tokens, i, "(") || token_is(tokens, i, "operator"))
            return true;
    }
    return false;
}

bool has_device_variables(const LabFile *source)
{
    const GArray *tokens = source->tokens;
    for (long i = 0; i < tokens->len; i++) {
        if (token_is(tokens, i, "__constant__") || token_is(tokens, i, "__managed__") ||
            (token_is(tokens, i, "__device__") && !declares_function(tokens, i)))
            return true;
    }
    return false;
}
