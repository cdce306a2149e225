/* Dovetail links the SPIR-V stages of a Vulkan pipeline and translates them to DXIL that D3D12 accepts as it is.
 *
 *   vkCreateShaderModule         dovetail_module_create    parses once
 *   vkCreateDescriptorSetLayout  dovetail_layout_create    of that set alone: sizes its tables and places each binding
 *   vkCreatePipelineLayout       dovetail_layout_create    gives the root signature
 *   vkCreatePipelineCache        dovetail_cache_create
 *   vkCreate*Pipelines           dovetail_pipeline_create  gives all that Create*PipelineState needs
 *
 * Only the last is required. These rules hold throughout:
 *
 * Defaults   Zero a description, set `struct_size` to its size, and fill in what you need. Zero is always the default.
 * Growth     A program built against an older header keeps working. One that sets a field unknown to the library gets
 *            DOVETAIL_ERROR_UNSUPPORTED. No field moves and no value changes its number. A struct grows in one way:
 *            - With `struct_size`: at its end, leaving no padding. The library takes what lies past your size as zero.
 *            - With `reserved` words, which you leave zero: into those, since it lies in an array, in another struct or
 *              in your memory, and must keep its size. When they run out, the struct that holds it grows instead, or
 *              the last of them become a pointer to a struct with a `struct_size`.
 *            - A result that you reach by a pointer to it alone, such as dovetail_pipeline or dovetail_root_signature:
 *              at its end. Check dovetail_version before you read a field that an older library lacks.
 *            - Any other struct never changes.
 * Null       A pointer may be null where its comment says so, or where its count is zero. Every `error` may be null,
 *            and so may the argument of a destroy function.
 * Ownership  A call keeps no pointer into its arguments. Objects do not depend on each other: destroy them in any
 *            order. What an object points to lives as long as the object.
 * Threads    Any object may be used by any number of threads at once, until it is destroyed.
 * Safety     SPIR-V may be damaged or hostile. No call aborts, throws, prints or touches a mutable global, and 256 KB
 *            of stack are enough. Equal input gives equal bytes, in any floating-point mode. So do other platforms,
 *            except that a constant such as sin(2.0), which the C library computes as a double, could round apart.
 */
#ifndef DOVETAIL_H
#define DOVETAIL_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#if !defined(DOVETAIL_BUILDING_SHARED)
#define DOVETAIL_API
#elif defined(_WIN32)
#define DOVETAIL_API __declspec(dllexport)
#else
#define DOVETAIL_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---------------------------------------------------------------------------------------------------- */

/* The library's version, as major * 10000 + minor * 100 + patch. Never zero. */
DOVETAIL_API uint32_t dovetail_version(void);

/* Sixteen bytes that differ between builds whose caches do not mix: mix them into pipelineCacheUUID. */
DOVETAIL_API const uint8_t* dovetail_build_id(void);

/* Zero is false. */
typedef uint32_t dovetail_bool;

/* One stage, or a mask of them. The values are VkShaderStageFlagBits'. */
typedef uint32_t dovetail_stage;
enum {
  DOVETAIL_STAGE_VERTEX = 0x01,
  DOVETAIL_STAGE_TESS_CONTROL = 0x02,
  DOVETAIL_STAGE_TESS_EVAL = 0x04,
  DOVETAIL_STAGE_GEOMETRY = 0x08,
  DOVETAIL_STAGE_FRAGMENT = 0x10,
  DOVETAIL_STAGE_COMPUTE = 0x20,
  DOVETAIL_STAGE_TASK = 0x40,
  DOVETAIL_STAGE_MESH = 0x80,
  DOVETAIL_STAGE_RAYGEN = 0x100,
  DOVETAIL_STAGE_ANY_HIT = 0x200,
  DOVETAIL_STAGE_CLOSEST_HIT = 0x400,
  DOVETAIL_STAGE_MISS = 0x800,
  DOVETAIL_STAGE_INTERSECTION = 0x1000,
  DOVETAIL_STAGE_CALLABLE = 0x2000,
  DOVETAIL_STAGES_RAY_TRACING = 0x3f00
};

/* "vertex", "tess-ctrl" and so on. Null unless `stage` is exactly one stage. */
DOVETAIL_API const char* dovetail_stage_name(dovetail_stage stage);

typedef enum dovetail_status {
  DOVETAIL_OK = 0,
  DOVETAIL_ERROR_INVALID = 1,     /* The SPIR-V or the description breaks a rule. */
  DOVETAIL_ERROR_UNSUPPORTED = 2, /* It is valid, but D3D12, the device or Dovetail cannot express it. */
  DOVETAIL_ERROR_OVER_LIMIT = 3,
  DOVETAIL_ERROR_OUT_OF_MEMORY = 4,
  DOVETAIL_ERROR_INTERNAL = 5, /* A fault in Dovetail. */
  DOVETAIL_NOT_CACHED = 6      /* Only with `cache_only`. */
} dovetail_status;

/* Written when a call fails, and left alone otherwise. */
typedef struct dovetail_error {
  dovetail_status kind;
  dovetail_stage stage; /* 0 if no one stage is at fault. */
  uint32_t library;     /* 0 if `word_offset` counts in the stage's module; n if in libraries[n - 1]. */
  uint32_t word_offset; /* Of the SPIR-V instruction at fault; 0 if there is none. */
  /* One line, NUL-terminated, which starts with "file:line: " if the module has lines. It may quote names from the
   * module, which can be any bytes. */
  char message[512];
  uint32_t stage_index; /* In a ray-tracing pipeline, n if stages[n - 1] is at fault; else 0. */
  uint32_t reserved[3];
} dovetail_error;

/* Set both functions or neither, which means malloc and free. `allocate` returns memory aligned like malloc's, or
 * null. They are called on the threads that call Dovetail, and must work until all that they allocated is released. */
typedef struct dovetail_allocator {
  void* user;
  void* (*allocate)(void* user, size_t bytes);
  void (*release)(void* user, void* block);
} dovetail_allocator;

/* ---- Modules --------------------------------------------------------------------------------------------------- */

typedef struct dovetail_module dovetail_module;

typedef struct dovetail_module_desc {
  size_t struct_size;
  const void* spirv; /* In either byte order, at any alignment. */
  size_t spirv_size; /* In bytes. */
  dovetail_allocator allocator;
} dovetail_module_desc;

/* Copies and indexes a module. Faults inside a function may surface only when a pipeline uses it. Like every create
 * function, it sets its result to null on failure. */
DOVETAIL_API dovetail_status dovetail_module_create(const dovetail_module_desc* desc, dovetail_module** module,
                                                    dovetail_error* error);
DOVETAIL_API void dovetail_module_destroy(dovetail_module* module);

typedef struct dovetail_entry_point {
  const char* name;
  dovetail_stage stage;
} dovetail_entry_point;

/* A module's entry points, from index 0. Past the last, `name` is null. */
DOVETAIL_API dovetail_entry_point dovetail_module_entry_point(const dovetail_module* module, uint32_t index);

/* Finds the entry point that a dovetail_stage_desc with this `stage` and `name` means. Either may be left zero if the
 * module leaves no doubt; among several of one stage, "main" wins. The error lists the choices. */
DOVETAIL_API dovetail_status dovetail_module_find_entry_point(const dovetail_module* module, dovetail_stage stage,
                                                              const char* name, dovetail_entry_point* entry_point,
                                                              dovetail_error* error);

typedef enum dovetail_constant_type {
  DOVETAIL_CONSTANT_ABSENT = 0,
  DOVETAIL_CONSTANT_BOOL = 1,
  DOVETAIL_CONSTANT_SIGNED = 2,
  DOVETAIL_CONSTANT_UNSIGNED = 3,
  DOVETAIL_CONSTANT_FLOAT = 4
} dovetail_constant_type;

