# clang-format and clang-tidy over all code. `make tidy/src/app/main.c` checks one file.

CODE := $(shell find $(wildcard src kernels shaders tests examples labs) \
            -name '*.[ch]' -o -name '*.cu' -o -name '*.cpp' -o -name '*.vert' -o -name '*.frag')
TIDY_FILES += $(filter-out $(if $(HAVE_CUDA),,src/lib/cuda/%),$(filter %.c,$(CODE)))
TIDY_FLAGS = $(C_LANGUAGE)
TIDY_KERNELS := $(wildcard kernels/*.cu kernels/dense/*.cu examples/kernels/*.cu)

lint:
	@$(call install_missing,$(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES))
	@clang-format --dry-run --Werror $(CODE)
	@$(MAKE) -k $(TIDY_FILES:%=tidy/%) $(TIDY_KERNELS:%=tidy-kernel/%)

tidy/%: %
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics

# As the cpu path compiles them. There a header defines the entry point, macros take types, and a
# scene need not use all that it is given.
tidy-kernel/%: %
	@clang-tidy --quiet \
	    --checks=-misc-definitions-in-headers,-bugprone-macro-parentheses,-misc-unused-parameters \
	    $(firstword $(call kernel_input,$<)) -- -x c++ -std=c++14 -fno-caret-diagnostics \
	    -I$(<D) $(KERNEL_INCLUDES) $(filter -D%,$(call kernel_input,$<))

format:
	clang-format -i $(CODE)
