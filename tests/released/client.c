/* A program that uses every description. Usage: client VERTEX FRAGMENT
 * It is built against the first release's header, which lies beside it, and against today's. Both must print the same.
 * Each description is followed by bytes that no field may hold, in case the library reads past its end. */
#include <dovetail.h>
#include <stdio.h>
#include <string.h>

enum { MAX_BYTES = 1 << 16, FENCE_BYTES = 512 };

static const void* fenced(const void* desc, size_t size) {
  static uint64_t room[2 * FENCE_BYTES / 8];
  memset(room, 0xff, sizeof room);
  return memcpy(room, desc, size);
}

static dovetail_status load_module(const char* path, dovetail_module** module, dovetail_error* error) {
  static char spirv[MAX_BYTES];
  dovetail_module_desc desc = {.struct_size = sizeof desc, .spirv = spirv};
  FILE* file = fopen(path, "rb");
  if (file != NULL) {
    desc.spirv_size = fread(spirv, 1, sizeof spirv, file);
    fclose(file);
  }
  return dovetail_module_create(fenced(&desc, sizeof desc), module, error);
}

static void print_pipeline(const dovetail_pipeline* pipeline) {
  const dovetail_root_signature* root = pipeline->root_signature;
  fwrite(root->data, 1, root->size, stdout);
  for (uint32_t i = 0; i < pipeline->shader_count; ++i) {
    fwrite(pipeline->shaders[i].code, 1, pipeline->shaders[i].size, stdout);
    printf("\n%s: %u operations\n", dovetail_stage_name(pipeline->shaders[i].stage),
           pipeline->report->stages[i].operations_after);
  }
  for (uint32_t i = 0; i < pipeline->resource_count; ++i) {
    const dovetail_root_binding* place = &root->bindings[pipeline->resources[i].root_binding];
    printf("%s: parameter %u of type %u, offset %u\n", pipeline->resources[i].name, place->parameter,
           root->parameters[place->parameter].type, place->offset);
  }
}

int main(int argc, char** argv) {
  dovetail_module* vertex = NULL;
  dovetail_module* fragment = NULL;
  dovetail_layout* layout = NULL;
  dovetail_cache* cache = NULL;
  const dovetail_pipeline* pipeline = NULL;
  dovetail_error error;
  const dovetail_static_sampler sampler = {0x15, 1, 1, 1, 0, 1, 1, 0, 0, 1000};
  const dovetail_binding_desc bindings[] = {
      {.binding = 0, .type = DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER},
      {.binding = 1, .type = DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, .static_sampler = &sampler},
  };
  const dovetail_layout_desc layout_desc = {
      .struct_size = sizeof layout_desc, .bindings = bindings, .binding_count = 2};
  const dovetail_cache_desc cache_desc = {.struct_size = sizeof cache_desc};
  if (argc != 3) return 2;

  int failed = load_module(argv[1], &vertex, &error) || load_module(argv[2], &fragment, &error) ||
               dovetail_layout_create(fenced(&layout_desc, sizeof layout_desc), &layout, &error) ||
               dovetail_cache_create(fenced(&cache_desc, sizeof cache_desc), &cache, &error);
  const dovetail_stage_desc stages[] = {{.module = vertex}, {.module = fragment}};
  dovetail_pipeline_desc desc = {.struct_size = sizeof desc, .stages = stages, .stage_count = 2, .layout = layout};
  desc.cache = cache;
  desc.device.validator_version = DOVETAIL_VERSION_OF(1, 7);
  desc.state.flip_y = 1;
  desc.options.report = 1;
  failed = failed || dovetail_pipeline_create(fenced(&desc, sizeof desc), &pipeline, &error);
  if (failed) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    print_pipeline(pipeline);
  }
  dovetail_pipeline_destroy(pipeline);
  dovetail_cache_destroy(cache);
  dovetail_layout_destroy(layout);
  dovetail_module_destroy(fragment);
  dovetail_module_destroy(vertex);
  return failed;
}