/* The type of the specialization constant `id`, and its width in `bits`, which may be null. */
DOVETAIL_API dovetail_constant_type dovetail_module_find_constant(const dovetail_module* module, uint32_t id,
                                                                  uint32_t* bits);

/* ---- Root signatures ------------------------------------------------------------------------------------------- */

/* A count of descriptors with no upper bound. */
#define DOVETAIL_UNBOUNDED 0xffffffffu

/* The values are D3D12_DESCRIPTOR_RANGE_TYPE's. */
typedef uint32_t dovetail_resource_class;
enum { DOVETAIL_CLASS_SRV = 0, DOVETAIL_CLASS_UAV = 1, DOVETAIL_CLASS_CBV = 2, DOVETAIL_CLASS_SAMPLER = 3 };

/* What a D3D12 resource stands for. */
typedef uint32_t dovetail_origin;
enum {
  DOVETAIL_ORIGIN_DESCRIPTOR = 0, /* The Vulkan descriptors at (set, binding). */
  DOVETAIL_ORIGIN_PUSH_CONSTANTS = 1,
  DOVETAIL_ORIGIN_RUNTIME_DATA = 2, /* A dovetail_graphics_runtime_data or a dovetail_compute_runtime_data. */
  DOVETAIL_ORIGIN_HEAP_TABLE = 3,   /* Bindless: a buffer of dovetail_heap_entry for the descriptors of `set`. */
  DOVETAIL_ORIGIN_SHADER_RECORD = 4 /* Only in a local root signature. */
};

typedef uint32_t dovetail_parameter_type;
enum {
  DOVETAIL_PARAMETER_VIEW_TABLE = 0, /* Set*RootDescriptorTable, in the CBV, SRV and UAV heap. */
  DOVETAIL_PARAMETER_SAMPLER_TABLE = 1,
  DOVETAIL_PARAMETER_DYNAMIC_TABLE = 2, /* A view table of a set's dynamic buffers: write it anew for new offsets. */
  DOVETAIL_PARAMETER_CONSTANTS = 3,     /* Set*Root32BitConstants. */
  DOVETAIL_PARAMETER_CBV = 4,           /* Set*RootConstantBufferView. */
  DOVETAIL_PARAMETER_SRV = 5,
  DOVETAIL_PARAMETER_UAV = 6
};

/* A set has at most one table of each type, and one more for each unbounded array. */
typedef struct dovetail_root_parameter {
  dovetail_parameter_type type;
  dovetail_origin origin;
  uint32_t set;
  uint32_t size;         /* A table's descriptors, which may be DOVETAIL_UNBOUNDED; the words of constants; else 1. */
  dovetail_stage stages; /* It is visible to at least these. */
  uint32_t reserved[3];
} dovetail_root_parameter;

typedef uint32_t dovetail_placement;
enum {
  DOVETAIL_PLACED_IN_TABLE = 0,          /* Element i is descriptor `offset + i` of the table at `parameter`. */
  DOVETAIL_PLACED_IN_ROOT = 1,           /* It is all of `parameter`: constants, or a root descriptor. */
  DOVETAIL_PLACED_AS_STATIC_SAMPLER = 2, /* There is nothing to bind. */
  DOVETAIL_PLACED_IN_HEAP = 3            /* Element i is entry `offset + i` of the heap table at `parameter`. */
};

/* Where the descriptors of one class go for one binding. A combined image sampler has two of these, and so has storage
 * that shaders may see as an SRV or a UAV: write both. */
typedef struct dovetail_root_binding {
  dovetail_origin origin;
  uint32_t set;
  uint32_t binding;
  dovetail_resource_class resource_class;
  uint32_t count; /* Descriptors, or DOVETAIL_UNBOUNDED. */
  uint32_t space;
  uint32_t base_register;
  dovetail_stage stages;
  dovetail_placement placement;
  uint32_t parameter;
  uint32_t offset;
  uint32_t reserved[3];
} dovetail_root_binding;

/* One element of a heap table: indices into the two descriptor heaps that are bound. */
typedef struct dovetail_heap_entry {
  uint32_t view;
  uint32_t sampler;
} dovetail_heap_entry;

/* Version 1.1, within D3D12's 64 words. By default descriptors and data are volatile, as Vulkan needs. */
typedef struct dovetail_root_signature {
  const void* data; /* For CreateRootSignature. */
  size_t size;
  const dovetail_root_parameter* parameters; /* By root parameter index. */
  const dovetail_root_binding* bindings;     /* Sorted by origin, set, binding and class. */
  uint32_t parameter_count;
  uint32_t binding_count;
  uint32_t flags; /* D3D12_ROOT_SIGNATURE_FLAGS. If a heap is directly indexed, set the heaps before the signature. */
  uint32_t words; /* Of the 64. */
} dovetail_root_signature;

/* Null if there is none. `set` and `binding` are 0 where the origin has none. */
DOVETAIL_API const dovetail_root_binding* dovetail_find_root_binding(const dovetail_root_signature* root_signature,
                                                                     dovetail_origin origin, uint32_t set,
                                                                     uint32_t binding,
                                                                     dovetail_resource_class resource_class);

/* What Vulkan's built-ins need and D3D12 does not supply. The first nine words are laid out as Mesa's. A pipeline's
 * `runtime_data_words` says which are read; copy no more words than the root parameter has. */
typedef struct dovetail_graphics_runtime_data {
  uint32_t first_vertex; /* vertexOffset in an indexed draw. */
  uint32_t first_instance;
  uint32_t unused_2;
  uint32_t flip_mask; /* A bit for each viewport: Y in the low 16 bits, Z in the high. */
  uint32_t draw_index;
  float viewport_width;
  float viewport_height;
  uint32_t view_index;
  uint32_t unused_8;
  uint32_t group_count[3]; /* Of vkCmdDrawMeshTasksEXT. */
  float viewport_x;        /* With the width and height, D3D12's viewport 0. */
  float viewport_y;
} dovetail_graphics_runtime_data;

typedef struct dovetail_compute_runtime_data {
  uint32_t group_count[3];
  uint32_t unused_3;
  uint32_t base_group[3];
} dovetail_compute_runtime_data;

/* ---- Layouts --------------------------------------------------------------------------------------------------- */

/* Without a layout, space = set and register = binding, push constants are at b0 in space 30 and runtime data at b0 in
 * space 31, and each pipeline gets a root signature of just what its shaders use. */
typedef struct dovetail_layout dovetail_layout;

/* A VkDescriptorType plus one, so that zero can leave the type to the shaders. */
typedef uint32_t dovetail_descriptor_type;
#define DOVETAIL_DESCRIPTOR_FROM_VK(type) ((uint32_t)(type) + 1u)
enum {
  DOVETAIL_DESCRIPTOR_ANY = 0,
  DOVETAIL_DESCRIPTOR_SAMPLER = 1,
  DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 2,
  DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE = 3,
  DOVETAIL_DESCRIPTOR_STORAGE_IMAGE = 4,
  DOVETAIL_DESCRIPTOR_UNIFORM_TEXEL_BUFFER = 5,
  DOVETAIL_DESCRIPTOR_STORAGE_TEXEL_BUFFER = 6,
  DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER = 7,
  DOVETAIL_DESCRIPTOR_STORAGE_BUFFER = 8,
  DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER_DYNAMIC = 9,
  DOVETAIL_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC = 10,
  DOVETAIL_DESCRIPTOR_INPUT_ATTACHMENT = 11,
  DOVETAIL_DESCRIPTOR_INLINE_UNIFORM_BLOCK = 1000138001, /* One CBV, whatever the count. */
  DOVETAIL_DESCRIPTOR_ACCELERATION_STRUCTURE = 1000150001,
  /* Any type without a sampler: its SRV, UAV and CBV share one place, and all storage is a UAV. */
  DOVETAIL_DESCRIPTOR_MUTABLE = 1000351001
};

