#include "tests/support/dxil.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "tests/support/system.h"

namespace dovetail::test {
namespace {

struct Guid {
  uint32_t a;
  uint16_t b, c;
  std::array<uint8_t, 8> d;
};
constexpr Guid kValidatorClass{0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
constexpr Guid kValidatorInterface{0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};

struct Unknown {
  virtual int32_t query(const Guid&, void**) = 0;
  virtual uint32_t retain() = 0;
  virtual uint32_t release() = 0;
};
struct Blob : Unknown {
  virtual void* data() = 0;
  virtual size_t size() = 0;
};
struct Verdict : Unknown {
  virtual int32_t status(int32_t*) = 0;
  virtual int32_t output(Blob**) = 0;
  virtual int32_t errors(Blob**) = 0;
};
struct Validator : Unknown {
  virtual int32_t validate(Blob*, uint32_t flags, Verdict**) = 0;
};
struct OwnBlob final : Blob {
  std::vector<uint8_t> bytes;
  int32_t query(const Guid&, void** out) override {
    *out = nullptr;
    return static_cast<int32_t>(0x80004002);
  }
  uint32_t retain() override { return 1; }
  uint32_t release() override { return 1; }
  void* data() override { return bytes.data(); }
  size_t size() override { return bytes.size(); }
};

Validator* load_validator() {
  const char* path = std::getenv("DXIL_LIBRARY");
  if (path == nullptr) return nullptr;
  void* library = dlopen(path, RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  using Create = int32_t (*)(const Guid&, const Guid&, void**);
  Validator* validator = nullptr;
  reinterpret_cast<Create>(dlsym(library, "DxcCreateInstance"))(kValidatorClass, kValidatorInterface,
                                                                reinterpret_cast<void**>(&validator));
  return validator;
}

Validator* validator() {
  static Validator* const loaded = load_validator();
  return loaded;
}

std::span<const uint8_t> slice(std::span<const uint8_t> bytes, size_t offset, size_t size) {
  if (offset + size > bytes.size()) throw std::runtime_error("the container is cut short");
  return bytes.subspan(offset, size);
}

size_t word_at(std::span<const uint8_t> bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, slice(bytes, offset, sizeof word).data(), sizeof word);
  return word;
}

// The offsets are those of DxilContainer.h.
std::span<const uint8_t> bitcode_of(std::span<const uint8_t> container) {
  const std::span<const uint8_t> program = find_part(container, "DXIL");
  return slice(program, 8 + word_at(program, 16), word_at(program, 20));
}

ProgramResult run_llvm_dis(std::span<const uint8_t> container) {
  const TemporaryFolder folder;
  write_file(folder.file("module.bc"), as_text(bitcode_of(container)));
  return run_program({DOVETAIL_LLVM_DIS, folder.file("module.bc"), "-o", "-"});
}

}  // namespace

std::span<const uint8_t> find_part(std::span<const uint8_t> container, std::string_view four_cc) {
  for (size_t i = 0; i < word_at(container, 28); ++i) {
    const size_t start = word_at(container, 32 + 4 * i);
    if (as_text(slice(container, start, 4)) == four_cc)
      return slice(container, start + 8, word_at(container, start + 4));
  }
  return {};
}

bool has_validator() { return validator() != nullptr; }

std::string validator_problems(std::span<const uint8_t> container) {
  if (!has_validator()) return "";
  OwnBlob blob;
  blob.bytes.assign(container.begin(), container.end());
  Verdict* verdict = nullptr;
  int32_t status = validator()->validate(&blob, 1, &verdict);
  std::string message = "the validator refuses it: ";
  if (verdict != nullptr) {
    verdict->status(&status);
    Blob* errors = nullptr;
    if (verdict->errors(&errors) >= 0 && errors != nullptr) {
      if (errors->size() > 0) message.append(static_cast<const char*>(errors->data()), errors->size());
      errors->release();
    }
    verdict->release();
  }
  if (status < 0) return message.c_str();
  const bool is_signed = std::ranges::any_of(slice(container, 4, 16), [](uint8_t byte) { return byte != 0; });
  return is_signed && !std::ranges::equal(blob.bytes, container) ? "the digest is wrong" : "";
}

std::string disassemble_dxil(std::span<const uint8_t> container) {
  ProgramResult result = run_llvm_dis(container);
  if (result.status != 0) throw std::runtime_error(result.error);
  return std::move(result.out);
}

std::string container_problems(std::span<const uint8_t> container) {
  const ProgramResult parsed = run_llvm_dis(container);
  return parsed.status != 0 ? "LLVM refuses it: " + parsed.error : validator_problems(container);
}

}  // namespace dovetail::test
