// Typed positions in a shader's tables, so that a port's number cannot be taken for an array's.
#pragma once

#include <compare>
#include <cstdint>
#include <utility>

#include "ir/base/vec.h"

namespace dovetail::ir {

// The default is "none", which is false.
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(uint32_t index) : index_(index) {}

  constexpr explicit operator bool() const { return index_ != Id().index_; }
  constexpr uint32_t index() const { return index_; }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  uint32_t index_ = ~0U;
};

using PortId = Id<struct PortTag>;  // In `inputs` or `outputs`, as the context says.
using ResourceId = Id<struct ResourceTag>;
using ArrayId = Id<struct ArrayTag>;
using RayVariableId = Id<struct RayVariableTag>;
using FunctionId = Id<struct FunctionTag>;

constexpr FunctionId kEntryPoint{0};

// The ids below a count, for a range-based loop.
template <class IdType>
class IdRange {
 public:
  struct Iterator {
    uint32_t index;

    constexpr IdType operator*() const { return IdType(index); }
    constexpr void operator++() { ++index; }
    constexpr bool operator==(const Iterator&) const = default;
  };

  constexpr explicit IdRange(uint32_t count) : count_(count) {}
  constexpr Iterator begin() const { return {0}; }
  constexpr Iterator end() const { return {count_}; }

 private:
  uint32_t count_;
};

// A vector that only its own kind of id can index.
template <class IdType, class T>
class Table : public Vec<T> {
 public:
  using Vec<T>::Vec;

  T& operator[](IdType id) { return Vec<T>::operator[](id.index()); }
  const T& operator[](IdType id) const { return Vec<T>::operator[](id.index()); }

  bool contains(IdType id) const { return id.index() < this->size(); }
  // Those that exist now: a loop over them does not see what it adds.
  IdRange<IdType> ids() const { return IdRange<IdType>(size32(*this)); }
  IdType next_id() const { return IdType(size32(*this)); }
  IdType add(T item) {
    const IdType id = next_id();
    this->push_back(std::move(item));
    return id;
  }
};

}  // namespace dovetail::ir
