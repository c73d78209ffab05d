// Draws a grid as indexed lines or triangles, without an index for every vertex: the pattern is the
// same all over, so one short run of it is drawn again and again from different base vertices.
#pragma once

#include <GL/glew.h>

#include "swell.h"

typedef enum CellKind { CELLS_TRIANGLES, CELLS_ACROSS, CELLS_DOWN, CELL_KINDS } CellKind;

typedef struct Cells {
    struct {
        GLuint buffer;
        int width, count; // of the grid that it was made for; of the cells in it
    } runs[CELL_KINDS];
} Cells;

// The program and the vertex array must be bound.
bool draw_cells(Cells *cells, CellKind kind, int width, int height, SwellError *error);
void release_cells(Cells *cells);
