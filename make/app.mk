# The swell program. All but main goes into an archive, which the tests link too.

APP_SOURCES := $(filter-out src/app/main.c,$(wildcard src/app/*.c src/app/*/*.c src/lab/*.c))
APP_LIBS = $(shell pkg-config --libs $(APP_MODULES)) -lgif -lglut -lX11

$(BUILD)/app.a: $(call objects,$(APP_SOURCES))
	$(call step,ar) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/swell: $(OBJ)/src/app/main.o $(BUILD)/app.a $(BUILD)/libswell.a
	$(call step,link) $(LINK) -Wl,--whole-archive $^ -Wl,--no-whole-archive $(APP_LIBS) $(LIBRARY_LIBS) -o $@
