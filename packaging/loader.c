/* Stands in for the plugin in a prefix with several builds, and starts the one for the running compiler.
   It uses nothing of GCC's, so that one file serves them all. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* How GCC's plugin_gcc_version begins. */
typedef struct {
  const char *release;
  const char *date;
} Compiler;

typedef int PluginInit(void *plugin, const Compiler *running);

__attribute__((visibility("default"))) int plugin_is_GPL_compatible;

/* Null unless the file loads and accepts the compiler. */
static PluginInit *open_build(const char *path, const Compiler *running, char failure[static PATH_MAX]) {
  void *build = dlopen(path, RTLD_NOW);
  PluginInit *init = build ? (PluginInit *)dlsym(build, "plugin_init") : NULL;
  if (init && init(NULL, running) == 0) return init;
  if (!init) snprintf(failure, PATH_MAX, "%s", dlerror());
  if (build) dlclose(build);
  return NULL;
}

/* A compiler that was moved may have several builds, and then gets the one that was installed last. */
static PluginInit *find_build(const char *folder, const Compiler *running, char failure[static PATH_MAX]) {
  DIR *builds = opendir(folder);
  if (!builds) return NULL;
  char stem[32];
  snprintf(stem, sizeof stem, "gcc-%d-", atoi(running->release));
  PluginInit *found = NULL;
  time_t installed = 0;
  for (const struct dirent *entry; (entry = readdir(builds));) {
    char path[2 * PATH_MAX];
    struct stat file;
    snprintf(path, sizeof path, "%s/%s/loopsplit.so", folder, entry->d_name);
    if (strncmp(entry->d_name, stem, strlen(stem)) != 0 || stat(path, &file) != 0) continue;
    PluginInit *init = file.st_mtime < installed ? NULL : open_build(path, running, failure);
    if (!init) continue;
    found = init;
    installed = file.st_mtime;
  }
  closedir(builds);
  return found;
}

__attribute__((visibility("default"))) int plugin_init(void *plugin, const Compiler *running) {
  Dl_info self;
  char path[PATH_MAX];
  if (!dladdr((void *)find_build, &self) || !realpath(self.dli_fname, path)) {
    perror("loopsplit: cannot find the plugin's own folder");
    return 1;
  }
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s/loopsplit", dirname(path));
  char failure[PATH_MAX] = "";
  PluginInit *init = find_build(folder, running, failure);
  if (init) return init(plugin, running);

  if (*failure) fprintf(stderr, "loopsplit: %s\n", failure);
  fprintf(stderr,
          "loopsplit: no build in %s is for this compiler, GCC %s (%s); install the package "
          "'loopsplit-gcc-%d' (a cross compiler adds its target to that name), or build the plugin with "
          "'--with-gcc' and install it\n",
          folder, running->release, running->date, atoi(running->release));
  return 1;
}
