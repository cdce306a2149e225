// Each stage's interface and entry point.
#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test::generator {
namespace {

using spv::BuiltIn;
using spv::ExecutionMode;
using spv::ExecutionModel;

constexpr uint32_t kMeshVertices = 4, kMeshPrimitives = 2;
constexpr uint32_t kPayloadWords = 8;  // And then the task's group.
constexpr uint32_t kTargetWidth = 32;
constexpr uint32_t kCoveredPixel = 10 * kTargetWidth + 2;  // It gets slot 0.

}  // namespace

// Of a vector, the first component.
Value ShaderWriter::built_in(BuiltIn name, Spread spread) {
  const bool is_vector = name == BuiltIn::WorkgroupId || name == BuiltIn::GlobalInvocationId;
  Id& variable = built_ins_[name];
  if (variable == 0) {
    variable = module_.global(StorageClass::Input, vector_of(Kind::U32, is_vector ? 3 : 1));
    module_.decorate(variable, Decoration::BuiltIn, {name});
  }
  const Id first = is_vector ? number(0).id : 0;
  return load(element(StorageClass::Input, type_of(Kind::U32), variable, {first}), {.spread = spread});
}

Id ShaderWriter::declare_varying(StorageClass storage, const Varying& varying, uint32_t location, uint32_t copies) {
  const Id type = vector_of(varying.kind, varying.width);
  const Id variable = module_.global(storage, copies == 0 ? type : array_of(type, copies));
  // Two locations are enough for any.
  module_.decorate(variable, Decoration::Location, {2 * location});
  if (bits_in(varying.kind) == 16) module_.require(Capability::StorageInputOutput16);
  if (features_.invariant) module_.decorate(variable, Decoration::Invariant);
  if (varying.mode == Varying::Mode::NoPerspective) module_.decorate(variable, Decoration::NoPerspective);
  if (varying.mode == Varying::Mode::Flat || varying.mode == Varying::Mode::PerPrimitive)
    module_.decorate(variable, Decoration::Flat);
  if (varying.mode == Varying::Mode::PerPrimitive) {
    module_.require(Capability::MeshShadingEXT, "SPV_EXT_mesh_shader");
    module_.decorate(variable, Decoration::PerPrimitiveEXT);
  }
  return variable;
}

// `copy` is a mesh's vertex or primitive. Uniform values give the linker something to forward.
void ShaderWriter::write_varyings(std::span<const Varying> varyings, bool per_primitive, Id copy) {
  for (uint32_t location = 0; location < varyings.size(); ++location) {
    const Varying& varying = varyings[location];
    if ((varying.mode == Varying::Mode::PerPrimitive) != per_primitive) continue;
    const uint32_t copies = copy == 0 ? 0 : per_primitive ? kMeshPrimitives : kMeshVertices;
    const Id variable = declare_varying(StorageClass::Output, varying, location, copies);
    for (uint32_t i = 0; i < varying.width; ++i) {
      const Spread limit = choices_.pick({Spread::Unsure, Spread::Unsure, Spread::Uniform});
      const Value value = location == 0 ? load(hash_, {}) : storable(any(varying.kind, limit, 1));
      const Id component = varying.width == 1 ? 0 : number(i).id;
      act(OpStore, {element(StorageClass::Output, type_of(varying.kind), variable, {copy, component}), value.id});
    }
  }
}

// Quads side by side that touch no edge of the viewport, with a different w at each corner.
void ShaderWriter::write_position(Value column, double width, Value corner, Id copy) {
  const Id type = vector_of(Kind::F32, 4);
  const Id variable = module_.global(StorageClass::Output, copy == 0 ? type : array_of(type, kMeshVertices));
  module_.decorate(variable, Decoration::BuiltIn, {BuiltIn::Position});
  const auto linear = [&](Value x, double factor, double addend) {
    const Value product =
        make(OpFMul, Kind::F32, {make(OpConvertUToF, Kind::F32, {x}), real_number(factor, Kind::F32)});
    return make(OpFAdd, Kind::F32, {product, real_number(addend, Kind::F32)});
  };
  const Value w = linear(corner, 0.25, 1);
  const Value x = linear(make(OpIAdd, Kind::U32, {column, with(OpBitwiseAnd, corner, 1)}), width, -0.875);
  const Value y = linear(with(OpShiftRightLogical, corner, 1), 1.75, -0.875);
  const Value position = construct(
      type, {make(OpFMul, Kind::F32, {x, w}), make(OpFMul, Kind::F32, {y, w}), real_number(0.5, Kind::F32), w});
  act(OpStore, {element(StorageClass::Output, type, variable, {copy}), position.id});
}