/* The class of storage buffers, images and texel buffers that a shader declares NonWritable. */
typedef uint32_t dovetail_read_only_storage;
enum {
  /* For a binding, what the layout says. For the layout, an SRV; but a UAV if it is bindless,
   * since an entry of a heap table holds one view. */
  DOVETAIL_READ_ONLY_DEFAULT = 0,
  DOVETAIL_READ_ONLY_AS_SRV = 1, /* So the binding takes two descriptors: an SRV and a UAV. */
  DOVETAIL_READ_ONLY_AS_UAV = 2,
  /* No shader writes the binding, however it is declared, so it is an SRV alone. A write is an error. */
  DOVETAIL_READ_ONLY_ALWAYS = 3,
  DOVETAIL_READ_ONLY_BUFFERS_AS_SRV = 4 /* Storage buffers as SRVs; images and texel buffers as UAVs. */
};

/* D3D12_DESCRIPTOR_RANGE_FLAGS of your choice, which may be none. Samplers and root descriptors take those that apply
 * to them. With static descriptors, D3D12 checks a buffer's bounds only if you ask it to keep doing so. */
#define DOVETAIL_DESCRIPTOR_FLAGS(range_flags) ((uint32_t)(range_flags) | 0x80000000u)

/* Only so many words from the start of the runtime data, which may be none. A shader that reads more is an error. */
#define DOVETAIL_RUNTIME_WORDS(count) ((uint32_t)(count) + 1u)

/* A register of your choice, if `given`. */
typedef struct dovetail_register {
  dovetail_bool given;
  uint32_t space;
  uint32_t index;
} dovetail_register;

/* The first ten fields of a D3D12_STATIC_SAMPLER_DESC, with D3D12's values. */
typedef struct dovetail_static_sampler {
  uint32_t filter;
  uint32_t address_u;
  uint32_t address_v;
  uint32_t address_w;
  float mip_lod_bias;
  uint32_t max_anisotropy;
  uint32_t comparison;
  uint32_t border_color;
  float min_lod;
  float max_lod;
} dovetail_static_sampler;

enum {
  DOVETAIL_SAMPLER_UNNORMALIZED = 0x01,
  DOVETAIL_SAMPLER_LINEAR_MAG = 0x02,
  DOVETAIL_SAMPLER_LINEAR_MIN = 0x04,
  DOVETAIL_SAMPLER_LINEAR_MIP = 0x08,
  DOVETAIL_SAMPLER_FIXED_POINT_DEPTH = 0x10 /* It compares with UNORM depths, so the reference is clamped to [0, 1]. */
};

/* A sampler, for a shader that has to do its work: see docs/sampling.md. Shaders read it as it is laid out here. */
typedef struct dovetail_sampler_data {
  uint32_t address_modes[3]; /* VkSamplerAddressMode, for U, V and W. */
  uint32_t flags;            /* DOVETAIL_SAMPLER_* bits. */
  float mip_lod_bias;
  float min_lod;
  float max_lod;
  uint32_t compare_op;      /* A VkCompareOp. */
  uint32_t border_color[4]; /* The bits of its integers or floats. */
} dovetail_sampler_data;

/* From a VkSamplerYcbcrConversionCreateInfo, with Vulkan's values. Chroma is reconstructed implicitly, with the
 * sampler's own filter. */
typedef struct dovetail_ycbcr_conversion {
  uint32_t format; /* 0 for a sampler without conversion. */
  uint32_t model;
  uint32_t range;
  uint32_t components[4];
  uint32_t x_chroma_offset;
  uint32_t y_chroma_offset;
} dovetail_ycbcr_conversion;

/* How the descriptors of a binding are read. Either array may be null, or has `count` entries. */
typedef struct dovetail_sampling_desc {
  size_t struct_size;
  /* The first four are for samplers and combined image samplers. */
  const dovetail_sampler_data* immutable_samplers; /* Shaders then need no data. A static sampler serves as well. */
  /* Each element then has as many SRVs, one after the other, as the format with the most planes. */
  const dovetail_ycbcr_conversion* conversions;
  dovetail_bool supplies_data; /* Each sampler has a CBV of its dovetail_sampler_data, at the binding's registers. */
  dovetail_bool may_be_unnormalized; /* Shaders test that data's flag at each sample of a given level. */
  /* Set one for a storage image or texel buffer that shaders read without a format, if all its views are of that kind.
   */
  dovetail_bool unorm_views;
  dovetail_bool snorm_views;
  /* For sampled images: each element has a second SRV, where a depth cube has its faces as a 2D array. */
  dovetail_bool cube_faces;
  uint32_t reserved[1];
} dovetail_sampling_desc;

/* Leave out a binding whose descriptorCount is 0. */
typedef struct dovetail_binding_desc {
  uint32_t set;
  uint32_t binding;
  dovetail_descriptor_type type;
  uint32_t count;        /* May be DOVETAIL_UNBOUNDED. By default 1; or, with no type, what the shader declares. */
  dovetail_stage stages; /* By default, all. */
  dovetail_read_only_storage read_only_storage;
  /* By default, space = set and register = binding, or the first register after the arrays before it in the set.
   * In a bindless layout only `index` counts: it is the binding's first entry in the heap table of its set. */
  dovetail_register first_register;
  dovetail_register sampler_register; /* By default, the same. Such a sampler stays bound in a bindless layout. */
  /* For one buffer: a root descriptor instead of a place in a table. D3D12 does not know its size, so there are no
   * bounds checks, and a shader that asks for the length of its runtime array is refused. */
  dovetail_bool root_descriptor;
  uint32_t descriptor_flags;              /* DOVETAIL_DESCRIPTOR_FLAGS. By default, the layout's. */
  const dovetail_sampling_desc* sampling; /* May be null. */
#if UINTPTR_MAX == 0xffffffffu
  uint32_t unused; /* Keeps the size that the struct had in the first release. */
#endif
  const dovetail_static_sampler* static_sampler; /* For one immutable sampler. May be null. */
} dovetail_binding_desc;

typedef struct dovetail_layout_desc {
  size_t struct_size;
  const dovetail_binding_desc* bindings; /* In any order. A shader may use no others. */
  uint32_t binding_count;
  /* Take the bindings and the size of the push constants from each pipeline's shaders, as without a layout, and only
   * the other settings from here. `binding_count` must be 0. */
  dovetail_bool bindings_from_shaders;
  uint32_t push_constant_size;         /* In bytes, to the end of the last range. */
  dovetail_stage push_constant_stages; /* By default, all. */
  dovetail_register push_constant_register;
  dovetail_register runtime_data_register;
  /* Push constants are root constants where those fit, and else a root CBV. This makes them a root CBV always. */
  dovetail_bool push_constants_in_buffer;
  dovetail_read_only_storage read_only_storage;
  dovetail_bool bindless; /* Reach every descriptor through shader model 6.6's heaps, by a heap table for each set. */
  uint32_t root_flags;    /* D3D12_ROOT_SIGNATURE_FLAGS to add. */
  dovetail_allocator allocator;
  uint32_t runtime_data;     /* DOVETAIL_RUNTIME_WORDS. By default, all of it. */
  uint32_t descriptor_flags; /* DOVETAIL_DESCRIPTOR_FLAGS for every binding, except that a UAV's data stays volatile. */
  /* You cannot change your root signature for a pipeline. It is an error if a resource would leave the registers of its
   * binding, or if the pipeline needs flags that the layout's root signature lacks. */
  dovetail_bool fixed_root_signature;
  dovetail_bool no_input_layout; /* Leave ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT out, as mesh shaders need. */
  /* Storage also counts as NonWritable in a shader that does not write it. */
  dovetail_bool infer_read_only;
  dovetail_register shader_record_register; /* In local root signatures. By default, b1 in space 31. */
  /* How many further views of each image and texel buffer the root signature has registers for, up to 63; if any, one
   * of each sampler too. A shader needs one for each further type that it gives a binding, and for using a sampler both
   * with and without comparison. Past this number a pipeline gets a root signature of its own, or is refused if its
   * stages are apart. The registers take no descriptors and no root words, but count against a binding tier. */
  uint32_t alias_views;
  uint32_t reserved[1];
} dovetail_layout_desc;

