/* Dovetail for a Vulkan layer: Vulkan's own create-infos go in, and what D3D12 needs comes out.
 *
 *   vkCreateDevice              dovetail_vk_create_device
 *   vkCreateX                   dovetail_vk_create_x, for each X that shaders depend on
 *   vkCmdDraw*, vkCmdDispatch*  dovetail_vk_get_variant and dovetail_vk_fill_runtime_data
 *   vkDestroyX                  dovetail_vk_destroy
 *
 * The rules at the top of dovetail.h hold here too. Create-infos must be valid as Vulkan defines it. No pointer that
 * Vulkan says to ignore is read. An extension's structure is honoured if it changes the shaders, and is an error if
 * it would and Dovetail cannot; others are skipped. docs/vulkan.md has the lists. Any version of Vulkan's header
 * from 1.3.239 will do, and structures that are newer than it are understood all the same.
 */
#ifndef DOVETAIL_VULKAN_H
#define DOVETAIL_VULKAN_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C. */
#include <dovetail.h>
#include <vulkan/vulkan_core.h>

#if !defined(DOVETAIL_VK_BUILDING_SHARED)
#define DOVETAIL_VK_API
#elif defined(_WIN32)
#define DOVETAIL_VK_API __declspec(dllexport)
#else
#define DOVETAIL_VK_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Objects --------------------------------------------------------------------------------------------------- */

/* What the shaders need of one Vulkan object. Keep it in your own. It holds on to the objects that it was made from,
 * so destroy them in any order. One of the wrong type is DOVETAIL_ERROR_INVALID. */
typedef struct dovetail_vk_object dovetail_vk_object;

DOVETAIL_VK_API void dovetail_vk_destroy(dovetail_vk_object* object);

/* What a Vulkan command should return: VK_PIPELINE_COMPILE_REQUIRED for DOVETAIL_NOT_CACHED, for one. */
DOVETAIL_VK_API VkResult dovetail_vk_result(dovetail_status status);

typedef struct dovetail_vk_device_desc {
  size_t struct_size;
  /* Returns the object that you keep in a handle, which is never VK_NULL_HANDLE. If this is null, the handles in
   * create-infos are the objects' own addresses. */
  dovetail_vk_object* (*find_object)(void* user, VkObjectType type, uint64_t handle);
  void* user;
  /* The settings of every layout, such as `bindless`. Its bindings and push constant ranges are ignored. May be null.
   */
  const dovetail_layout_desc* layouts;
  dovetail_logger logger;
  dovetail_allocator allocator;
  dovetail_device device;
  dovetail_options options;
  dovetail_draw_bases draw_bases;
  dovetail_bool one_pixel_points; /* You report a point size range of [1, 1]. By default large points are expanded. */
  dovetail_bool draw_each_view;   /* Multiview is one draw for each view. By default it is view instancing. */
  uint32_t max_point_size;        /* The end of the pointSizeRange that you report. By default there is none. */
  dovetail_bool
      can_capture_apart; /* You honour a variant's `capture`. Otherwise a pipeline that needs one is refused. */
  /* By default each sampler that is not immutable has a CBV beside it in its set, for dovetail_vk_sampler_data. With
   * this there is none: a shader that would need it is refused, and unnormalized coordinates are left to you. */
  dovetail_bool no_sampler_data;
  /* Each sampled image has a second SRV, for a depth cube's faces. Without it, a device below shader model 6.7 refuses
   * to compare with a cube at a level, with a bias or with gradients. */
  dovetail_bool cube_faces;
} dovetail_vk_device_desc;

/* At vkGetPhysicalDeviceFeatures2 and vkGetPhysicalDeviceProperties2; either may be null. Sets the members that
 * dovetail_vulkan_support lists, in the structures of Vulkan 1.0 to 1.4 and of extensions that are in the chains. The
 * rest are yours, and so is lowering any of these that your own fixed function cannot match. */
DOVETAIL_VK_API void dovetail_vk_fill_support(const dovetail_vk_device_desc* desc, VkPhysicalDeviceFeatures2* features,
                                              VkPhysicalDeviceProperties2* properties);

DOVETAIL_VK_API dovetail_status dovetail_vk_create_device(const dovetail_vk_device_desc* desc,
                                                          dovetail_vk_object** device, dovetail_error* error);