void ShaderWriter::write_results() {
  if (owns_storage_) act(OpStore, {buffer_element(bindings::kResults, slot()), load(hash_, {}).id});
  if (colour_ == 0) return;
  const Value hash = load(hash_, {});
  // Few enough bits that the checker's tolerance hides none.
  const auto digit = [&](uint32_t modulus) { return make(OpConvertUToF, Kind::F32, {with(OpUMod, hash, modulus)}); };
  act(OpStore, {colour_, construct(vector_of(Kind::F32, 4), {digit(4093), digit(4091), shade(), shade()}).id});
}

void ShaderWriter::write_ending() {
  is_ending_ = true;
  f_.control = Spread::Unsure;
  f_.return_spread = Spread::Unsure;
  statements_left_ += 8;
  statements(3);
  if (f_.block != 0) write_return();
}

void ShaderWriter::write_compute() {
  declare_pointer_variable();
  statements(20);
  read_tallies();
  write_ending();
}

void ShaderWriter::write_vertex(std::span<const Varying> varyings) {
  const Value vertex = with(OpUMod, built_in(BuiltIn::VertexIndex, Spread::Lane), 6);
  const Value column = with(OpBitwiseAnd, built_in(BuiltIn::InstanceIndex, Spread::Lane), 1);
  act(OpStore, {slot_, make(OpIAdd, Kind::U32, {vertex, with(OpIMul, column, 6)}).id});
  const Value corners = make(OpShiftRightLogical, Kind::U32, {number(0x312210), with(OpIMul, vertex, 4)});
  write_position(column, 0.875, with(OpBitwiseAnd, corners, 3), 0);
  statements(4);
  write_varyings(varyings, false, 0);
  terminate(OpReturn);
}

void ShaderWriter::write_task() {
  const Id word = type_of(Kind::U32);
  const Id payload = module_.global(StorageClass::TaskPayloadWorkgroupEXT, array_of(word, kPayloadWords + 1));
  statements(4);
  read_tallies();
  const auto store = [&](Value index, Value value) {
    act(OpStore, {element(StorageClass::TaskPayloadWorkgroupEXT, word, payload, {index.id}), value.id});
  };
  const Value own = lane();
  branch(is(OpULessThan, own, kPayloadWords), [&] { store(own, load(hash_, {})); });
  const Value group = built_in(BuiltIn::WorkgroupId, Spread::Uniform);
  branch(is(OpIEqual, own, 0), [&] { store(number(kPayloadWords), group); });
  const Body launch = [&] { terminate(OpEmitMeshTasksEXT, {number(1).id, number(1).id, number(1).id, payload}); };
  if (choices_.one_in(3)) branch(condition(Spread::Uniform), launch);
  launch();
}

void ShaderWriter::write_mesh(std::span<const Varying> varyings, bool has_task) {
  module_.add_mode(main_, ExecutionMode::OutputVertices, {kMeshVertices});
  module_.add_mode(main_, ExecutionMode::OutputPrimitivesEXT, {kMeshPrimitives});
  module_.add_mode(main_, ExecutionMode::OutputTrianglesEXT);
  const Id word = type_of(Kind::U32);
  Value column = built_in(BuiltIn::WorkgroupId, Spread::Uniform);
  if (has_task) {
    constexpr StorageClass kPayload = StorageClass::TaskPayloadWorkgroupEXT;
    const Id payload = module_.global(kPayload, array_of(word, kPayloadWords + 1));
    globals_.push_back({payload, kPayload, {}, kPayloadWords});
    column = load(element(kPayload, word, payload, {number(kPayloadWords).id}), {});
    observe(load(element(kPayload, word, payload, {index_below(kPayloadWords, Spread::Lane).id}), {}));
  }
  statements(4);
  read_tallies();
  const Body set_counts = [&] {
    act(OpSetMeshOutputsEXT, {number(kMeshVertices).id, number(kMeshPrimitives).id});
    statements(1);
  };
  choices_.one_in(3) ? branch(condition(Spread::Uniform), set_counts, set_counts) : set_counts();
  const Value own = lane();
  branch(is(OpULessThan, own, kMeshVertices), [&] {
    statements(1);
    write_position(column, 0.4375, own, own.id);
    write_varyings(varyings, false, own.id);
  });
  const Id triangle = vector_of(Kind::U32, 3);
  const Id indices = module_.global(StorageClass::Output, array_of(triangle, kMeshPrimitives));
  module_.decorate(indices, Decoration::BuiltIn, {BuiltIn::PrimitiveTriangleIndicesEXT});
  branch(is(OpULessThan, own, kMeshPrimitives), [&] {
    const Value corners = construct(triangle, {own, with(OpIAdd, own, 1), with(OpIAdd, own, 2)});
    if (features_.runner == Runner::Interpreter && choices_.one_in(3)) {
      for (uint32_t i = 0; i < 3; ++i) {
        act(OpStore, {element(StorageClass::Output, word, indices, {own.id, number(i).id}), with(OpIAdd, own, i).id});
        statements(1);
      }
    } else {
      act(OpStore, {element(StorageClass::Output, triangle, indices, {own.id}), corners.id});
    }
    write_varyings(varyings, true, own.id);
  });
  terminate(OpReturn);
}