DOVETAIL_API dovetail_status dovetail_layout_create(const dovetail_layout_desc* desc, dovetail_layout** layout,
                                                    dovetail_error* error);
DOVETAIL_API void dovetail_layout_destroy(dovetail_layout* layout);

/* Null with `bindings_from_shaders`, or if a binding has no type: then each pipeline's shaders decide. */
DOVETAIL_API const dovetail_root_signature* dovetail_layout_root_signature(const dovetail_layout* layout);

/* ---- Caches ---------------------------------------------------------------------------------------------------- */

/* Keeps whole pipelines and the IR of their stages, and drops what was used longest ago. */
typedef struct dovetail_cache dovetail_cache;

typedef struct dovetail_cache_desc {
  size_t struct_size;
  size_t max_bytes;             /* By default, 256 MB. */
  dovetail_allocator allocator; /* Also serves the pipelines that are made with this cache, which may outlive it. */
} dovetail_cache_desc;

DOVETAIL_API dovetail_status dovetail_cache_create(const dovetail_cache_desc* desc, dovetail_cache** cache,
                                                   dovetail_error* error);
DOVETAIL_API void dovetail_cache_destroy(dovetail_cache* cache);

/* As vkGetPipelineCacheData. With null `data`, returns the size of everything. Otherwise writes as many entries as fit
 * in `capacity`, latest first, and returns the bytes written. */
DOVETAIL_API size_t dovetail_cache_save(dovetail_cache* cache, void* data, size_t capacity);

/* Adds saved entries to those that the cache holds. Data that is damaged, cut or from another build adds nothing, and
 * is no error. A checksum cannot stop forgery: keep the data where you would keep code. */
DOVETAIL_API dovetail_status dovetail_cache_load(dovetail_cache* cache, const void* data, size_t size,
                                                 dovetail_error* error);

typedef struct dovetail_cache_statistics {
  uint64_t bytes;
  uint64_t entries;
  uint64_t pipeline_hits;
  uint64_t pipeline_misses;
  uint64_t stage_hits;
  uint64_t stage_misses;
  uint64_t reserved[4];
} dovetail_cache_statistics;

DOVETAIL_API void dovetail_cache_get_statistics(dovetail_cache* cache, dovetail_cache_statistics* statistics);

/* ---- Pipelines: what goes in ----------------------------------------------------------------------------------- */

/* These two are laid out as VkSpecializationMapEntry and VkSpecializationInfo. */
typedef struct dovetail_specialization_entry {
  uint32_t id;
  uint32_t offset;
  size_t size;
} dovetail_specialization_entry;

typedef struct dovetail_specialization {
  uint32_t entry_count;
  const dovetail_specialization_entry* entries;
  size_t data_size;
  const void* data;
} dovetail_specialization;

typedef struct dovetail_stage_desc {
  const dovetail_module* module; /* Or null, with the code in `spirv`: quicker for a module that is used once. */
  const void* spirv;
  size_t spirv_size;
  const char* entry_point;                       /* May be null, as `stage` may be 0, if the module leaves no doubt. */
  const dovetail_specialization* specialization; /* May be null. */
  dovetail_stage stage;
  uint32_t subgroup_size;              /* Required, if not 0. */
  dovetail_bool varying_subgroup_size; /* VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT. */
  /* The bytes after the handle in its records, which only a runtime array with a dynamic index needs. */
  uint32_t shader_record_size;
  uint32_t reserved[2];
} dovetail_stage_desc;

/* Laid out as VkVertexInputAttributeDescription. */
typedef struct dovetail_vertex_attribute {
  uint32_t location;
  uint32_t binding;
  uint32_t format; /* A VkFormat. The shader converts those that D3D12 lacks. */
  uint32_t offset;
} dovetail_vertex_attribute;

/* The DXGI_FORMAT in which a VkFormat is fetched where D3D12 finds it aligned, or 0 if it cannot be a vertex format.
 * Three 8- or 16-bit components are fetched as four, so make the buffer's view one component longer. */
DOVETAIL_API uint32_t dovetail_vertex_fetch_format(uint32_t vk_format);

/* The VkFormat of a vertex format's name without VK_FORMAT_, such as "R8G8_SSCALED", or 0. */
DOVETAIL_API uint32_t dovetail_find_vertex_format(const char* name);

/* Versions as D3D_SHADER_MODEL writes them: DOVETAIL_VERSION_OF(6, 7) is 0x67. */
#define DOVETAIL_VERSION_OF(major, minor) ((uint32_t)(major) << 4 | (uint32_t)(minor))

/* A name such as "wave-ops" for one D3D_SHADER_REQUIRES_* bit. Null for anything else. */
DOVETAIL_API const char* dovetail_feature_name(uint64_t feature);

/* A shader that needs more is refused, with an error that names what it needs. */
typedef struct dovetail_device {
  uint64_t missing_features;  /* D3D_SHADER_REQUIRES_* bits. 16-bit integers need none. */
  uint32_t max_shader_model;  /* By default, any. Each shader gets the lowest that it needs. */
  uint32_t validator_version; /* The container's format. By default, the oldest that suits the shader. */
  /* The subgroupSize that you report, which must be WaveLaneCountMax. Before SPIR-V 1.6, Vulkan promises shaders this
   * SubgroupSize. By default they see their wave's size. */
  uint32_t subgroup_size;
  uint32_t binding_tier; /* A D3D12_RESOURCE_BINDING_TIER, which bounds the root signature. By default, 3. */
  uint32_t reserved[2];
} dovetail_device;

typedef struct dovetail_vulkan_value {
  const char* name; /* A member of one of Vulkan's structures of features or properties, such as "shaderInt16". */
  int64_t value;
} dovetail_vulkan_value;

/* The most that a layer may report on the device, which may be null, of each feature and limit that shaders decide.
 * Writes as many as fit in `capacity`, and returns how many there are. */
DOVETAIL_API size_t dovetail_vulkan_support(const dovetail_device* device, dovetail_vulkan_value* values,
                                            size_t capacity);

/* Where VertexIndex and InstanceIndex get the draw's bases, which D3D12 leaves out. */
typedef uint32_t dovetail_draw_bases;
enum {
  DOVETAIL_BASES_FROM_RUNTIME_DATA = 0,
  DOVETAIL_BASES_ZERO = 1,  /* You promise that they are zero. */
  DOVETAIL_BASES_NATIVE = 2 /* Shader model 6.8's operations. */
};

/* What to do when points are drawn whose size may not be 1, the only size that D3D12 has. */
typedef uint32_t dovetail_large_points;
enum {
  DOVETAIL_LARGE_POINTS_REFUSE = 0,
  DOVETAIL_LARGE_POINTS_CLAMP = 1, /* You report a point size range of [1, 1], so Vulkan too draws one pixel. */
  DOVETAIL_LARGE_POINTS_EXPAND = 2 /* Draw two triangles for each. See `points_expanded`. */
};