DOVETAIL_VK_API dovetail_status dovetail_vk_create_shader_module(const dovetail_vk_object* device,
                                                                 const VkShaderModuleCreateInfo* info,
                                                                 dovetail_vk_object** module, dovetail_error* error);

DOVETAIL_VK_API dovetail_status dovetail_vk_create_render_pass(const dovetail_vk_object* device,
                                                               const VkRenderPassCreateInfo* info,
                                                               dovetail_vk_object** pass, dovetail_error* error);
DOVETAIL_VK_API dovetail_status dovetail_vk_create_render_pass2(const dovetail_vk_object* device,
                                                                const VkRenderPassCreateInfo2* info,
                                                                dovetail_vk_object** pass, dovetail_error* error);

/* ---- Layouts --------------------------------------------------------------------------------------------------- */

/* An immutable sampler still has its place in the set's sampler table, where you write it when the set is allocated. */
DOVETAIL_VK_API dovetail_status dovetail_vk_create_ycbcr_conversion(const dovetail_vk_object* device,
                                                                    const VkSamplerYcbcrConversionCreateInfo* info,
                                                                    dovetail_vk_object** conversion,
                                                                    dovetail_error* error);
DOVETAIL_VK_API dovetail_status dovetail_vk_create_sampler(const dovetail_vk_object* device,
                                                           const VkSamplerCreateInfo* info,
                                                           dovetail_vk_object** sampler, dovetail_error* error);

/* What shaders read of a sampler, for the work that D3D12's cannot do. Null for any other object. */
DOVETAIL_VK_API const dovetail_sampler_data* dovetail_vk_sampler_data(const dovetail_vk_object* sampler);

DOVETAIL_VK_API dovetail_status dovetail_vk_create_set_layout(const dovetail_vk_object* device,
                                                              const VkDescriptorSetLayoutCreateInfo* info,
                                                              dovetail_vk_object** layout, dovetail_error* error);
DOVETAIL_VK_API dovetail_status dovetail_vk_create_pipeline_layout(const dovetail_vk_object* device,
                                                                   const VkPipelineLayoutCreateInfo* info,
                                                                   dovetail_vk_object** layout, dovetail_error* error);

/* Of a pipeline layout; or of a set layout as set 0 of a layout of its own, whose tables have the sizes and offsets
 * that they have in every other. Null for any other object. */
DOVETAIL_VK_API const dovetail_root_signature* dovetail_vk_root_signature(const dovetail_vk_object* layout);

/* ---- Pipelines ------------------------------------------------------------------------------------------------- */

/* Each translates the pipeline, guessing at its dynamic state, so what cannot be translated is an error here. A
 * graphics pipeline library is only recorded, and translated with the others when they are linked. Every `cache` in
 * this header may be null. */
DOVETAIL_VK_API dovetail_status dovetail_vk_create_graphics_pipeline(const dovetail_vk_object* device,
                                                                     dovetail_cache* cache,
                                                                     const VkGraphicsPipelineCreateInfo* info,
                                                                     dovetail_vk_object** pipeline,
                                                                     dovetail_error* error);
DOVETAIL_VK_API dovetail_status dovetail_vk_create_compute_pipeline(const dovetail_vk_object* device,
                                                                    dovetail_cache* cache,
                                                                    const VkComputePipelineCreateInfo* info,
                                                                    dovetail_vk_object** pipeline,
                                                                    dovetail_error* error);
DOVETAIL_VK_API dovetail_status dovetail_vk_create_ray_tracing_pipeline(const dovetail_vk_object* device,
                                                                        dovetail_cache* cache,
                                                                        const VkRayTracingPipelineCreateInfoKHR* info,
                                                                        dovetail_vk_object** pipeline,
                                                                        dovetail_error* error);

/* VK_EXT_shader_object. A shader is only recorded. When a set of them first meets at a draw or dispatch, link them
 * into a pipeline whose state is all dynamic, and keep that. Entries of `shaders` may be null. */
struct VkShaderCreateInfoEXT;
DOVETAIL_VK_API dovetail_status dovetail_vk_create_shader(const dovetail_vk_object* device,
                                                          const struct VkShaderCreateInfoEXT* info,
                                                          dovetail_vk_object** shader, dovetail_error* error);
