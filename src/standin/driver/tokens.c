#include "tokens.h"

#include <string.h>

enum { LONGEST_DELIMITER = 16 }; // of a raw string

static bool in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

static const char *after(const char *at, const char *end, const char *ending, size_t length)
{
    const char *found = memmem(at, end - at, ending, length);
    return found ? found + length : end;
}

// Stops at the closing character or the end of the line, neither of which a backslash escapes.
static const char *after_escaped(const char *at, const char *end, char closing)
{
    while (at < end && *at != closing && *at != '\n')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end && *at != '\n' ? at + 1 : at;
}

static const char *after_raw_string(const char *quote, const char *end)
{
    const char *open = memchr(quote, '(', MIN(end - quote, LONGEST_DELIMITER + 2));
    if (!open)
        return quote + 1;
    char ending[LONGEST_DELIMITER + 2] = ")";
    size_t length = open - quote - 1;
    memcpy(ending + 1, quote + 1, length);
    ending[length + 1] = '"';
    return after(open, end, ending, length + 2);
}

static bool is_raw_prefix(const char *start, size_t length)
{
    return start[length - 1] == 'R' && (length == 1 || (length == 2 && strchr("LuU", *start)) ||
                                        (length == 3 && start[0] == 'u' && start[1] == '8'));
}

static Token token_at(const char *start, const char *end)
{
    const char *at = start + 1;
    TokenKind kind = TOKEN_LITERAL;
    if (*start == '"' || *start == '\'') {
        at = after_escaped(at, end, *start);
    } else if (g_ascii_isdigit(*start)) {
        while (at < end && (in_name(*at) || *at == '.' || *at == '\'')) // as in 1'000
            at++;
    } else if (in_name(*start)) {
        while (at < end && in_name(*at))
            at++;
        if (at < end && *at == '"' && is_raw_prefix(start, at - start))
            at = after_raw_string(at, end);
        else
            kind = TOKEN_NAME;
    } else {
        kind = TOKEN_SYMBOL;
    }
    return (Token){kind, start, at - start};
}

GArray *tokenise(const char *text, size_t length, bool skip_directives)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    for (const char *at = text, *end = text + length; at < end;) {
        char next = at + 1 < end ? at[1] : '\0';
        bool directive = skip_directives && *at == '#' && (at == text || at[-1] == '\n');
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (directive || (*at == '/' && next == '/')) {
            at = after_escaped(at, end, '\n');
        } else if (*at == '/' && next == '*') {
            at = after(at + 2, end, "*/", 2);
        } else {
            Token token = token_at(at, end);
            g_array_append_val(tokens, token);
            at += token.length;
        }
    }
    return tokens;
}

bool token_is(const GArray *tokens, long index, const char *text)
{
    if (index < 0 || index >= tokens->len)
        return false;
    Token token = g_array_index(tokens, Token, index);
    return *token.start == *text && token.length == strlen(text) &&
           memcmp(token.start, text, token.length) == 0;
}
