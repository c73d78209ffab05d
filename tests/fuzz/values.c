// The values of options.
#include "fuzzer.h"
#include "value_properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = input_as_text(bytes, size);
    g_assert_true(value_properties_hold(text));
    return 0;
}