/* A VkPrimitiveTopology plus one, or 0 if it is not known; with DOVETAIL_TOPOLOGY_RESTART if primitives may restart. */
typedef uint32_t dovetail_topology;
#define DOVETAIL_TOPOLOGY_FROM_VK(topology) ((uint32_t)(topology) + 1u)
#define DOVETAIL_TOPOLOGY_RESTART 0x100u

/* The execution modes of a tessellation stage: at most one domain, spacing and order. */
typedef uint32_t dovetail_tessellation;
enum {
  DOVETAIL_TESS_ISOLINES = 0x01,
  DOVETAIL_TESS_TRIANGLES = 0x02,
  DOVETAIL_TESS_QUADS = 0x03,
  DOVETAIL_TESS_EQUAL = 0x04,
  DOVETAIL_TESS_FRACTIONAL_ODD = 0x08,
  DOVETAIL_TESS_FRACTIONAL_EVEN = 0x0c,
  DOVETAIL_TESS_CW = 0x10,
  DOVETAIL_TESS_CCW = 0x20,
  DOVETAIL_TESS_POINT_MODE = 0x40,
  DOVETAIL_TESS_GUESS = 0x80 /* For tools: the domain from the levels that are stored, with a notice. */
};

/* Laid out as D3D12_VIEWPORT, and with the values that you give D3D12. */
typedef struct dovetail_viewport {
  float x;
  float y;
  float width;
  float height;
  float min_depth;
  float max_depth;
} dovetail_viewport;

typedef struct dovetail_depth_bias {
  float constant_factor; /* These three are vkCmdSetDepthBias's. */
  float clamp;
  float slope_factor;
  uint32_t depth_bits; /* Of the attachment: 16, 24, or 32 for a float. 0 if the constant factor is itself a depth. */
} dovetail_depth_bias;

/* The parts of the state that a pipeline may depend on. Each is the field of its name, unless it says otherwise. */
typedef uint32_t dovetail_state_mask;
enum {
  DOVETAIL_STATE_VERTEX_INPUT = 0x000001, /* `vertex_attributes` and `instance_rate_bindings`. */
  DOVETAIL_STATE_TOPOLOGY = 0x000002,     /* And `point_topology`. */
  DOVETAIL_STATE_PATCH_SIZE = 0x000004,
  DOVETAIL_STATE_DOMAIN_ORIGIN = 0x000008,
  DOVETAIL_STATE_TESSELLATION = 0x000010,
  DOVETAIL_STATE_FLIP_Y = 0x000020,
  DOVETAIL_STATE_FLIP_Z = 0x000040,
  DOVETAIL_STATE_DEPTH_RANGE = 0x000080, /* `depth_minus_one_to_one`. */
  DOVETAIL_STATE_VIEWPORTS = 0x000100,
  DOVETAIL_STATE_VIEW_MASK = 0x000200,
  DOVETAIL_STATE_POLYGON_MODE = 0x000400, /* `point_polygon_mode`. */
  DOVETAIL_STATE_CULL_MODE = 0x000800,
  DOVETAIL_STATE_FRONT_FACE = 0x001000,
  DOVETAIL_STATE_DEPTH_BIAS = 0x002000, /* And `depth_bias_factors`. */
  DOVETAIL_STATE_PROVOKING_VERTEX = 0x004000,
  DOVETAIL_STATE_RASTERIZED_STREAM = 0x008000,
  DOVETAIL_STATE_RASTERIZER_DISCARD = 0x010000,
  DOVETAIL_STATE_SAMPLE_SHADING = 0x020000,
  DOVETAIL_STATE_ALPHA_TO_COVERAGE = 0x040000,
  DOVETAIL_STATE_ALPHA_TO_ONE = 0x080000,
  DOVETAIL_STATE_DUAL_SOURCE_BLEND = 0x100000,
  DOVETAIL_STATE_COLOR_WRITES = 0x200000 /* `masked_components` and `depth_only`. */
};

/* A name such as "vertex-input" for one of those bits. Null for anything else. */
DOVETAIL_API const char* dovetail_state_name(dovetail_state_mask state);

#define DOVETAIL_PATCH_SIZE_FROM_SHADER 0xffffffffu /* For tools: a guess, with a notice. */
#define DOVETAIL_FLIP_DYNAMIC 0x10000u              /* The viewports to flip are in the runtime data. */

/* Where state is dynamic, give the value that is likeliest, or else zero. The pipeline's `depends_on` then says which
 * parts matter: if one of those is different at a draw, ask for the pipeline again. */
typedef struct dovetail_pipeline_state {
  uint32_t instance_rate_bindings; /* Bit n: vertex binding n has VK_VERTEX_INPUT_RATE_INSTANCE. */
  dovetail_draw_bases draw_bases;
  dovetail_bool point_topology; /* The input assembler may make points. */

  uint32_t patch_size; /* patchControlPoints. Required with a tessellation control shader. */
  dovetail_bool lower_left_domain_origin;

  /* A bit for each viewport, or DOVETAIL_FLIP_DYNAMIC. Flip Y where Vulkan's viewport has a positive height, and Z
   * where you swap its minDepth and maxDepth. */
  uint32_t flip_y;
  uint32_t flip_z;
  dovetail_bool depth_minus_one_to_one;

  /* Multiview. By default through view instancing, where ViewID n renders the nth view of the mask. Otherwise you draw
   * once for each view, and the shaders add its index to the layer. */
  uint32_t view_mask;
  dovetail_bool view_index_from_runtime_data;

  dovetail_large_points large_points;
  /* Triangles are drawn as their corners, in a geometry shader that Dovetail may add. Only that needs the next three,
   * but expanded points need `front_face` too. */
  dovetail_bool point_polygon_mode;
  uint32_t cull_mode;       /* VkCullModeFlags. */
  uint32_t front_face;      /* A VkFrontFace. */
  dovetail_bool depth_bias; /* See `depth_bias_factors`. */

  dovetail_bool rasterizer_discard;
  dovetail_bool depth_only; /* No colour is written. A missing fragment shader does not imply it. */
  dovetail_bool sample_shading;
  dovetail_bool alpha_to_coverage; /* Where D3D12's would not work, the shader does it. Turn D3D12's on all the same. */
  dovetail_bool dual_source_blend;
  uint8_t masked_components[8]; /* For each target, the VkColorComponentFlags never written: 15 if not attached. */

  dovetail_bool dispatch_base;    /* VK_PIPELINE_CREATE_DISPATCH_BASE_BIT. */
  dovetail_bool view_keeps_layer; /* With `view_index_from_runtime_data`: do not add the index to the layer. */
  /* Bit n: the stride of vertex binding n, or the offset at which its buffer is bound, may be no multiple of 4. */
  uint32_t unaligned_bindings;

  dovetail_topology topology;          /* Needed for the last provoking vertex, and for point polygon mode. */
  dovetail_bool provoking_vertex_last; /* This may add a geometry shader. */
  /* This stream and stream 0 change places: D3D12 rasterises its stream 0, and `stream_outputs` has its numbers.
   * Exchange them for queries too. They stay as they are under `rasterizer_discard`. */
  uint32_t rasterized_stream;
  dovetail_bool can_capture_apart; /* You honour the pipeline's `captures_apart`. Otherwise it is refused. */
  uint32_t max_point_size;         /* The end of the pointSizeRange that you report. By default there is none. */
  dovetail_bool alpha_to_one;
  dovetail_tessellation tessellation; /* For one tessellation stage alone: what the other declares. */
  uint32_t viewport_count;            /* Of `viewports`. */
  uint32_t reserved[1];
} dovetail_pipeline_state;

