// Owners for the objects of dovetail.h, which documents everything. Needs C++17, and never throws.
//
//   dovetail_pipeline_desc desc{};  // create() fills in `struct_size`.
//   ...
//   dovetail_error error;
//   const dovetail::Pipeline pipeline = dovetail::create(desc, &error);
//   if (!pipeline) report(error.message);
#ifndef DOVETAIL_HPP
#define DOVETAIL_HPP

#include <dovetail.h>

#include <memory>

namespace dovetail {

struct Destroy {
  void operator()(dovetail_module* object) const noexcept { dovetail_module_destroy(object); }
  void operator()(dovetail_layout* object) const noexcept { dovetail_layout_destroy(object); }
  void operator()(dovetail_cache* object) const noexcept { dovetail_cache_destroy(object); }
  void operator()(const dovetail_pipeline* object) const noexcept { dovetail_pipeline_destroy(object); }
  void operator()(const dovetail_declarations* object) const noexcept { dovetail_declarations_destroy(object); }
};

using Module = std::unique_ptr<dovetail_module, Destroy>;
using Layout = std::unique_ptr<dovetail_layout, Destroy>;
using Cache = std::unique_ptr<dovetail_cache, Destroy>;
using Pipeline = std::unique_ptr<const dovetail_pipeline, Destroy>;
using Declarations = std::unique_ptr<const dovetail_declarations, Destroy>;

namespace detail {

template <class Desc, class Object>
std::unique_ptr<Object, Destroy> create(dovetail_status (*function)(const Desc*, Object**, dovetail_error*), Desc desc,
                                        dovetail_error* error) noexcept {
  desc.struct_size = sizeof desc;
  Object* object = nullptr;
  function(&desc, &object, error);
  return std::unique_ptr<Object, Destroy>(object);
}

}  // namespace detail

// Each returns null on failure.
[[nodiscard]] inline Module create(const dovetail_module_desc& desc, dovetail_error* error = nullptr) noexcept {
  return detail::create(dovetail_module_create, desc, error);
}
[[nodiscard]] inline Layout create(const dovetail_layout_desc& desc, dovetail_error* error = nullptr) noexcept {
  return detail::create(dovetail_layout_create, desc, error);
}
[[nodiscard]] inline Cache create(const dovetail_cache_desc& desc, dovetail_error* error = nullptr) noexcept {
  return detail::create(dovetail_cache_create, desc, error);
}
[[nodiscard]] inline Pipeline create(const dovetail_pipeline_desc& desc, dovetail_error* error = nullptr) noexcept {
  return detail::create(dovetail_pipeline_create, desc, error);
}
[[nodiscard]] inline Declarations create(const dovetail_declarations_desc& desc,
                                         dovetail_error* error = nullptr) noexcept {
  return detail::create(dovetail_declarations_create, desc, error);
}

[[nodiscard]] inline Module create_module(const void* spirv, size_t bytes, dovetail_error* error = nullptr) noexcept {
  dovetail_module_desc desc{};
  desc.spirv = spirv;
  desc.spirv_size = bytes;
  return create(desc, error);
}

}  // namespace dovetail

#endif  // DOVETAIL_HPP
