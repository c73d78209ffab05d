// Skips ahead in Marsaglia's XORWOW generator, which is cuRAND's default.
//
// A step is linear in the state's 160 bits, and so is a matrix. Squaring it doubles the distance.
#include <pthread.h>
#include <string.h>

#include "standin/include/standin_kernels.h"

enum { WORDS = 5, BITS = 32 * WORDS, SEQUENCE_LOG2 = 67, POWERS = SEQUENCE_LOG2 + 64 };

typedef struct XorwowState {
    unsigned words[WORDS];
} XorwowState;

static XorwowState powers[POWERS][BITS]; // what becomes of each single bit after 2^n steps

static XorwowState apply(const XorwowState *matrix, XorwowState state)
{
    XorwowState result = {{0}};
    for (int word = 0; word < WORDS; word++) {
        for (unsigned bits = state.words[word]; bits; bits &= bits - 1) {
            const XorwowState *column = &matrix[32 * word + __builtin_ctz(bits)];
            for (int i = 0; i < WORDS; i++)
                result.words[i] ^= column->words[i];
        }
    }
    return result;
}

static void make_powers(void)
{
    for (int bit = 0; bit < BITS; bit++) {
        powers[0][bit].words[bit / 32] = 1U << bit % 32;
        standin_xorwow_step(powers[0][bit].words);
    }
    for (int n = 1; n < POWERS; n++) {
        for (int bit = 0; bit < BITS; bit++)
            powers[n][bit] = apply(powers[n - 1], powers[n - 1][bit]);
    }
}

void standin_xorwow_skip(unsigned *words, unsigned long long sequences, unsigned long long steps)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_powers);
    XorwowState state;
    memcpy(&state, words, sizeof state);
    for (; sequences; sequences &= sequences - 1)
        state = apply(powers[SEQUENCE_LOG2 + __builtin_ctzll(sequences)], state);
    for (; steps; steps &= steps - 1)
        state = apply(powers[__builtin_ctzll(steps)], state);
    memcpy(words, &state, sizeof state);
}
