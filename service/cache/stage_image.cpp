#include "service/cache/stage_image.h"

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "service/cache/padding.h"

namespace dovetail::service {
namespace {

// The bindings stop compiling when a struct gains a member, which would otherwise be lost in the cache.
template <class Shader, class Archive>
void transfer(Shader& shader, Archive& archive) {
  auto& [stage, modes, constants, functions, patch_function, inputs, outputs, resources, arrays, array_data,
         ray_variables, names, patchables, input_signature, output_signature, patch_signature] = shader;
  archive.values(stage, modes, patch_function);
  archive.tables(inputs, outputs, resources, arrays, array_data, ray_variables, names, patchables, input_signature,
                 output_signature, patch_signature);
  ir::Constants::for_each_table(constants, [&](auto& table) { archive.tables(table); });
  archive.function_count(functions);
  for (auto& function : functions) {
    auto& [code, pool, parameters, result] = function;
    archive.tables(code, pool, parameters);
    archive.values(result);
  }
}

// With no buffer, it only measures.
class StageWriter {
 public:
  explicit StageWriter(std::byte* buffer) : buffer_(buffer) {}

  template <class... T>
  void values(const T&... value) {
    (write(&value, 1), ...);
  }
  template <class... Table>
  void tables(const Table&... table) {
    ((values(ir::size32(table)), write(table.data(), table.size())), ...);
  }
  void function_count(const ir::Vec<ir::Function>& functions) { values(ir::size32(functions)); }

  size_t size() const { return size_; }

 private:
  template <class T>
  void write(const T* items, size_t count) {
    static_assert(!std::is_pointer_v<T>);
    if (buffer_ != nullptr) copy_without_padding(buffer_ + size_, items, count);
    size_ += count * sizeof(T);
  }

  std::byte* buffer_;
  size_t size_ = 0;
};

class StageReader {
 public:
  explicit StageReader(Bytes image) : rest_(image) {}

  template <class... T>
  void values(T&... value) {
    (read(&value, 1), ...);
  }
  template <class... Table>
  void tables(Table&... table) {
    ((table.resize(read_count()), read(table.data(), table.size())), ...);
  }
  void function_count(ir::Vec<ir::Function>& functions) {
    for (uint32_t count = read_count(); count != 0; --count) functions.emplace_back(functions.arena());
  }

 private:
  void require(size_t bytes) const {
    if (bytes > rest_.size()) ir::fail(ErrorKind::Internal, 0, "a stage in the cache is cut short");
  }

  uint32_t read_count() {
    uint32_t count = 0;
    values(count);
    require(count);
    return count;
  }

  template <class T>
  void read(T* items, size_t count) {
    if (count == 0) return;
    require(count * sizeof(T));
    std::memcpy(items, rest_.data(), count * sizeof(T));
    rest_ = rest_.subspan(count * sizeof(T));
  }

  Bytes rest_;
};

}  // namespace

SharedBytes pack_stage(const ir::MemorySource& source, const ir::Shader& shader) {
  StageWriter measurer(nullptr);
  transfer(shader, measurer);
  SharedBytes block(source, measurer.size());
  StageWriter writer(block.bytes().data());
  transfer(shader, writer);
  return block;
}

ir::Shader unpack_stage(ir::Arena& arena, Bytes image) {
  ir::Shader shader(arena, ir::Stage::Vertex);
  StageReader reader(image);
  transfer(shader, reader);
  return shader;
}

}  // namespace dovetail::service
