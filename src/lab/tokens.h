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

// An array of Token, which point into the text. Any bytes are accepted. Preprocessed text has
// line markers and pragmas between its tokens, which are left out.
GArray *tokenise(const char *text, size_t length, bool preprocessed);

// Whether there is such a token, with this text. The index may be out of range.
bool token_is(const GArray *tokens, long index, const char *text);
