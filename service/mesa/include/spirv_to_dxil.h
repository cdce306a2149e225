/* Dovetail behind the interface of Mesa 26.1's libspirv_to_dxil: the same names, values and struct layouts, so a
 * program or a binding that was written or built for Mesa's library works with this one. docs/from-mesa.md says what
 * differs.
 *
 * Set s, binding n is register n of space s. Vertex attribute n is TEXCOORDn. Stages that are translated one at a time
 * fit together, and every container is signed. Any thread may call these functions. */
#ifndef SPIRV_TO_DXIL_H
#define SPIRV_TO_DXIL_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C, with Mesa's names. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "dxil_versions.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  DXIL_SPIRV_SHADER_NONE = -1, /* Refused, as is the kernel. */
  DXIL_SPIRV_SHADER_VERTEX = 0,
  DXIL_SPIRV_SHADER_TESS_CTRL = 1,
  DXIL_SPIRV_SHADER_TESS_EVAL = 2,
  DXIL_SPIRV_SHADER_GEOMETRY = 3,
  DXIL_SPIRV_SHADER_FRAGMENT = 4,
  DXIL_SPIRV_SHADER_COMPUTE = 5,
  DXIL_SPIRV_SHADER_KERNEL = 14
} dxil_spirv_shader_stage;

/* Set the member of the constant's type. A boolean is read as `u32`, so zero the union before you set `b`. */
typedef union {
  bool b;
  float f32;
  double f64;
  int8_t i8;
  uint8_t u8;
  int16_t i16;
  uint16_t u16;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64;
} dxil_spirv_const_value;

struct dxil_spirv_specialization {
  uint32_t id;
  dxil_spirv_const_value value;
  bool defined_on_module; /* Neither read nor written. */
};

struct dxil_spirv_metadata {
  bool requires_runtime_data; /* Bind one of the two structs below at `runtime_data_cbv`. */
  bool needs_draw_sysvals;    /* The shader reads the draw's first vertex or base instance. */
};

struct dxil_spirv_object {
  struct dxil_spirv_metadata metadata;
  struct {
    void* buffer; /* Yours to change, until spirv_to_dxil_free. */
    size_t size;
  } binary;
};

struct dxil_spirv_compute_runtime_data {
  uint32_t group_count_x; /* The arguments of the dispatch. */
  uint32_t group_count_y;
  uint32_t group_count_z;
  uint32_t padding0;
  uint32_t base_group_x; /* Added to the workgroup's id. */
  uint32_t base_group_y;
  uint32_t base_group_z;
};

#define DXIL_SPIRV_MAX_VIEWPORT 16
#define DXIL_SPIRV_Y_FLIP_MASK 0x0000ffffu
#define DXIL_SPIRV_Z_FLIP_SHIFT DXIL_SPIRV_MAX_VIEWPORT
#define DXIL_SPIRV_Z_FLIP_MASK 0xffff0000u

#ifdef __GNUC__
#define DXIL_SPIRV_NAMELESS __extension__
#else
#define DXIL_SPIRV_NAMELESS
#endif

/* For every graphics stage. */
struct dxil_spirv_vertex_runtime_data {
  uint32_t first_vertex;
  uint32_t base_instance;
  bool is_indexed_draw;
  DXIL_SPIRV_NAMELESS union { /* For conditional flips: a bit for each viewport. */
    uint32_t yz_flip_mask;
    DXIL_SPIRV_NAMELESS struct {
      uint16_t y_flip_mask;
      uint16_t z_flip_mask;
    };
  };
  uint32_t draw_id;
  float viewport_width;
  float viewport_height;
  uint32_t view_index;
  float depth_bias;
};

/* An unconditional flip takes its viewports from the configuration, and a conditional one from the runtime data. */
enum dxil_spirv_yz_flip_mode {
  DXIL_SPIRV_YZ_FLIP_NONE = 0,
  DXIL_SPIRV_Y_FLIP_UNCONDITIONAL = 0x1,
  DXIL_SPIRV_Z_FLIP_UNCONDITIONAL = 0x2,
  DXIL_SPIRV_YZ_FLIP_UNCONDITIONAL = 0x3,
  DXIL_SPIRV_Y_FLIP_CONDITIONAL = 0x4,
  DXIL_SPIRV_Z_FLIP_CONDITIONAL = 0x8,
  DXIL_SPIRV_YZ_FLIP_CONDITIONAL = 0xc
};

/* Where a base that D3D12 leaves out of an id comes from. */
enum dxil_spirv_sysval_type {
  DXIL_SPIRV_SYSVAL_TYPE_ZERO = 0,
  DXIL_SPIRV_SYSVAL_TYPE_NATIVE = 1, /* Shader model 6.8's operations. Workgroups have none, and use runtime data. */
  DXIL_SPIRV_SYSVAL_TYPE_RUNTIME_DATA = 2
};

struct dxil_spirv_runtime_conf {
  struct {
    uint32_t register_space;
    uint32_t base_shader_register;
  } runtime_data_cbv;
  struct {
    uint32_t register_space;
    uint32_t base_shader_register;
  } push_constant_cbv;

  enum dxil_spirv_sysval_type first_vertex_and_base_instance_mode;
  enum dxil_spirv_sysval_type workgroup_id_mode;

  struct { /* Give it to the last stage before the rasteriser. */
    enum dxil_spirv_yz_flip_mode mode;
    uint16_t y_mask;
    uint16_t z_mask;
  } yz_flip;

  bool declared_read_only_images_as_srvs; /* NonWritable storage buffers are SRVs in any case. */
  bool inferred_read_only_images_as_srvs; /* Storage that the shader does not write counts as NonWritable. */
  bool force_sample_rate_shading;
  bool lower_view_index;             /* ViewIndex comes from the runtime data, and not from view instancing. */
  bool lower_view_index_to_rt_layer; /* It is also added to the layer. */
  enum dxil_shader_model shader_model_max;
};

struct dxil_spirv_debug_options {
  bool dump_nir; /* Prints Dovetail's IR on standard error. */
};

typedef void (*dxil_spirv_msg_callback)(void* priv, const char* msg);

/* Is told why a call fails, and of anything that had to be guessed. */
struct dxil_spirv_logger {
  void* priv;
  dxil_spirv_msg_callback log;
};

/* Translates one stage. `debug_options` and `logger` may be null. After a failure `out_dxil` holds no buffer. */
bool spirv_to_dxil(const uint32_t* words, size_t word_count, struct dxil_spirv_specialization* specializations,
                   unsigned int num_specializations, dxil_spirv_shader_stage stage, const char* entry_point_name,
                   enum dxil_validator_version validator_version_max,
                   const struct dxil_spirv_debug_options* debug_options, const struct dxil_spirv_runtime_conf* conf,
                   const struct dxil_spirv_logger* logger, struct dxil_spirv_object* out_dxil);

void spirv_to_dxil_free(struct dxil_spirv_object* dxil);

/* Differs between builds whose output may differ: put it in the keys of your cache. */
uint64_t spirv_to_dxil_get_version(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif /* SPIRV_TO_DXIL_H */