DOVETAIL_VK_API dovetail_status dovetail_vk_link_shaders(const dovetail_vk_object* device,
                                                         dovetail_vk_object* const* shaders, uint32_t shader_count,
                                                         dovetail_vk_object** pipeline, dovetail_error* error);

/* ---- Draws and dispatches -------------------------------------------------------------------------------------- */

/* The dynamic state that shaders may depend on. Keep one in each command buffer, and store into it at each vkCmdSet*.
 * A pipeline reads only the fields that it made dynamic. */
typedef struct dovetail_vk_state {
  size_t struct_size;
  const VkViewport* viewports;
  const VkVertexInputBindingDescription2EXT* vertex_bindings;
  const VkVertexInputAttributeDescription2EXT* vertex_attributes;
  uint32_t viewport_count; /* vkCmdSetViewportWithCount's. With VK_DYNAMIC_STATE_VIEWPORT the pipeline has it. */
  uint32_t vertex_binding_count;
  uint32_t vertex_attribute_count;
  /* Read by every pipeline. Bit n: the offset at which vertex buffer n is bound, or its dynamic stride, is no multiple
   * of 4. */
  uint32_t unaligned_bindings;
  VkPrimitiveTopology topology;
  VkBool32 primitive_restart_enable;
  uint32_t patch_control_points;
  VkTessellationDomainOrigin domain_origin;
  VkBool32 depth_negative_one_to_one;
  VkPolygonMode polygon_mode;
  VkCullModeFlags cull_mode;
  VkFrontFace front_face;
  VkBool32 depth_bias_enable;
  float depth_bias_constant_factor;
  float depth_bias_clamp;
  float depth_bias_slope_factor;
  VkProvokingVertexModeEXT provoking_vertex;
  uint32_t rasterization_stream;
  VkBool32 line_stipple_enable;
  VkBool32 alpha_to_coverage_enable;
  VkBool32 alpha_to_one_enable;
  VkBool32 blend_enable; /* These two are those of the attachment at location 0. */
  VkColorBlendEquationEXT blend_equation;
  uint32_t view_mask; /* These two are vkCmdBeginRendering's, for shader objects. */
  VkFormat depth_format;
  uint32_t depth_bias_representation; /* The VkDepthBiasRepresentationEXT of vkCmdSetDepthBias2EXT, or else 0. */
} dovetail_vk_state;

/* A pipeline as translated for some dynamic state. It lives as long as the pipeline's object. */
typedef struct dovetail_vk_variant {
  const dovetail_pipeline* pipeline;
  const dovetail_input_element* input_elements; /* The pipeline's, with Vulkan's divisors as their step rates. */
  /* Null unless the pipeline `captures_apart`. While transform feedback is active, make each draw with this first. */
  const struct dovetail_vk_variant* capture;
  uint32_t index; /* Counts from 0 within its object: keep D3D12's state under it. */
} dovetail_vk_variant;

/* The variant for `state`, which is translated only if none so far fits; otherwise the call takes no lock. With a null
 * `state` it is the one that was guessed, which serves if no field of dovetail_vk_state is dynamic or unaligned. */
DOVETAIL_VK_API dovetail_status dovetail_vk_get_variant(const dovetail_vk_object* pipeline, dovetail_cache* cache,
                                                        const dovetail_vk_state* state,
                                                        const dovetail_vk_variant** variant, dovetail_error* error);

#define DOVETAIL_VK_MAX_VIEWPORTS 16

/* Writes the viewports to give D3D12, which are laid out as D3D12_VIEWPORT, and returns their number. They run one way
 * only, and the shaders flip what ran the other. `state` may be null if the pipeline's viewports are static. */
DOVETAIL_VK_API uint32_t dovetail_vk_get_viewports(const dovetail_vk_object* pipeline, const dovetail_vk_state* state,
                                                   VkViewport viewports[DOVETAIL_VK_MAX_VIEWPORTS]);

/* Sets the words that follow from state: the flips and the viewport. It leaves those that are the draw's own
 * arguments, and `view_index`. */
DOVETAIL_VK_API void dovetail_vk_fill_runtime_data(const dovetail_vk_object* pipeline, const dovetail_vk_state* state,
                                                   dovetail_graphics_runtime_data* data);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif /* DOVETAIL_VULKAN_H */
