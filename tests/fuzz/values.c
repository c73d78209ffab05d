// A libFuzzer target for the value parsers. With clang and its runtime (libclang-rt-dev):
//
//     clang -g -fsanitize=fuzzer,address,undefined -Isrc -Isrc/lib -o build/fuzz-values
//         tests/fuzz/values.c src/common/options/values.c $(pkg-config --cflags --libs glib-2.0)
//     build/fuzz-values -max_total_time=120 -max_len=48
#include <stdlib.h>

#include "value_properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)bytes : "", size);
    if (!value_properties_hold(text))
        abort();
    return 0;
}
