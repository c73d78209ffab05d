// Splits C++ into tokens, only as finely as is needed to tell code from comments and literals.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum TokenKind {
    TOKEN_NAME,
    TOKEN_LITERAL,
    TOKEN_SYMBOL, // always one character: >> is two
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *start;
    size_t length;
} Token;

// An array of Token, which point into the text. Any bytes are accepted. Directives are the
// lines that start with #, as the line markers and pragmas in preprocessed text do.
GArray *tokenise(const char *text, size_t length, bool skip_directives);

// Whether there is such a token, with this text. The index may be out of range.
bool token_is(const GArray *tokens, long index, const char *text);
