# Each tests/FOLDER/test_NAME.c is a cmocka program. tests/run runs them and adds up the results.

tests_named = $(patsubst test_%.c,%,$(notdir $(wildcard tests/*/test_$(1).c)))
TESTS ?= $(call tests_named,*)
TEST_PROGRAMS := $(TESTS:%=$(BUILD)/tests/test_%)

# These watch a clock or the processor's load, so no other test runs beside them.
ALONE := child window reload
ALONE_PROGRAMS := $(ALONE:%=$(BUILD)/tests/test_%)

vpath test_%.c $(wildcard tests/*/)
$(OBJ)/tests/test_%.o: test_%.c $(BUILD)/toolkit
	$(call step,cc) $(COMPILE) -c $< -o $@

$(BUILD)/support.a: $(call objects,$(wildcard tests/support/*.c))
	$(call step,ar) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/test_%: $(OBJ)/tests/test_%.o $(BUILD)/support.a $(BUILD)/app.a $(BUILD)/libswell.a
	$(call step,link) $(LINK) $(filter %.o %.a,$^) -lcmocka $(APP_LIBS) $(LIBRARY_LIBS) -o $@

.PHONY: test-programs
test-programs: all $(TEST_PROGRAMS)

# A test that calls nvcc gets the one that the build uses, with the flags that it needs.
WITH_OUR_NVCC = PATH="$(dir $(NVCC_PATH)):$$PATH" NVCC_APPEND_FLAGS="$$NVCC_APPEND_FLAGS $(NVCC_FLAGS)"

test:
	@$(call install_missing,$(BUILD_PACKAGES) $(RUN_PACKAGES) $(TEST_PACKAGES))
	@$(install_older_compiler)
	@$(MAKE) run-tests

# A make of its own, so that it looks for the toolkit after those packages are there.
.PHONY: run-tests
run-tests: test-programs
	@$(if $(HAVE_CUDA),$(WITH_OUR_NVCC)) tests/run \
	    $(filter-out $(ALONE_PROGRAMS),$(TEST_PROGRAMS)) --alone $(filter $(ALONE_PROGRAMS),$(TEST_PROGRAMS))
