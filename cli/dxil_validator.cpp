// DXC's headers are not packaged, so this declares the little that we call: COM interfaces, by the order of their
// virtual functions in dxcapi.h.
#include "cli/dxil_validator.h"

#ifdef _WIN32
#include <windows.h>
#define DOVETAIL_COM_CALL __stdcall
#else
#include <dlfcn.h>
#define DOVETAIL_COM_CALL
#endif

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "cli/failure.h"

namespace dovetail::cli {

// Not in the unnamed namespace: there the compiler would see no implementations, and take calls to be unreachable.
namespace dxc {

struct Guid {
  uint32_t first;
  uint16_t second;
  uint16_t third;
  std::array<uint8_t, 8> rest;
};

// A virtual destructor would shift the other functions.
struct Unknown {
  virtual int32_t DOVETAIL_COM_CALL query(const Guid& id, void** object) = 0;
  virtual uint32_t DOVETAIL_COM_CALL retain() = 0;
  virtual uint32_t DOVETAIL_COM_CALL release() = 0;
};

struct Blob : Unknown {
  virtual void* DOVETAIL_COM_CALL data() = 0;
  virtual size_t DOVETAIL_COM_CALL size() = 0;
};

struct OperationResult : Unknown {
  virtual int32_t DOVETAIL_COM_CALL get_status(int32_t* status) = 0;
  virtual int32_t DOVETAIL_COM_CALL get_result(Blob** result) = 0;
  virtual int32_t DOVETAIL_COM_CALL get_errors(Blob** errors) = 0;
};

struct Validator : Unknown {
  virtual int32_t DOVETAIL_COM_CALL validate(Blob* container, uint32_t flags, OperationResult** result) = 0;
};

}  // namespace dxc

namespace {

constexpr dxc::Guid kValidatorClass{0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
constexpr dxc::Guid kValidatorInterface{0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};
constexpr uint32_t kSignInPlace = 1;
constexpr uint32_t kRootSignatureOnly = 2;

// Lives on the stack, for longer than the validator holds it.
struct StringBlob final : dxc::Blob {
  explicit StringBlob(std::string_view contents) : bytes(contents) {}

  int32_t DOVETAIL_COM_CALL query(const dxc::Guid& /*id*/, void** object) override {
    constexpr uint32_t kNoInterface = 0x80004002;
    *object = nullptr;
    return static_cast<int32_t>(kNoInterface);
  }
  uint32_t DOVETAIL_COM_CALL retain() override { return 1; }
  uint32_t DOVETAIL_COM_CALL release() override { return 1; }
  void* DOVETAIL_COM_CALL data() override { return bytes.data(); }
  size_t DOVETAIL_COM_CALL size() override { return bytes.size(); }

  std::string bytes;
};

struct Release {
  void operator()(dxc::Unknown* object) const { object->release(); }
};
using Owner = std::unique_ptr<dxc::Unknown, Release>;

using CreateInstance = int32_t(DOVETAIL_COM_CALL*)(const dxc::Guid&, const dxc::Guid&, dxc::Validator**);

CreateInstance load_library() {
  const char* named = std::getenv("DXIL_LIBRARY");  // NOLINT(concurrency-mt-unsafe): we set no variables.
  const bool given = named != nullptr && *named != '\0';
#ifdef _WIN32
  const char* path = given ? named : "dxil.dll";
  const HMODULE library = LoadLibraryA(path);
  void* function = library != nullptr ? reinterpret_cast<void*>(GetProcAddress(library, "DxcCreateInstance")) : nullptr;
  const std::string reason = function != nullptr ? "" : concat(path, ": error ", GetLastError());
#else
  void* library = dlopen(given ? named : "libdxil.so", RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, "DxcCreateInstance") : nullptr;
  const std::string reason = function != nullptr ? "" : dlerror();  // NOLINT(concurrency-mt-unsafe)
#endif
  if (function == nullptr) fail_input("cannot load Microsoft's validator (", reason, "); set DXIL_LIBRARY to its path");
  return reinterpret_cast<CreateInstance>(function);
}

std::string errors_of(dxc::OperationResult& result) {
  dxc::Blob* errors = nullptr;
  if (result.get_errors(&errors) < 0 || errors == nullptr) return {};
  const Owner owner(errors);
  const std::string_view text(static_cast<const char*>(errors->data()), errors->size());
  return std::string(text.substr(0, text.find('\0')));
}

}  // namespace

std::string dxil_problems(std::string_view container, bool root_signature) {
  static const CreateInstance kCreate = load_library();
  dxc::Validator* validator = nullptr;
  if (kCreate(kValidatorClass, kValidatorInterface, &validator) < 0) fail_input("the DXIL library has no validator");
  const Owner validator_owner(validator);

  StringBlob blob(container);
  dxc::OperationResult* result = nullptr;
  int32_t status = validator->validate(&blob, kSignInPlace | (root_signature ? kRootSignatureOnly : 0), &result);
  const Owner result_owner(result);
  if (result != nullptr) result->get_status(&status);
  if (status >= 0) return blob.bytes == container ? "" : "the container's hash is wrong";
  const std::string errors = result != nullptr ? errors_of(*result) : "";
  return errors.empty() ? concat("error ", status) : errors;
}

}  // namespace dovetail::cli
