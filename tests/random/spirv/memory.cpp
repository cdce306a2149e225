// Buffers, variable pointers and arrays of descriptors. Out of bounds, a load gives zero and a store does nothing.
#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test::generator {
namespace {

constexpr uint32_t kOwnWords = 4;
constexpr Value kFromStorage{.spread = Spread::Unsure};

}  // namespace

Id ShaderWriter::bind(bindings::Binding binding, StorageClass storage, Id type) {
  const Id variable = module_.global(storage, type);
  module_.decorate(variable, Decoration::DescriptorSet, {binding.first});
  module_.decorate(variable, Decoration::Binding, {binding.second});
  return variable;
}

Id ShaderWriter::block_of(Id member) {
  const Id block = module_.new_type(OpTypeStruct, {member});
  module_.decorate(block, Decoration::Block);
  module_.decorate_member(block, 0, Decoration::Offset, {0});
  return block;
}

Id ShaderWriter::buffer(bindings::Binding binding, Kind kind, uint32_t width) {
  const Id type = vector_of(kind, width);
  Id& variable = descriptors_[{binding, type}];
  if (variable != 0) return variable;
  if (kind == Kind::U8) module_.require(Capability::StorageBuffer8BitAccess);
  if (kind == Kind::U16) module_.require(Capability::StorageBuffer16BitAccess);
  const Id array = module_.new_type(OpTypeRuntimeArray, {type});
  module_.decorate(array, Decoration::ArrayStride, {width * bits_in(kind) / 8});
  const Id block = block_of(array);
  variable = bind(binding, StorageClass::StorageBuffer, block);
  if (binding == bindings::kTyped) module_.decorate(variable, Decoration::Aliased);
  if (binding == bindings::kNumbers) {
    module_.decorate_member(block, 0, Decoration::NonWritable);
  } else if (binding == bindings::kSignals || choices_.one_in(5)) {
    module_.decorate_member(block, 0, Decoration::Coherent);
    if (choices_.one_in(2)) module_.decorate_member(block, 0, Decoration::Volatile);
  }
  return variable;
}

Id ShaderWriter::buffer_element(bindings::Binding binding, Value index, Kind kind, uint32_t width) {
  const Id variable = buffer(binding, kind, width);
  return element(StorageClass::StorageBuffer, vector_of(kind, width), variable, {number(0).id, index.id});
}

Value ShaderWriter::uniform_float(uint32_t first_row, Spread limit) {
  Id& variable = descriptors_[{bindings::kUniforms, 0}];
  if (variable == 0) {
    const Id rows = module_.new_type(OpTypeArray, {vector_of(Kind::F32, 4), number(kUniformRows).id});
    module_.decorate(rows, Decoration::ArrayStride, {16});
    variable = bind(bindings::kUniforms, StorageClass::Uniform, block_of(rows));
  }
  const Value row = choices_.one_in(4) ? with(OpIAdd, index_below(kFirstWildRow, limit), first_row)
                                       : number(first_row + choices_.below(kFirstWildRow));
  const Id pointer = element(StorageClass::Uniform, type_of(Kind::F32), variable,
                             {number(0).id, row.id, number(choices_.below(4)).id});
  return load(pointer, {0, Kind::F32, row.spread, {0, 13}});
}

void ShaderWriter::access_word(Id pointer, bool stores) {
  const Words access = choices_.one_in(12) ? Words{Word(spv::MemoryAccessMask::Volatile).value} : Words{};
  if (stores) return act(OpStore, {pointer, integer(Spread::Unsure, 1).id}, access);
  Value word = kFromStorage;
  word.id = emit(OpLoad, type_of(Kind::U32), {pointer}, access);
  keep(word);
  if (choices_.below(4) != 3) observe(word);
}

// Words in a row, near the start or the end of a buffer.
void ShaderWriter::read_neighbours() {
  const Value near = index_below(4, Spread::Unsure);
  const Value spaced = with(OpIMul, near, choices_.pick({1, 1, 2, 4}));
  const Value base = with(OpIAdd, spaced, choices_.pick({0U, -2U, -4U, kStorageWords - 3, kStorageWords - 4}));
  const int first = choices_.pick({0, -1, -2});
  std::vector<Value> words;
  for (int i = first, end = first + static_cast<int>(choices_.between(2, 4)); i < end; ++i) {
    const Value index = i == 0 ? base : i < 0 && choices_.one_in(2) ? with(OpISub, base, -i) : with(OpIAdd, base, i);
    words.push_back(keep(load(buffer_element(bindings::kNumbers, index), {.spread = base.spread})));
  }
  for (const Value& word : words) observe(word);
}

