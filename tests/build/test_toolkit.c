// The search for a CUDA Toolkit, through make and through lab --gpu. A script plays each toolkit,
// with the faults that real ones have.
#include "tests/support/support.h"

// `fault` is shell code that sees nvcc's arguments. Each compile adds a line to the file
// `compiles`.
static void add_toolkit(const char *name, const char *release, const char *fault)
{
    run_ok("mkdir -p %s/bin", name);
    write_scratch(text_of("%s/bin/nvcc", name),
                  text_of("#!/bin/sh\n"
                          "case \"$*\" in\n"
                          "*--version*) echo 'Cuda compilation tools, release %s, V1'; exit;;\n"
                          "*--list-gpu-code*) echo sm_50; exit;;\n"
                          "*--dryrun*) exit;;\n"
                          "esac\n"
                          "echo \"$*\" >>'%s'\n"
                          "fail() { echo \"$1\" >&2; exit 1; }\n"
                          "%s\n",
                          release, scratch("compiles"), fault));
    run_ok("chmod +x %s/bin/nvcc", name);
}

#define NEEDS(flags, message) "case \"$*\" in *'" flags "'*) ;; *) fail '" message "';; esac; "
#define NEEDS_GCC_3 NEEDS("-ccbin g++-3", "#error -- gcc versions later than 3 are not supported!")
#define NEEDS_OLD_GLIBC NEEDS("-U_GNU_SOURCE", "mathcalls.h(79): error: cospi is incompatible")

// The machine's own toolkits refuse the made-up flag, so only those of the test can work.
static Run run_with(const char *variables, const char *command)
{
    return run("export XDG_CACHE_HOME=$PWD/cache NVCC_APPEND_FLAGS=--no-such-flag CUDA_HOME= NVCC= "
               "CUDA= MAKEFLAGS= MAKELEVEL=; unset CUDA_ARCH; export %s; %s",
               variables, command);
}

static const char *make_says(const char *variables)
{
    Run result = run_with(variables, "make -C \"$ROOT\" BUILD=\"$PWD/build\" say-toolkit");
    assert_int_equal(result.status, 0);
    return result.out;
}

static int start_afresh(void **state G_GNUC_UNUSED)
{
    return run("rm -rf ./*").status;
}

static void the_first_toolkit_that_works_is_taken(void **state G_GNUC_UNUSED)
{
    add_toolkit("old", "11.5", "");
    add_toolkit("broken", "13.0", "fail 'fatal error: nvrtc.h: No such file'");
    add_toolkit("good", "11.8", "");
    add_toolkit("later", "12.0", "");
    const char *said =
        make_says("CUDA_HOME=$PWD/old PATH=$PWD/broken/bin:$PWD/good/bin:$PWD/later/bin:$PATH");
    assert_contains(said, "old/bin/nvcc is CUDA 11.5, and swell needs 11.8 or later");
    assert_contains(said, "broken/bin/nvcc cannot compile a small program: fatal error: nvrtc.h");
    assert_contains(said,
                    text_of("CUDA 11.8 at %s: building the interop", scratch("good/bin/nvcc")));
    assert_contains(make_says("CUDA_HOME=$PWD/later PATH=$PWD/good/bin:$PATH"), "CUDA 12.0 at");
    assert_contains(make_says("CUDA_HOME=$PWD/later NVCC=$PWD/good/bin/nvcc"), "CUDA 11.8 at");
}

static void a_new_gcc_and_a_new_glibc_are_worked_around(void **state G_GNUC_UNUSED)
{
    add_toolkit("cuda", "12.4", NEEDS_GCC_3 NEEDS_OLD_GLIBC);
    const char *variables = "PATH=$PWD/cuda/bin:$PATH";
    const char *said = make_says(variables);
    assert_contains(said, "building the cpu path alone");
    assert_contains(said, "CUDA 12.4 at");

    run_ok("ln -s \"$(command -v g++)\" cuda/bin/g++-3");
    assert_contains(make_says(variables),
                    "nvcc -ccbin g++-3 -U_GNU_SOURCE -D_DEFAULT_SOURCE: building the interop");
}

static void the_missing_compiler_is_named(void **state G_GNUC_UNUSED)
{
    add_toolkit("cuda", "12.4", NEEDS_GCC_3);
    assert_contains(make_says("CUDA_HOME=$PWD/cuda"), "install the package g++-3.");
}

static void a_link_is_followed_and_a_space_is_explained(void **state G_GNUC_UNUSED)
{
    add_toolkit("cuda", "12.4", "");
    run_ok("mkdir bin && ln -s ../cuda/bin/nvcc bin && cp -r cuda 'my cuda'");
    const char *said = make_says("CUDA_HOME=\"$PWD/my cuda\" PATH=\"$PWD/bin:$PATH\"");
    assert_contains(said, "my cuda/bin/nvcc has a space in its path");
    assert_contains(said, "/cuda/bin/nvcc: building the interop");
}

static void a_toolkit_is_tried_again_only_when_it_changes(void **state G_GNUC_UNUSED)
{
    add_toolkit("cuda", "12.0", "");
    make_says("CUDA_HOME=$PWD/cuda");
    assert_contains(make_says("CUDA_HOME=$PWD/cuda"), "building the interop");
    assert_string_equal(run_ok("wc -l <compiles").out, "1\n");
    add_toolkit("cuda", "12.0", "fail 'error: half removed'");
    assert_contains(make_says("CUDA_HOME=$PWD/cuda"), "half removed");
}

static void arm_gets_code_for_every_gpu(void **state G_GNUC_UNUSED)
{
    add_toolkit("cuda", "12.6", "");
    assert_contains(make_says("CUDA_HOME=$PWD/cuda MACHINE=aarch64"), "(all).");
    assert_contains(make_says("CUDA_HOME=$PWD/cuda MACHINE=x86_64"), "(all-major).");
    if (run("command -v nvcc").status == 0) // Jetson Orin is sm_87
        assert_contains(run_ok("nvcc -arch=all --dryrun -fatbin -x cu /dev/null").err, "sm_87");
}

static void lab_gpu_makes_the_same_search(void **state G_GNUC_UNUSED)
{
    const char *check = "swell lab check --gpu \"$ROOT\"/labs/02-any-size/grid.cu";
    add_toolkit("broken", "13.0", "fail 'error: half removed'");
    Run refused = run_with("CUDA_HOME=$PWD/broken", check);
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "half removed");
    assert_string_equal(refused.out, ""); // no mark

    add_toolkit("good", "12.9", NEEDS_OLD_GLIBC);
    run_with("CUDA_HOME=$PWD/broken PATH=$PWD/good/bin:$PATH", check);
    assert_contains(run_ok("cat compiles").out, "-U_GNU_SOURCE -D_DEFAULT_SOURCE -arch=native");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_first_toolkit_that_works_is_taken, start_afresh),
        cmocka_unit_test_setup(a_new_gcc_and_a_new_glibc_are_worked_around, start_afresh),
        cmocka_unit_test_setup(the_missing_compiler_is_named, start_afresh),
        cmocka_unit_test_setup(a_link_is_followed_and_a_space_is_explained, start_afresh),
        cmocka_unit_test_setup(a_toolkit_is_tried_again_only_when_it_changes, start_afresh),
        cmocka_unit_test_setup(arm_gets_code_for_every_gpu, start_afresh),
        cmocka_unit_test_setup(lab_gpu_makes_the_same_search, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
