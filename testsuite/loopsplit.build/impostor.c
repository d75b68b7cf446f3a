/* A plugin that starts the one in $REAL_PLUGIN, and tells it that GCC was configured with $CONFIGURATION. */
#include <dlfcn.h>
#include <stdlib.h>

typedef struct {
  const char *release, *date, *phase, *revision, *configuration;
} Compiler;

int plugin_is_GPL_compatible;

int plugin_init(void *plugin, const Compiler *running) {
  Compiler claimed = *running;
  claimed.configuration = getenv("CONFIGURATION");
  int (*init)(void *, const Compiler *) = dlsym(dlopen(getenv("REAL_PLUGIN"), RTLD_NOW), "plugin_init");
  return init(plugin, &claimed);
}
