// Reads part of a GL buffer a piece at a time, so that a buffer of any size costs the host little.
//
//     Readback piece = readback_begin(buffer, 0, count);
//     while (readback_next(&piece))
//         use(piece.values, piece.first, piece.count);
//     return readback_end(&piece, error);
#pragma once

#include "swell.h"

typedef struct Float4 {
    float x, y, z, w;
} Float4;

typedef struct Readback {
    const Float4 *values;  // valid until the next call
    uint64_t first, count; // which of the buffer's values they are

    SwellBuffer source;
    uint64_t end;
    unsigned staging[2]; // OpenGL fills one while the caller reads the other
    int turn;
    bool failed;
} Readback;

Readback readback_begin(SwellBuffer buffer, uint64_t first, uint64_t count);
bool readback_next(Readback *readback);

// False if the reading had failed. It is fine to end early.
bool readback_end(Readback *readback, SwellError *error);