// Words in a row, with other statements between them. In kEdges, slot 0 straddles the start and slot 1 the end.
void ShaderWriter::access_neighbours() {
  const bindings::Binding binding = choices_.pick({bindings::kSpare, bindings::kEdges, bindings::kTyped});
  const uint32_t origin = binding == bindings::kEdges ? choices_.pick({0, 2}) : 0;
  const Value own = slot();
  Value base = with(OpIMul, own, kOwnWords);
  if (binding == bindings::kEdges) {
    base = make(OpSelect, Kind::U32,
                {is(OpIEqual, own, 1), number(kStorageWords - 2 + origin), with(OpIAdd, base, origin - 2)});
  }
  const uint32_t mode = choices_.below(3);
  for (uint32_t i = choices_.below(3); i < kOwnWords && f_.block != 0; ++i) {
    const Id pointer = buffer_element(binding, i == origin ? base : with(OpIAdd, base, i - origin));
    access_word(pointer, mode == 2 ? choices_.one_in(2) : mode == 0);
    if (choices_.one_in(3)) demote();
    if (choices_.one_in(6)) statements(1);
  }
}

void ShaderWriter::access_typed() {
  const Kind kind = choices_.pick(features_.integers);
  const uint32_t width = choices_.pick({1U, 1U, 2U});
  const uint32_t count = kOwnWords * 32 / bits_in(kind) / width;
  const Value index = make(OpIAdd, Kind::U32, {with(OpIMul, slot(), count), index_below(count, Spread::Unsure)});
  const Id pointer = buffer_element(bindings::kTyped, index, kind, width);
  const auto part = [&] { return integer(Spread::Unsure, 1, kind); };
  if (choices_.one_in(2))
    return act(OpStore, {pointer, width == 1 ? part().id : construct(vector_of(kind, 2), {part(), part()}).id});
  const Value loaded{emit(OpLoad, vector_of(kind, width), {pointer}), kind, Spread::Unsure};
  observe(keep(width == 1 ? loaded : extract(loaded, kind, choices_.below(width))));
}

void ShaderWriter::access_atomically() {
  const spv::Op op = choices_.pick({OpAtomicIAdd, OpAtomicXor, OpAtomicUMax, OpAtomicSMin, OpAtomicExchange});
  const Value index =
      make(OpIAdd, Kind::U32, {with(OpIMul, slot(), kOwnWords), index_below(kOwnWords, Spread::Unsure)});
  const Id pointer = buffer_element(bindings::kTyped, index);
  const Value old = keep(atomic(op, pointer, integer(Spread::Unsure, 1)), Echo::Never);
  if (choices_.one_in(2)) observe(old);
}

Kind ShaderWriter::any_pointer_kind() {
  return group_size_ != 0 && choices_.one_in(2) ? Kind::SharedPointer : Kind::BufferPointer;
}

// `limit` must be at least Lane.
Value ShaderWriter::new_pointer(Kind kind, Spread limit) {
  const uint32_t roll = choices_.below(4);
  if (roll == 1) return make(OpSelect, kind, {condition(limit, 0), new_pointer(kind, limit), new_pointer(kind, limit)});
  if (roll == 2) {
    if (const auto found = choices_.one_in(2) ? read_variable(kind, limit) : recall(f_.scope, kind, limit))
      return *found;
  }
  if (kind == Kind::SharedPointer) {
    const Id array = choices_.pick(own_shared_);
    return {element(StorageClass::Workgroup, type_of(Kind::U32), array, {lane().id}), kind, Spread::Lane};
  }
  const Value index = make(OpIAdd, Kind::U32, {with(OpIMul, slot(), kOwnWords), index_below(2, limit)});
  return {buffer_element(choices_.pick({bindings::kSpare, bindings::kTyped}), index), kind, index.spread};
}

