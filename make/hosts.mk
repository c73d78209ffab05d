# The examples, and the tests that use the shared library. They find it by a relative path, so the
# build folder can be moved to another machine. `make hosts` builds them all.

USE_SHARED = $(BUILD)/$(SONAME) -Wl,-rpath,'$$ORIGIN/..'
MINIMAL_EXAMPLES := $(BUILD)/examples/minimal $(BUILD)/examples/minimal_texture
EXAMPLES := $(BUILD)/examples/wave $(if $(HAVE_CUDA),$(BUILD)/examples/ripple $(MINIMAL_EXAMPLES))
HOST_TESTS := $(addprefix $(BUILD)/tests/test_,$(call tests_named,library*) unity examples)

.PHONY: hosts
hosts: all $(EXAMPLES) $(HOST_TESTS) $(BUILD)/tests/swell-shared
$(BUILD)/tests/test_examples: | $(EXAMPLES)
$(BUILD)/tests/test_unity: | $(PLUGIN)

$(BUILD)/examples/%: $(OBJ)/examples/%.o $(BUILD)/$(SONAME)
	$(call step,link) $(LINK) $< $(USE_SHARED) -lglut -lGL $(CUDA_LIBS) -lstdc++ -lm -o $@

# These two use nothing of swell.
$(MINIMAL_EXAMPLES): $(BUILD)/%: $(OBJ)/%.o
	$(call step,link) $(LINK) $< -lglut -lGLEW -lGL $(CUDA_LIBS) -lstdc++ -lm -o $@

$(OBJ)/examples/%.o: examples/%.cu src/lib/swell.h $(BUILD)/toolkit
	$(call step,nvcc) $(NVCC) -arch=$(CUDA_ARCH) -Wno-deprecated-gpu-targets \
	    $(if $(WERROR),-Werror all-warnings) -O2 -Isrc/lib -c $< -o $@

$(HOST_TESTS): $(BUILD)/%: $(OBJ)/%.o $(BUILD)/support.a $(BUILD)/app.a $(BUILD)/$(SONAME)
	$(call step,link) $(LINK) $(filter %.o %.a,$^) $(USE_SHARED) -lcmocka $(APP_LIBS) $(LIBRARY_LIBS) -o $@

# swell itself on the shared library: its `bench` shows what a frame costs a host.
$(BUILD)/tests/swell-shared: $(OBJ)/src/app/main.o $(BUILD)/app.a $(BUILD)/$(SONAME)
	$(call step,link) $(LINK) $< -Wl,--whole-archive $(BUILD)/app.a -Wl,--no-whole-archive \
	    $(USE_SHARED) $(APP_LIBS) $(LIBRARY_LIBS) -o $@