void ShaderWriter::write_fragment(std::span<const Varying> varyings) {
  module_.add_mode(main_, ExecutionMode::OriginUpperLeft);
  colour_ = module_.global(StorageClass::Output, vector_of(Kind::F32, 4));
  module_.decorate(colour_, Decoration::Location, {0});
  for (uint32_t location = 0; location < varyings.size(); ++location) {
    const Varying& varying = varyings[location];
    const bool is_smooth = varying.mode == Varying::Mode::Smooth || varying.mode == Varying::Mode::NoPerspective;
    (is_smooth ? smooth_inputs_ : globals_)
        .push_back({declare_varying(StorageClass::Input, varying, location, 0),
                    StorageClass::Input,
                    {0, varying.kind, Spread::Quad, stored_digits(varying.kind)},
                    varying.width == 1 ? 0 : varying.width});
    if (location == 0) observe(load(globals_.back().id, {}));
  }
  const Id position = module_.global(StorageClass::Input, vector_of(Kind::F32, 4));
  module_.decorate(position, Decoration::BuiltIn, {BuiltIn::FragCoord});
  const auto pixel = [&](uint32_t axis) {
    const Id pointer = element(StorageClass::Input, type_of(Kind::F32), position, {number(axis).id});
    return make(OpConvertFToU, Kind::U32, {keep(load(pointer, {0, Kind::F32, Spread::Lane, {5, 1}}))});
  };
  const Value x = pixel(0);
  const Value number_of_pixel = make(OpIAdd, Kind::U32, {x, with(OpIMul, pixel(1), kTargetWidth)});
  act(OpStore, {slot_, with(OpBitwiseXor, number_of_pixel, kCoveredPixel).id});
  keep({with(OpShiftRightLogical, x, 1).id, Kind::U32, Spread::Quad});
  declare_pointer_variable();
  statements(16);
  write_ending();
}

void ShaderWriter::write(std::span<const Varying> varyings, bool has_task, SpirvPipeline& pipeline) {
  const bool is_main_stage = stage_ == ir::Stage::Compute || stage_ == ir::Stage::Fragment;
  statements_left_ = is_main_stage ? 40 : 14;
  main_ = module_.new_id();
  hash_ = module_.global(StorageClass::Private, type_of(Kind::U32), number(1).id);
  slot_ = module_.global(StorageClass::Private, type_of(Kind::U32));
  globals_.push_back({hash_, StorageClass::Private, {.spread = Spread::Unsure}});
  declare_variables(StorageClass::Private);
  open_function(main_, module_.type(OpTypeVoid, {}), {}, Spread::Uniform);
  if (features_.pointers) module_.require(Capability::VariablePointers);
  if (stage_ == ir::Stage::Task || stage_ == ir::Stage::Mesh)
    module_.require(Capability::MeshShadingEXT, "SPV_EXT_mesh_shader");
  if (ir::has_workgroups(stage_)) {
    group_size_ = choices_.pick({8, 8, 12});
    module_.add_mode(main_, ExecutionMode::LocalSize, {group_size_, 1, 1});
    act(OpStore, {slot_, built_in(BuiltIn::GlobalInvocationId, Spread::Lane).id});
    keep(built_in(BuiltIn::WorkgroupId, Spread::Uniform));
    prepare_workgroup();
  }
  ExecutionModel model = ExecutionModel::GLCompute;
  switch (stage_) {
    case ir::Stage::Vertex: model = ExecutionModel::Vertex, write_vertex(varyings); break;
    case ir::Stage::Task: model = ExecutionModel::TaskEXT, write_task(); break;
    case ir::Stage::Mesh: model = ExecutionModel::MeshEXT, write_mesh(varyings, has_task); break;
    case ir::Stage::Fragment: model = ExecutionModel::Fragment, write_fragment(varyings); break;
    default: write_compute(); break;
  }
  act(OpFunctionEnd);
  module_.add_function(f_.code);
  pipeline.modules[stage_] = module_.finish(model, main_);
  if (features_.invariant) {
    pipeline.library = module_.finish_as_library(main_);
    pipeline.caller = ModuleWriter::library_caller();
  }
}

}  // namespace dovetail::test::generator
