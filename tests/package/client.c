/* A C99 user of the library. Usage: client OUTPUT < LIST
 * Each line of LIST names the SPIR-V files of one pipeline. OUTPUT gets the root signature and the containers of each,
 * or its error message. Exits with 1 if no pipeline was translated. */
#include <dovetail.h>
#include <stdio.h>
#include <string.h>

enum { MAX_STAGES = 10, MAX_MODULE_BYTES = 1 << 20 };

static size_t read_module(const char* path, char* bytes) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) return 0;
  const size_t size = fread(bytes, 1, MAX_MODULE_BYTES, file);
  fclose(file);
  return size;
}

static int translate(char* line, FILE* output) {
  static char modules[MAX_STAGES][MAX_MODULE_BYTES];
  dovetail_stage_desc stages[MAX_STAGES] = {{0}};
  dovetail_pipeline_desc desc = {.struct_size = sizeof desc, .stages = stages};
  desc.state.patch_size = DOVETAIL_PATCH_SIZE_FROM_SHADER;
  /* NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread. */
  for (char* path = strtok(line, " \n"); path != NULL && desc.stage_count < MAX_STAGES; path = strtok(NULL, " \n")) {
    stages[desc.stage_count].spirv = modules[desc.stage_count];
    stages[desc.stage_count].spirv_size = read_module(path, modules[desc.stage_count]);
    ++desc.stage_count;
  }

  const dovetail_pipeline* pipeline = NULL;
  dovetail_error error;
  if (dovetail_pipeline_create(&desc, &pipeline, &error) != DOVETAIL_OK) {
    fprintf(output, "%s: %s\n", line, error.message);
    return 0;
  }
  fwrite(pipeline->root_signature->data, 1, pipeline->root_signature->size, output);
  for (uint32_t i = 0; i < pipeline->shader_count; ++i) {
    fwrite(pipeline->shaders[i].code, 1, pipeline->shaders[i].size, output);
  }
  dovetail_pipeline_destroy(pipeline);
  return 1;
}

int main(int argc, char** argv) {
  FILE* output = argc == 2 ? fopen(argv[1], "wb") : NULL;
  if (output == NULL || dovetail_version() == 0) return 2;
  int translated = 0;
  char line[4096];
  while (fgets(line, sizeof line, stdin) != NULL) translated += translate(line, output);
  printf("%d translated\n", translated);
  return fclose(output) != 0 || translated == 0;
}
