// Runs the threads of one block.
#pragma once

// Runs the block that standin_worker and standin_place name.
void standin_run_block(void);
