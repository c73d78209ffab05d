// NVIDIA's EGL driver, installed but not registered. Mesa's driver plays its part, under its name.
#include "tests/support/lab.h"

// Hides the files that register drivers.
#define UNREGISTERED                                                                               \
    "env -u __EGL_VENDOR_LIBRARY_FILENAMES bwrap --dev-bind / / --tmpfs /usr/share/glvnd "
#define RENDER "swell render --path cpu --grid 8 --size 32x32 -o wave.png"

static void an_unregistered_driver_is_found_unless_the_user_chose(void **state G_GNUC_UNUSED)
{
    require_sandbox();
    if (run(UNREGISTERED RENDER).status == 0)
        skip(); // this machine has NVIDIA's real driver
    run_ok("mkdir driver && ln -s \"$(gcc -print-file-name=libEGL_mesa.so.0)\" "
           "driver/libEGL_nvidia.so.0");
    run_ok("LD_LIBRARY_PATH=$PWD/driver " UNREGISTERED RENDER);

    Run chosen = run("LD_LIBRARY_PATH=$PWD/driver " UNREGISTERED
                     "--setenv __EGL_VENDOR_LIBRARY_FILENAMES /dev/null " RENDER);
    assert_int_equal(chosen.status, 1);
    assert_contains(chosen.err, "EGL finds no driver");
}

static void a_broken_driver_leaves_the_registered_ones(void **state G_GNUC_UNUSED)
{
    run_ok("mkdir broken && gcc -shared -x c /dev/null -o broken/libEGL_nvidia.so.0");
    run_ok("LD_LIBRARY_PATH=$PWD/broken:$LD_LIBRARY_PATH " RENDER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unregistered_driver_is_found_unless_the_user_chose),
        cmocka_unit_test(a_broken_driver_leaves_the_registered_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
