// The rewriting of kernel<<<grid, block>>> into C++.
#include "standin/driver/launch_syntax.h"
#include "tests/support/support.h"

static const char *rewritten(const char *text)
{
    g_autoptr(GString) out = rewrite_launches(text, strlen(text));
    return text_of("%s", out->str);
}

static const char *as_launch(const char *name, const char *shape)
{
    return text_of(" ::standin::launch([&](auto swell_f) -> decltype(swell_f(%s)) { return "
                   "swell_f(%s); }, [&](auto... swell_a) -> void { %s(swell_a...); }, "
                   "::standin::Shape(%s))",
                   name, name, name, shape);
}

static const char *const names[] = {
    "k",          "a::b::k",      "::k",     "k<float4>", "k<A<B<1>>, (2 > 1)>", "T<int>::k",
    "(*pointer)", "table[i > 1]", "self->k", "set.k[0]",  "pick(1, 2)",          "größe"};
static const char *const shapes[] = {
    "1, 16",      "dim3(a, b), {8, 8}", "n >> 8, 1 << 8, 0, s", "(a >>> (b)), 2",
    "1'000, '>'", "a > b ? a : b, 1",   "1, size<T<int>>",      "1,\n2"};
static const char *const befores[] = {"", "if (a > b) ", "else ", "{", "x = 1;", "case 1: ", "do "};
static const char *const no_launches[] = {"\"k<<<1, 1>>>(x)\"",
                                          "\"\\\"k<<<1,1>>>(\";",
                                          "R\"x(\")\" k<<<1, 1>>>(\n)x\";",
                                          "'\"';",
                                          "/* k<<<1, 1>>>() */",
                                          "// k<<<1, 1>>>()\n",
                                          "\n# 1 \"k<<<1,1>>>(\"\n",
                                          "A<B<C<int>>>(x);",
                                          "friend S &operator<<<T>(S &, A<B<C<T>>>(x));",
                                          "a << b < c;",
                                          "<<<1, 1>>>();",
                                          "k<<<1, 1;"};

#define PICK(list) list[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

static void launches_are_rewritten_and_nothing_else_is(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new(NULL);
        for (int i = 0; i < 4; i++) {
            const char *other = PICK(no_launches), *before = PICK(befores);
            const char *name = PICK(names), *shape = PICK(shapes);
            g_string_append_printf(text, "%s;%s%s<<<%s>>>(x);", other, before, name, shape);
            g_string_append_printf(expected, "%s;%s%s(x);", other, before, as_launch(name, shape));
        }
        g_autoptr(GString) out = rewrite_launches(text->str, text->len);
        assert_string_equal(out->str, expected->str);
    }
}

static size_t count_lines(const GString *text)
{
    size_t count = 0;
    for (size_t i = 0; i < text->len; i++)
        count += text->str[i] == '\n';
    return count;
}

static void any_text_keeps_its_lines(void **state G_GNUC_UNUSED)
{
    const char *const pieces[] = {"<<<", ">>>(", "<", ">", "(",  ")",  "[",    "]",  "k",    "k<<<",
                                  "::",  ".",    ",", " ", "\n", "\"", "R\"(", "/*", "\\\n", "#"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int changed = 0;
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 24); i > 0; i--)
            g_string_append(text, PICK(pieces));
        g_autoptr(GString) out = rewrite_launches(text->str, text->len);
        assert_int_equal(count_lines(out), count_lines(text));
        changed += !g_string_equal(out, text);
    }
    assert_true(changed > 100);
}

static void spaced_chevrons_keep_what_is_between_them(void **state G_GNUC_UNUSED)
{
    const char *out = rewritten("k <<\n< 1, 2 >> > (x);");
    assert_contains(out, "k \n(swell_a...)");
    assert_contains(out, "Shape( 1, 2  )) (x);");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_are_rewritten_and_nothing_else_is),
        cmocka_unit_test(any_text_keeps_its_lines),
        cmocka_unit_test(spaced_chevrons_keep_what_is_between_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
