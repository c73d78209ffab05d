// A compiler in a user's own folder, as from conda, works inside the sandbox.
#include "tests/support/lab.h"

static void the_sandbox_sees_its_headers_and_nothing_beside_them(void **state G_GNUC_UNUSED)
{
    require_sandbox();
    run_ok("mkdir -p env/bin env/include && echo '#define IS_OWN' >env/include/own.h && "
           "touch env/secret.h && printf '#!/bin/sh\\nexec /usr/bin/clang++ -isystem %%s \"$@\"' "
           "$PWD/env/include >env/bin/clang++ && chmod +x env/bin/clang++");
    write_scratch("own.cu",
                  text_of("%s\n#include <own.h>\n#if __has_include(\"%s\")\n#error\n#endif\n",
                          answer_text("03-zero-copy/wave"), scratch("env/secret.h")));
    assert_contains(run_ok("PATH=$PWD/env/bin:$PATH swell lab grade 3 own.cu").out,
                    "\"own.cu\",10,10,0,graded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sandbox_sees_its_headers_and_nothing_beside_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