#define DOVETAIL_FLATTEN_UP_TO(operations) ((uint32_t)(operations) + 1u)
#define DOVETAIL_FLATTEN_ALL 0xffffffffu

typedef struct dovetail_options {
  /* For pipeline libraries and shader objects. Signatures follow from locations alone, so stages translated in
   * different calls fit together if all of them set this and share a layout. docs/linking.md has the conditions. */
  dovetail_bool stages_apart;
  dovetail_bool prune_only;     /* No optimisation but the removal of what is unused. */
  dovetail_bool strict_float;   /* No rewrite that may change a result's bits. */
  dovetail_bool keep_functions; /* Leave large functions that are called more than once out of line. */
  uint32_t flatten;             /* Which branches become selects: one of the two macros above. */
  dovetail_bool report;         /* Fill in the pipeline's `report`. */
  dovetail_bool log_ir;         /* Log each stage's IR before and after linking. No cached pipeline is used. */
  dovetail_bool log_passes;     /* With `log_ir`: after each pass too. */
  dovetail_bool verify_ir;      /* Check the IR after each pass. A broken rule is DOVETAIL_ERROR_INTERNAL. */
  /* Treat floats as real numbers: regroup matrix products, merge constants, move sums between stages. The code is
   * shorter, but large values may no longer cancel; see docs/floats.md. `strict_float` overrides it. */
  dovetail_bool fast_math;
  dovetail_bool opacity_micromaps; /* Ray queries may meet them, which takes shader model 6.9. */
  /* Compute with 16-bit floats where the module says RelaxedPrecision, if the device has them. */
  dovetail_bool relaxed_precision;
  dovetail_bool patchable;  /* Leave specialization constants for dovetail_patch to set. */
  dovetail_bool debug_info; /* Add the names of resources, and the module's source and lines. The code is the same. */
  uint32_t reserved[2];
} dovetail_options;

typedef enum dovetail_log_level {
  DOVETAIL_LOG_IR = 0,    /* Many lines. */
  DOVETAIL_LOG_NOTICE = 1 /* One of the pipeline's `notices`. */
} dovetail_log_level;

/* Called during dovetail_pipeline_create, on its thread. `write` may be null. */
typedef struct dovetail_logger {
  void* user;
  void (*write)(void* user, dovetail_log_level level, const char* message);
} dovetail_logger;

/* Ray tracing. docs/ray-tracing.md says how a layer uses it. */

#define DOVETAIL_UNUSED 0xffffffffu /* VK_SHADER_UNUSED_KHR. */

/* The values are VkRayTracingShaderGroupTypeKHR's. */
typedef uint32_t dovetail_group_type;
enum { DOVETAIL_GROUP_GENERAL = 0, DOVETAIL_GROUP_TRIANGLES = 1, DOVETAIL_GROUP_PROCEDURAL = 2 };

/* As in VkRayTracingShaderGroupCreateInfoKHR: each shader is an index into `stages`, or DOVETAIL_UNUSED. */
typedef struct dovetail_group_desc {
  dovetail_group_type type;
  uint32_t general;
  uint32_t closest_hit;
  uint32_t any_hit;
  uint32_t intersection;
} dovetail_group_desc;

/* The values are VkPipelineCreateFlagBits', and other bits are ignored. */
enum {
  DOVETAIL_RAYS_LIBRARY = 0x800,
  DOVETAIL_RAYS_SKIP_TRIANGLES = 0x1000,
  DOVETAIL_RAYS_SKIP_BOXES = 0x2000,
  DOVETAIL_RAYS_NO_NULL_CLOSEST_HIT = 0x8000,
  DOVETAIL_RAYS_NO_NULL_MISS = 0x10000,
  DOVETAIL_RAYS_OPACITY_MICROMAPS = 0x1000000
};

typedef struct dovetail_ray_tracing_desc {
  size_t struct_size;
  /* If there are none, each stage makes a group in turn, but an any-hit or intersection shader joins the closest-hit
   * shader before it. */
  const dovetail_group_desc* groups;
  const struct dovetail_pipeline* const* pipeline_libraries; /* Made with DOVETAIL_RAYS_LIBRARY. */
  uint32_t group_count;
  uint32_t pipeline_library_count;
  uint32_t max_recursion_depth; /* By default, the least that is enough for any binding table. */
  uint32_t flags;               /* DOVETAIL_RAYS_* bits. */
  /* VkRayTracingPipelineInterfaceCreateInfoKHR, for a pipeline that is or uses a library. These two and the depth must
   * be the same in all that are linked together, and so must the layout, which needs a root signature. */
  uint32_t max_payload_size;
  uint32_t max_attribute_size;
} dovetail_ray_tracing_desc;

typedef struct dovetail_pipeline_desc {
  size_t struct_size;
  /* Graphics stages in any order, one compute shader, or ray-tracing stages. An edge whose other side is not given is
   * not pruned. */
  const dovetail_stage_desc* stages;
  const dovetail_module* const* libraries; /* Their exports resolve the Linkage imports of all stages. */
  const dovetail_vertex_attribute* vertex_attributes;
  uint32_t stage_count;
  uint32_t library_count;
  uint32_t vertex_attribute_count;
  dovetail_bool cache_only;      /* Return DOVETAIL_NOT_CACHED rather than translate. */
  const dovetail_layout* layout; /* May be null. */
  dovetail_cache* cache;         /* May be null. */
  dovetail_device device;
  dovetail_pipeline_state state;
  dovetail_options options;
  dovetail_logger logger;
  dovetail_allocator allocator;
  size_t unused; /* Ignored: in 32-bit programs, the first release has padding here. */
  /* Needed for points that choose their ViewportIndex, and for depth bias if the depths are not 0 and 1. */
  const dovetail_viewport* viewports;
  const dovetail_depth_bias* depth_bias_factors; /* Needed with `point_polygon_mode` and `depth_bias`. */
  const dovetail_ray_tracing_desc* ray_tracing;  /* May be null, even with ray-tracing stages. */
} dovetail_pipeline_desc;

/* ---- Pipelines: what comes out --------------------------------------------------------------------------------- */

typedef struct dovetail_shader {
  const void* code; /* A signed DXIL container. */
  size_t size;
  uint64_t features; /* D3D_SHADER_REQUIRES_* bits. */
  dovetail_stage stage;
  uint32_t shader_model;
  uint32_t workgroup_size[3]; /* Of compute, task and mesh shaders. */
  uint32_t reserved[3];
} dovetail_shader;

/* Laid out as D3D12_INPUT_ELEMENT_DESC. Where no attribute was given, slot and offset are 0 and the format has 32 bits
 * for each component up to the last that is read. */
typedef struct dovetail_input_element {
  const char* semantic_name;
  uint32_t semantic_index; /* The Vulkan location; plus 32 * n for the nth piece of an attribute that is unaligned. */
  uint32_t format;         /* A DXGI_FORMAT. */
  uint32_t input_slot;     /* The Vulkan binding. */
  uint32_t byte_offset;
  uint32_t per_instance;
  uint32_t instance_step_rate; /* 1 if `per_instance`: put a divisor here. */
} dovetail_input_element;

/* Laid out as D3D12_SO_DECLARATION_ENTRY. */
typedef struct dovetail_stream_output {
  uint32_t stream;
  const char* semantic_name; /* Null for a gap. */
  uint32_t semantic_index;
  uint8_t first_component;
  uint8_t component_count;
  uint8_t buffer;
} dovetail_stream_output;

