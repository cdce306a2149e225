// Sets the specialization constants of a patchable container, and signs it again. With the hash, this file is all of
// the library dovetail_patch: it allocates nothing, throws nothing and needs no C++ runtime.
#include <dovetail.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <span>

#include "dxil_emit/container/hash.h"
#include "dxil_emit/container/patch_table.h"

namespace dovetail::patcher {
namespace {

namespace table = dxil::patch_table;
using Bytes = std::span<const uint8_t>;

// `format` may have one %u.
dovetail_status refuse(dovetail_error* error, dovetail_status kind, const char* format, uint32_t number = 0) {
  if (error == nullptr) return kind;
  *error = {kind};
  std::snprintf(error->message, sizeof error->message, format, number);
  return kind;
}

template <class T>
T read(const uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

// A container whose framing has been checked.
class Baked {
 public:
  dovetail_status open(const void* data, size_t size, dovetail_error* error) {
    if (data == nullptr || size < kHeaderBytes || std::memcmp(data, "DXBC", 4) != 0) {
      return refuse(error, DOVETAIL_ERROR_INVALID, "this is not a DXIL container");
    }
    bytes_ = {static_cast<const uint8_t*>(data), size};
    if (word_at(kSizeOffset) != size)
      return refuse(error, DOVETAIL_ERROR_INVALID, "the container is damaged: it is not as long as it says");
    if (!parts_fit()) return refuse(error, DOVETAIL_ERROR_INVALID, "the container is damaged: a part lies outside it");
    table_ = part(table::four_cc(table::kPart));
    if (table_.size() >= sizeof header_) header_ = read<table::Header>(table_.data());
    if (header_.magic != table::kMagic) {
      return refuse(error, DOVETAIL_ERROR_INVALID,
                    "this is a DXIL or DXBC container that was not made patchable: translate its SPIR-V again");
    }
    if (header_.version != table::kVersion) {
      return refuse(error, DOVETAIL_ERROR_UNSUPPORTED,
                    "the container's constants are in format %u, which needs a newer Dovetail", header_.version);
    }
    if (site_offset(header_.site_count) != table_.size() || !constants_are_known()) {
      return refuse(error, DOVETAIL_ERROR_INVALID, "the container is damaged: its table of constants is malformed");
    }
    return DOVETAIL_OK;
  }

  Bytes bytes() const { return bytes_; }
  uint32_t constant_count() const { return header_.constant_count; }
  uint32_t site_count() const { return header_.site_count; }
  const uint8_t* constant_place(uint32_t number) const { return table_.data() + constant_offset(number); }
  table::Constant constant(uint32_t number) const { return read<table::Constant>(constant_place(number)); }
  table::Site site(uint32_t number) const { return read<table::Site>(table_.data() + site_offset(number)); }

  // Empty if there is none.
  Bytes part(uint32_t four_cc) const {
    for (uint32_t number = 0; number < word_at(kPartCountOffset); ++number) {
      const size_t start = part_start(number);
      if (word_at(start) == four_cc) return bytes_.subspan(start + kPartHeaderBytes, word_at(start + 4));
    }
    return {};
  }

 private:
  static constexpr size_t kSizeOffset = 24, kPartCountOffset = 28, kHeaderBytes = 32, kPartHeaderBytes = 8;
  static constexpr uint32_t kMostParts = 64;

  uint32_t word_at(size_t offset) const { return read<uint32_t>(bytes_.data() + offset); }
  uint32_t part_start(uint32_t number) const { return word_at(kHeaderBytes + size_t{4} * number); }
  static uint64_t constant_offset(uint64_t number) { return sizeof(table::Header) + number * sizeof(table::Constant); }
  uint64_t site_offset(uint64_t number) const {
    return constant_offset(header_.constant_count) + number * sizeof(table::Site);
  }

  bool parts_fit() const {
    const uint32_t count = word_at(kPartCountOffset);
    if (count > kMostParts || kHeaderBytes + size_t{4} * count > bytes_.size()) return false;
    for (uint32_t number = 0; number < count; ++number) {
      const uint64_t data = uint64_t{part_start(number)} + kPartHeaderBytes;
      if (data > bytes_.size() || word_at(part_start(number) + size_t{4}) > bytes_.size() - data) return false;
    }
    return true;
  }

  bool constants_are_known() const {
    for (uint32_t number = 0; number < constant_count(); ++number) {
      const table::Constant each = constant(number);
      const bool has_width = each.bits == 8 || each.bits == 16 || each.bits == 32 || each.bits == 64;
      if (!has_width || each.kind < DOVETAIL_CONSTANT_BOOL || each.kind > DOVETAIL_CONSTANT_FLOAT) return false;
    }
    return true;
  }

  Bytes bytes_;
  Bytes table_;
  table::Header header_{};
};

dovetail_status check_values(const dovetail_specialization& values, dovetail_error* error) {
  if ((values.entry_count != 0 && values.entries == nullptr) || (values.data_size != 0 && values.data == nullptr)) {
    return refuse(error, DOVETAIL_ERROR_INVALID, "the `entries` or the `data` of a specialization is null");
  }
  for (const dovetail_specialization_entry& entry : std::span(values.entries, values.entry_count)) {
    if (entry.offset <= values.data_size && entry.size <= values.data_size - entry.offset) continue;
    return refuse(error, DOVETAIL_ERROR_INVALID, "specialization constant %u lies outside its data", entry.id);
  }
  return DOVETAIL_OK;
}

// As translation reads it: the first entry with the id, zero-extended and then cut to the type.
uint64_t wanted_value(const table::Constant& constant, const dovetail_specialization& values) {
  const std::span entries(values.entries, values.entry_count);
  const auto entry = std::ranges::find(entries, constant.id, &dovetail_specialization_entry::id);
  if (entry == entries.end()) return constant.value;
  uint64_t bits = 0;
  if (entry->size != 0) {
    std::memcpy(&bits, static_cast<const uint8_t*>(values.data) + entry->offset, std::min(entry->size, sizeof bits));
  }
  if (constant.kind == DOVETAIL_CONSTANT_BOOL) return bits != 0 ? 1 : 0;
  return bits & ~uint64_t{0} >> (64 - constant.bits);
}

class Patcher {
 public:
  Patcher(const Baked& baked, uint8_t* variant) : baked_(baked), variant_(variant) {}

  dovetail_status run(const dovetail_specialization& values, dovetail_error* error) const {
    const Bytes original = baked_.bytes();
    std::memcpy(variant_, original.data(), original.size());
    const uint32_t refused = set_constants(values);
    const bool sites_fit = set_sites();
    // Or a damaged container would come out with a good digest.
    if (!dxil::sign_and_check({variant_, original.size()}, original))
      return refuse(error, DOVETAIL_ERROR_INVALID, "the container is damaged: its digest is wrong");
    if (!sites_fit)
      return refuse(error, DOVETAIL_ERROR_INVALID,
                    "the container is damaged: its code does not match its table of constants");
    if (refused == baked_.constant_count()) return DOVETAIL_OK;
    return refuse(
        error, DOVETAIL_ERROR_INVALID,
        "specialization constant %u shapes the shader, and was fixed at another value when that was translated",
        baked_.constant(refused).id);
  }

 private:
  uint8_t* copy_of(const uint8_t* place) const { return variant_ + (place - baked_.bytes().data()); }

  // Returns the number of the first that is fixed at another value, or else their count.
  uint32_t set_constants(const dovetail_specialization& values) const {
    uint32_t number = 0;
    for (; number < baked_.constant_count(); ++number) {
      table::Constant constant = baked_.constant(number);
      const uint64_t value = wanted_value(constant, values);
      if (constant.fixed != 0 && value != constant.value) break;
      constant.value = value;
      std::memcpy(copy_of(baked_.constant_place(number)), &constant, sizeof constant);
    }
    return number;
  }

  bool set_sites() const {
    constexpr size_t kWindowBytes = table::kSiteBits / 8 + 1;
    constexpr uint64_t kSiteMask = (uint64_t{1} << table::kSiteBits) - 1;
    for (uint32_t number = 0; number < baked_.site_count(); ++number) {
      const table::Site site = baked_.site(number);
      const Bytes part = baked_.part(site.part);
      if (part.empty() && site.part != table::four_cc("DXIL")) continue;  // The debug information has been stripped.
      if (site.word / 2 >= baked_.constant_count() || site.bit / 8 + kWindowBytes > part.size()) return false;
      const auto encoded = [&](const uint8_t* constant) {
        const uint64_t value = read<table::Constant>(constant).value;
        return table::encode_site(static_cast<uint32_t>(value >> site.word % 2 * 32)) << site.bit % 8;
      };
      const uint8_t* constant = baked_.constant_place(site.word / 2);
      uint8_t* place = copy_of(part.data() + site.bit / 8);
      uint64_t window = 0;
      std::memcpy(&window, place, kWindowBytes);
      if ((window & kSiteMask << site.bit % 8) != encoded(constant)) return false;
      window ^= encoded(constant) ^ encoded(copy_of(constant));
      std::memcpy(place, &window, kWindowBytes);
    }
    return true;
  }

  const Baked& baked_;
  uint8_t* variant_;
};

bool has_room_of_its_own(const dovetail_patch_stage& stage) {
  const auto from = reinterpret_cast<uintptr_t>(stage.baked);
  const auto to = reinterpret_cast<uintptr_t>(stage.variant);
  return to != 0 && std::max(from, to) - std::min(from, to) >= stage.size;
}

dovetail_status patch_stage(const dovetail_patch_stage& stage, dovetail_error* error) {
  Baked baked;
  const dovetail_specialization values =
      stage.specialization != nullptr ? *stage.specialization : dovetail_specialization{};
  dovetail_status status = baked.open(stage.baked, stage.size, error);
  if (status == DOVETAIL_OK) status = check_values(values, error);
  return status == DOVETAIL_OK ? Patcher(baked, static_cast<uint8_t*>(stage.variant)).run(values, error) : status;
}

}  // namespace
}  // namespace dovetail::patcher

dovetail_status dovetail_patch(const dovetail_patch_stage* stages, uint32_t stage_count, dovetail_error* error) {
  namespace patcher = dovetail::patcher;
  if (stages == nullptr && stage_count != 0) return patcher::refuse(error, DOVETAIL_ERROR_INVALID, "`stages` is null");
  const std::span all(stages, stage_count);
  if (!std::ranges::all_of(all, patcher::has_room_of_its_own)) {
    return patcher::refuse(error, DOVETAIL_ERROR_INVALID, "a `variant` is null, or overlaps its `baked`");
  }
  for (const dovetail_patch_stage& stage : all) {
    const dovetail_status status = patcher::patch_stage(stage, error);
    if (status == DOVETAIL_OK) continue;
    for (const dovetail_patch_stage& each : all) std::memset(each.variant, 0, each.size);
    return status;
  }
  return DOVETAIL_OK;
}

dovetail_status dovetail_list_baked_constants(const void* baked, size_t size, dovetail_baked_constant* constants,
                                              uint32_t* count, dovetail_error* error) {
  namespace patcher = dovetail::patcher;
  if (count == nullptr) return patcher::refuse(error, DOVETAIL_ERROR_INVALID, "`count` is null");
  patcher::Baked opened;
  if (const dovetail_status status = opened.open(baked, size, error); status != DOVETAIL_OK) return status;
  for (uint32_t number = 0; constants != nullptr && number < std::min(*count, opened.constant_count()); ++number) {
    const patcher::table::Constant constant = opened.constant(number);
    constants[number] = {constant.value, constant.id, static_cast<dovetail_constant_type>(constant.kind), constant.bits,
                         constant.fixed};
  }
  *count = opened.constant_count();
  return DOVETAIL_OK;
}