void ShaderWriter::declare_pointer_variable() {
  if (!owns_storage_ || !features_.pointers) return;
  const Kind kind = any_pointer_kind();
  const Id variable = module_.global(StorageClass::Private, type_of(kind));
  act(OpStore, {variable, new_pointer(kind, Spread::Lane).id});
  globals_.push_back({variable, StorageClass::Private, {.kind = kind, .spread = Spread::Unsure}});
}

void ShaderWriter::access_through_pointer() {
  const Kind kind = any_pointer_kind();
  Value pointer = keep(new_pointer(kind, Spread::Unsure), Echo::Never);
  if (kind == Kind::BufferPointer && choices_.one_in(2))
    pointer = make(OpPtrAccessChain, kind, {pointer, index_below(2, Spread::Unsure)});
  access_word(pointer.id, choices_.one_in(2));
}

// One descriptor of an array, or the first member of one that is a block.
Id ShaderWriter::descriptor_element(bindings::Binding binding, StorageClass storage, Id type, Value index) {
  const bool is_texture = storage == StorageClass::UniformConstant;
  const bool is_storage = storage == StorageClass::StorageBuffer;
  Id& variable = descriptors_[{binding, 0}];
  if (variable == 0) {
    const Id descriptor = is_texture ? type : block_of(type);
    if (is_storage) module_.decorate_member(descriptor, 0, Decoration::NonWritable);
    variable = bind(binding, storage, array_of(descriptor, kDescriptorsInArray));
  }
  module_.require(is_texture   ? Capability::SampledImageArrayDynamicIndexing
                  : is_storage ? Capability::StorageBufferArrayDynamicIndexing
                               : Capability::UniformBufferArrayDynamicIndexing);
  if (index.spread == Spread::Uniform)
    return element(storage, type, variable, {index.id, is_texture ? 0 : number(0).id});
  module_.require(Capability::ShaderNonUniform);
  module_.require(is_texture   ? Capability::SampledImageArrayNonUniformIndexing
                  : is_storage ? Capability::StorageBufferArrayNonUniformIndexing
                               : Capability::UniformBufferArrayNonUniformIndexing);
  const Id copy = make(OpCopyObject, Kind::U32, {index}).id;
  const Id pointer = element(storage, type, variable, {copy, is_texture ? 0 : number(0).id});
  for (const Id id : {copy, pointer}) module_.decorate(id, Decoration::NonUniform);
  return pointer;
}

void ShaderWriter::read_descriptor() {
  const Value index = index_below(kDescriptorsInArray, choices_.one_in(5) ? Spread::Lane : Spread::Uniform);
  const uint32_t roll = choices_.below(4);
  Value value;
  if (roll < 2) {
    const Id record = type_of(Kind::Record);
    const Id pointer = roll == 0
                           ? descriptor_element(bindings::kUniformArray, StorageClass::Uniform, record, index)
                           : descriptor_element(bindings::kStorageArray, StorageClass::StorageBuffer, record, index);
    value = load(pointer, {.kind = Kind::Record, .spread = index.spread});
  } else {
    const auto [texture, coordinates] = prepare_sample(index);
    value = {emit(OpImageSampleExplicitLod, type_of(Kind::Texel),
                  {texture, coordinates.id, spv::ImageOperandsMask::Lod, real_number(1, Kind::F32).id}),
             Kind::Texel, std::max(index.spread, coordinates.spread)};
  }
  keep(value, index.spread == Spread::Uniform ? Echo::WhileIndexIsUniform : Echo::Anywhere);
  if (choices_.one_in(2)) observe(value);
}

std::pair<Id, Value> ShaderWriter::prepare_sample(Value index) {
  const Id image = module_.type(OpTypeImage, {type_of(Kind::F32), spv::Dim::Dim2D, 0, 0, 0, 1, 0});
  const Id type = module_.type(OpTypeSampledImage, {image});
  const Id texture =
      emit(OpLoad, type, {descriptor_element(bindings::kTextureArray, StorageClass::UniformConstant, type, index)});
  if (index.spread != Spread::Uniform) module_.decorate(texture, Decoration::NonUniform);
  const auto coordinate = [&] {
    const Value scale = real_number(0x1p-5, Kind::F32);
    return tame_product(tame(Kind::F32, Spread::Lane, 1), scale);
  };
  return {texture, construct(vector_of(Kind::F32, 2), {coordinate(), coordinate()})};
}

}  // namespace dovetail::test::generator