/* The view that a shader expects. The values are DXIL's. */
typedef uint32_t dovetail_resource_kind;
enum {
  DOVETAIL_KIND_TEXTURE_1D = 1,
  DOVETAIL_KIND_TEXTURE_2D = 2,
  DOVETAIL_KIND_TEXTURE_2D_MS = 3,
  DOVETAIL_KIND_TEXTURE_3D = 4,
  DOVETAIL_KIND_TEXTURE_CUBE = 5,
  DOVETAIL_KIND_TEXTURE_1D_ARRAY = 6,
  DOVETAIL_KIND_TEXTURE_2D_ARRAY = 7, /* Also input attachments and cube storage images. */
  DOVETAIL_KIND_TEXTURE_2D_MS_ARRAY = 8,
  DOVETAIL_KIND_TEXTURE_CUBE_ARRAY = 9,
  DOVETAIL_KIND_TYPED_BUFFER = 10,
  DOVETAIL_KIND_RAW_BUFFER = 11,
  DOVETAIL_KIND_CONSTANT_BUFFER = 13,
  DOVETAIL_KIND_SAMPLER = 14,
  DOVETAIL_KIND_ACCELERATION_STRUCTURE = 16
};

enum {
  DOVETAIL_RESOURCE_STORAGE = 0x01, /* A storage buffer, image or texel buffer, whatever its class. */
  DOVETAIL_RESOURCE_COMPARISON = 0x02,
  DOVETAIL_RESOURCE_INPUT_ATTACHMENT = 0x04,
  DOVETAIL_RESOURCE_RASTERIZER_ORDERED = 0x08,
  DOVETAIL_RESOURCE_IN_HEAP = 0x10, /* It has no register: `base_register` is its first entry in the heap table. */
  /* With input attachments, which are always arrays, these need a special view; see docs/sampling.md. */
  DOVETAIL_RESOURCE_CUBE_AS_ARRAY = 0x20, /* A 2D array of its faces. */
  DOVETAIL_RESOURCE_64_BIT_TEXELS = 0x40, /* DXGI_FORMAT_R32G32_UINT. */
  DOVETAIL_RESOURCE_PLANES = 0x80,        /* Each element has an SRV for each plane. */
  DOVETAIL_RESOURCE_SAMPLER_DATA = 0x100, /* A CBV of the dovetail_sampler_data of the binding's sampler. */
  DOVETAIL_RESOURCE_FLOAT_VIEW = 0x200    /* It is read without a format, so its view may not be UNORM or SNORM. */
};

/* A view that code still uses after linking. A binding has several if shaders declare it in several ways. */
typedef struct dovetail_resource {
  const char* name; /* From the module, so any bytes. May be empty. */
  dovetail_origin origin;
  uint32_t set;
  uint32_t binding;
  dovetail_resource_class resource_class;
  dovetail_resource_kind kind;
  uint32_t count; /* Descriptors, or DOVETAIL_UNBOUNDED. */
  uint32_t space;
  uint32_t base_register;
  dovetail_stage stages;
  uint32_t bytes;        /* Of a constant buffer. */
  uint32_t flags;        /* DOVETAIL_RESOURCE_* bits. */
  uint32_t root_binding; /* An index into the `bindings` of the pipeline's root signature. */
  uint32_t reserved[4];
} dovetail_resource;

/* What linking did, for people to read: the wording may change. */
typedef struct dovetail_varying_report {
  const char* name;     /* From the module, so any bytes. */
  const char* declared; /* Such as "location 2.xy". */
  const char* fate;     /* "kept", "dropped", "zero", "constant", "uniform", "merged" or "moved". */
  const char* placed;   /* Such as "r1.zw". Empty unless it crosses the edge. */
  const char* reason;
  uint32_t reserved[4];
} dovetail_varying_report;

typedef struct dovetail_edge_report {
  const dovetail_varying_report* varyings;
  uint32_t varying_count;
  dovetail_stage producer; /* 0 for the vertex buffers, or a stage that was not given. */
  dovetail_stage consumer; /* 0 for the render targets, the rasteriser, or a stage that was not given. */
  uint32_t rows_before;
  uint32_t rows_after;
  uint32_t reserved[3];
} dovetail_edge_report;

typedef struct dovetail_stage_report {
  const char* const* notes;
  uint32_t note_count;
  dovetail_stage stage;
  uint32_t operations_before;
  uint32_t operations_after;
  uint32_t reserved[4];
} dovetail_stage_report;

/* A payload, callable data or hit attributes, with all the shaders that may exchange it. */
typedef struct dovetail_ray_data_report {
  const char* kind;        /* "payload", "callable data" or "attributes". */
  const uint32_t* callers; /* Both are indices into `stages`. */
  const uint32_t* callees;
  const dovetail_varying_report* fields;
  uint32_t caller_count;
  uint32_t callee_count;
  uint32_t field_count;
  uint32_t bytes_before;
  uint32_t bytes_after;
  uint32_t reserved[3];
} dovetail_ray_data_report;

typedef struct dovetail_report {
  const dovetail_stage_report* stages; /* Both from first to last. */
  const dovetail_edge_report* edges;
  uint32_t stage_count;
  uint32_t edge_count;
  const dovetail_ray_data_report* ray_data;
  uint32_t ray_data_count;
} dovetail_report;

/* One function of a DXIL library. A stage has several if its groups need different attributes or shader records. */
typedef struct dovetail_ray_export {
  const char* name;              /* ASCII, as are all names of exports and groups. */
  uint32_t shader;               /* The index of its library in `shaders`, and of its stage in the description. */
  uint32_t local_root_signature; /* An index, or DOVETAIL_UNUSED. */
  uint32_t reserved[4];
} dovetail_ray_export;

/* Unless it is general, a D3D12_HIT_GROUP_DESC. */
typedef struct dovetail_ray_group {
  const char* name;        /* For GetShaderIdentifier. That of a general group is its export's. */
  const char* closest_hit; /* Each of these three is an export's name, or null. */
  const char* any_hit;
  const char* intersection;
  dovetail_group_type type;
  uint32_t record_size; /* The bytes after the handle that its shaders read. */
  uint32_t reserved[4];
} dovetail_ray_group;

/* With the pipeline's `shaders`, which are DXIL libraries, and its `root_signature`, which is the global one, this is
 * all that CreateStateObject needs. */
typedef struct dovetail_ray_tracing {
  const dovetail_ray_export* exports;
  /* In Vulkan's order: the pipeline's own, then those of each pipeline library. Make hit groups only of the first. */
  const dovetail_ray_group* groups;
  const dovetail_root_signature* local_root_signatures;
  /* The `collection` of each pipeline library, and of theirs in turn, once. Collections cannot nest, so a library's
   * state object takes none of them, and an executable one takes them all. */
  const uint64_t* collections;
  uint64_t collection; /* 0 unless it is a library with stages or groups. Equal ones can share a state object. */
  uint32_t export_count;
  uint32_t group_count;
  uint32_t own_group_count;
  uint32_t local_root_signature_count;
  uint32_t collection_count;
  uint32_t max_payload_size; /* These two are the D3D12_RAYTRACING_SHADER_CONFIG. */
  uint32_t max_attribute_size;
  uint32_t max_recursion_depth; /* And these two the D3D12_RAYTRACING_PIPELINE_CONFIG1. */
  uint32_t pipeline_flags;
  dovetail_bool is_library;
} dovetail_ray_tracing;

