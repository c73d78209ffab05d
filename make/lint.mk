# clang-format and clang-tidy over all code. `make tidy/src/app/main.c` checks one file.

CODE := $(shell find $(wildcard src kernels shaders tests examples labs) \
            -name '*.[ch]' -o -name '*.cu' -o -name '*.cpp' -o -name '*.vert' -o -name '*.frag')
TIDY_FILES += $(filter-out $(if $(HAVE_CUDA),,src/lib/cuda/%),$(filter %.c,$(CODE)))
TIDY_FLAGS = $(C_LANGUAGE)

lint:
	@$(call install_missing,$(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES))
	@clang-format --dry-run --Werror $(CODE)
	@$(MAKE) -k $(TIDY_FILES:%=tidy/%)

tidy/%: %
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics

format:
	clang-format -i $(CODE)
