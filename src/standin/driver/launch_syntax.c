#include "launch_syntax.h"

#include <string.h>

#include "tokens.h"

enum { NOT_FOUND = -1, LONGEST_PART = 400 }; // tokens in a kernel's name, or between the chevrons

static Token token(const GArray *tokens, long index)
{
    return g_array_index(tokens, Token, index);
}

// Some editors space the chevrons out, as << < and >> >, and nvcc accepts that.
static bool is_triple(const GArray *tokens, long first, const char *chevron)
{
    return token_is(tokens, first, chevron) && token_is(tokens, first + 1, chevron) &&
           token_is(tokens, first + 2, chevron);
}

static int nesting(const GArray *tokens, long index)
{
    Token at = token(tokens, index);
    if (at.kind != TOKEN_SYMBOL)
        return 0;
    return *at.start == '(' || *at.start == '[' || *at.start == '{'   ? 1
           : *at.start == ')' || *at.start == ']' || *at.start == '}' ? -1
                                                                      : 0;
}

// In a longer run of >, the others close a template's arguments.
static long find_closing_chevrons(const GArray *tokens, long first)
{
    int depth = 0;
    for (long i = first; i < tokens->len && i < first + LONGEST_PART && depth >= 0; i++) {
        if (depth == 0 && token_is(tokens, i, ";"))
            break;
        if (depth == 0 && is_triple(tokens, i, ">") && token_is(tokens, i + 3, "("))
            return i;
        depth += nesting(tokens, i);
    }
    return NOT_FOUND;
}

// The token that opens the brackets, or the template arguments, that `last` closes.
static long find_opening(const GArray *tokens, long last, long limit)
{
    int depth = 0, angles = 0;
    for (long i = last; i >= limit; i--) {
        depth -= nesting(tokens, i);
        if (depth == 0)
            angles += token_is(tokens, i, ">") - token_is(tokens, i, "<");
        if (depth == 0 && angles == 0)
            return i;
    }
    return NOT_FOUND;
}

static bool is_identifier(const GArray *tokens, long index)
{
    const char *const before_statements[] = {"if", "else", "for", "while", "do", "return"};
    for (size_t i = 0; i < G_N_ELEMENTS(before_statements); i++) {
        if (token_is(tokens, index, before_statements[i]))
            return false;
    }
    return index >= 0 && token(tokens, index).kind == TOKEN_NAME &&
           !token_is(tokens, index, "operator");
}

// One of name, name<arguments>, name(arguments) or (expression), with any [subscripts] after it.
static long find_part(const GArray *tokens, long last, long limit)
{
    while (last >= limit && token_is(tokens, last, "]"))
        last = find_opening(tokens, last, limit) - 1;
    if (last >= limit && token_is(tokens, last, ")")) {
        long open = find_opening(tokens, last, limit);
        return open > limit && is_identifier(tokens, open - 1) ? open - 1 : open;
    }
    if (last >= limit && token_is(tokens, last, ">"))
        last = find_opening(tokens, last, limit) - 1;
    return last >= limit && is_identifier(tokens, last) ? last : NOT_FOUND;
}

// The first token of the kernel's name: parts joined by ::, . or ->.
static long find_name(const GArray *tokens, long last, long limit)
{
    long first = find_part(tokens, last, limit);
    while (first > limit) {
        bool scope = token_is(tokens, first - 2, ":") && token_is(tokens, first - 1, ":");
        bool arrow = token_is(tokens, first - 2, "-") && token_is(tokens, first - 1, ">");
        long joint = scope || arrow ? first - 2 : first - 1;
        if (joint < limit || !(scope || arrow || token_is(tokens, joint, ".")))
            break;
        // Before a leading :: stands the end of something else, such as `if (ready)`.
        bool leading = scope && token_is(tokens, joint - 1, ")");
        long outer = leading ? NOT_FOUND : find_part(tokens, joint - 1, limit);
        if (outer == NOT_FOUND)
            return scope ? joint : NOT_FOUND;
        first = outer;
    }
    return first;
}

// The tokens on one line. NULL if one of them, such as a raw string, spans lines itself.
static char *spell(const GArray *tokens, long first, long last)
{
    GString *text = g_string_new(NULL);
    for (long i = first; i <= last; i++) {
        Token part = token(tokens, i);
        if (i > first && token(tokens, i - 1).start + token(tokens, i - 1).length != part.start)
            g_string_append_c(text, ' ');
        g_string_append_len(text, part.start, (gssize)part.length);
    }
    return g_string_free(text, memchr(text->str, '\n', text->len) != NULL);
}

typedef struct Writer {
    GString *out;
    const char *copied; // up to here
} Writer;

static void copy_to(Writer *writer, const char *position)
{
    g_string_append_len(writer->out, writer->copied, position - writer->copied);
    writer->copied = position;
}

// Keeps what lies between the three, which may be a line's end.
static void replace_chevrons(Writer *writer, const GArray *tokens, long first, const char *with)
{
    for (long i = first; i < first + 3; i++) {
        copy_to(writer, token(tokens, i).start);
        writer->copied++;
    }
    g_string_append(writer->out, with);
}

GString *rewrite_launches(const char *text, size_t length)
{
    g_autoptr(GArray) tokens = tokenise(text, length, true);
    Writer writer = {g_string_sized_new(length), text};
    for (long open = 1, unused = 0; open < tokens->len; open++) {
        if (!is_triple(tokens, open, "<"))
            continue;
        long first = find_name(tokens, open - 1, MAX(unused, open - LONGEST_PART));
        long close = first == NOT_FOUND ? NOT_FOUND : find_closing_chevrons(tokens, open + 3);
        g_autofree char *name = close == NOT_FOUND ? NULL : spell(tokens, first, open - 1);
        if (!name)
            continue;

        copy_to(&writer, token(tokens, first).start);
        g_string_append_printf(writer.out,
                               " ::standin::launch([&](auto swell_f) -> decltype(swell_f(%s)) { "
                               "return swell_f(%s); }, [&](auto... swell_a) -> void { ",
                               name, name);
        replace_chevrons(&writer, tokens, open, "(swell_a...); }, ::standin::Shape(");
        replace_chevrons(&writer, tokens, close, "))");
        open = unused = close + 3;
    }
    copy_to(&writer, text + length);
    return writer.out;
}