typedef struct dovetail_pipeline {
  const dovetail_shader* shaders;               /* From first to last: those given, and any that Dovetail added. */
  const dovetail_input_element* input_elements; /* The attributes that are still read. */
  const dovetail_stream_output* stream_outputs;
  const dovetail_resource* resources; /* Sorted by origin, set, binding and class. */
  const char* const* notices;         /* Lines for the user, such as a binding that had to move. */
  const dovetail_root_signature* root_signature;
  const dovetail_report* report; /* Null unless asked for. */
  uint32_t shader_count;
  uint32_t input_element_count;
  uint32_t stream_output_count;
  uint32_t resource_count;
  uint32_t notice_count;
  uint32_t shader_model; /* The highest of the shaders'. */
  uint64_t features;     /* The union of the shaders'. */
  uint32_t stream_strides[4];
  uint32_t runtime_data_words; /* Bit n: word n of the runtime data is read. */
  /* The root signature is the layout's, byte for byte. Otherwise it has other flags (for stream output, mesh shaders or
   * buffer addresses) or more registers (for aliases); its parameters and bindings are still the layout's. */
  dovetail_bool uses_layout_root_signature;
  /* Nothing reaches the rasteriser: leave the pixel shader out, and give stream output no rasterised stream. */
  dovetail_bool rasterization_off;
  dovetail_bool points_expanded;       /* Points are triangles: turn culling and depth bias off, and fill solid. */
  dovetail_bool uses_buffer_addresses; /* They must be in Dovetail's format, which holds a heap index. */
  dovetail_state_mask depends_on;      /* The pipeline is right for every value of the rest of the state. */
  /* It has no stream outputs, though the shaders capture. While transform feedback is active, first make each draw with
   * the pipeline that the same description gives with `rasterizer_discard`, and then with this one. */
  dovetail_bool captures_apart;
  /* Null unless it is a ray-tracing pipeline. Then `shaders` has a DXIL library for each stage, in their order. */
  const dovetail_ray_tracing* ray_tracing;
} dovetail_pipeline;

/* Translates, links and signs. A pipeline that comes from a cache is shared, not copied; destroy it all the same. */
DOVETAIL_API dovetail_status dovetail_pipeline_create(const dovetail_pipeline_desc* desc,
                                                      const dovetail_pipeline** pipeline, dovetail_error* error);
DOVETAIL_API void dovetail_pipeline_destroy(const dovetail_pipeline* pipeline);

/* The first of that stage, or null if there is none. */
DOVETAIL_API const dovetail_shader* dovetail_pipeline_find_shader(const dovetail_pipeline* pipeline,
                                                                  dovetail_stage stage);

/* Laid out as D3D12_SHADER_BYTECODE. */
typedef struct dovetail_bytecode {
  const void* code;
  size_t size;
} dovetail_bytecode;

/* What the pipeline state takes for a stage: null and 0 if it is absent, or is to be left out. */
DOVETAIL_API dovetail_bytecode dovetail_pipeline_bytecode(const dovetail_pipeline* pipeline, dovetail_stage stage);

/* ---- Declarations ---------------------------------------------------------------------------------------------- */

/* What a module declares, whether or not any code uses it: enough for one layout that serves all its variants. Names
 * are the module's, so any bytes, and may be empty. */

typedef struct dovetail_declarations_desc {
  size_t struct_size;
  const dovetail_stage_desc* stage;        /* Its specialization sets the lengths of arrays and the workgroup's size. */
  const dovetail_module* const* libraries; /* If the module imports anything, their declarations are added. */
  uint32_t library_count;
  uint32_t reserved[1];
  dovetail_allocator allocator;
} dovetail_declarations_desc;

/* One variable. Several may share a binding. One of a type that no pipeline could use is left out. */
typedef struct dovetail_declared_resource {
  const char* name;       /* The variable's, or else its block's. */
  const char* block_name; /* Of a buffer. */
  uint32_t set;
  uint32_t binding;
  dovetail_descriptor_type type; /* SPIR-V cannot tell a dynamic buffer or an inline block from a plain buffer. */
  uint32_t count;                /* Descriptors, or DOVETAIL_UNBOUNDED. */
  dovetail_resource_kind kind;
  dovetail_bool read_only; /* It is not storage, or it is NonWritable. */
  dovetail_bool used;      /* Some code names it. Before SPIR-V 1.4, that may be another entry point's. */
  uint32_t bytes;          /* Of a buffer, up to any runtime array. */
  uint32_t array_stride;   /* Of that array. */
  uint32_t image_format;   /* SPIR-V's Image Format. */
  uint32_t attachment_index;
  uint32_t reserved[5];
} dovetail_declared_resource;

/* What one input or output has at one location: a matrix, an array or a block has several of these. */
typedef struct dovetail_declared_variable {
  const char* name;
  uint32_t location;
  uint32_t first_component; /* A 64-bit number takes two components. */
  uint32_t component_count;
  dovetail_constant_type type;
  uint32_t bits;
  dovetail_bool per_patch;
  uint32_t blend_index; /* 1 for the second source of dual-source blending. */
  uint32_t reserved[3];
} dovetail_declared_variable;

typedef struct dovetail_declared_constant {
  uint64_t default_bits; /* Zero-extended. */
  const char* name;
  uint32_t id;
  dovetail_constant_type type;
  uint32_t bits; /* A boolean has 32. */
  uint32_t reserved[5 - sizeof(void*) / 4];
} dovetail_declared_constant;

/* Lists are in the module's order. */
typedef struct dovetail_declarations {
  dovetail_entry_point entry_point;
  const dovetail_declared_resource* resources;
  const dovetail_declared_variable* inputs;
  const dovetail_declared_variable* outputs;
  const char* const* built_ins; /* The inputs and outputs that have no location, such as "ViewIndex". */
  const dovetail_declared_constant* constants;
  uint32_t resource_count;
  uint32_t input_count;
  uint32_t output_count;
  uint32_t built_in_count;
  uint32_t constant_count;
  uint32_t push_constant_offset; /* As in a VkPushConstantRange. The size is 0 if there are none. */
  uint32_t push_constant_size;
  uint32_t workgroup_size[3]; /* Of compute, task and mesh shaders. */
} dovetail_declarations;

/* It translates no code, so it costs less than a pipeline does. */
DOVETAIL_API dovetail_status dovetail_declarations_create(const dovetail_declarations_desc* desc,
                                                          const dovetail_declarations** declarations,
                                                          dovetail_error* error);
DOVETAIL_API void dovetail_declarations_destroy(const dovetail_declarations* declarations);

/* ---- Patching -------------------------------------------------------------------------------------------------- */

/* These two functions are also a small library of their own, dovetail_patch, which needs no C++ runtime. They allocate
 * nothing, and take any bytes. docs/engines.md has the rest. */

typedef struct dovetail_patch_stage {
  const void* baked; /* The `code` of a shader that was translated with `patchable`, by this or any earlier release. */
  size_t size;
  const dovetail_specialization* specialization; /* May be null. A constant that it leaves out keeps its value. */
  void* variant; /* Gets `size` bytes: a signed container, which can be patched again. It must not overlap `baked`. */
} dovetail_patch_stage;

/* Sets the specialization constants of a pipeline's shaders. A damaged container is an error, and so is another value
 * for a constant that is fixed; then every `variant` is zeroed. */
DOVETAIL_API dovetail_status dovetail_patch(const dovetail_patch_stage* stages, uint32_t stage_count,
                                            dovetail_error* error);

/* Several may have one id, as in the module. */
typedef struct dovetail_baked_constant {
  uint64_t value; /* Its bits, zero-extended. */
  uint32_t id;
  dovetail_constant_type type;
  uint32_t bits;
  dovetail_bool fixed; /* It shapes the shader, as an array's length or the workgroup size does. */
} dovetail_baked_constant;

/* Writes up to `*count` constants, unless `constants` is null, and sets `*count` to how many the container has. */
DOVETAIL_API dovetail_status dovetail_list_baked_constants(const void* baked, size_t size,
                                                           dovetail_baked_constant* constants, uint32_t* count,
                                                           dovetail_error* error);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif /* DOVETAIL_H */
