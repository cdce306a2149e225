#include "translator/declarations.h"

#include <algorithm>

#include "translator/memory/resources.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

void measure_block(const Type& block, DeclaredResource& resource) {
  resource.end_byte = block.bytes;
  if (block.members.empty()) return;
  resource.first_byte = std::ranges::min(block.members, {}, &Member::offset).offset;
  const Member& last = block.members.back();
  if (last.type->kind != TypeKind::Array || last.type->length != 0) return;
  resource.end_byte = last.offset;
  resource.array_stride = last.type->stride;
}

DeclaredResource read_resource(Context& c, const Variable& variable) {
  const Type& type = descriptor_type(variable);
  const Type& image = type.kind == TypeKind::SampledImage ? *type.element : type;
  const bool is_opaque =
      image.kind == TypeKind::Image || image.kind == TypeKind::Sampler || image.kind == TypeKind::AccelerationStructure;
  if (variable.home == Home::Descriptor && !is_opaque) {
    fail(Unsupported, c.word(), "Vulkan has no descriptor of the type %%%u", type.id);
  }
  DeclaredResource resource{
      describe_resource(c, variable, type.kind == TypeKind::Sampler ? View::Sampler : View::Resource)};
  resource.has_sampler = type.kind == TypeKind::SampledImage;
  resource.image_format = static_cast<uint32_t>(image.image.format);
  resource.attachment_index =
      variable.module->decoration_value(variable.use->id, spv::Decoration::InputAttachmentIndex).value_or(0);
  if (variable.home != Home::Descriptor) {
    measure_block(type, resource);
    resource.block_name = variable.module->name(type.id);
  }
  return resource;
}

void read_resources(Context& c, const Module& module, std::span<const Id> interface, Declarations& declared) {
  // From this version on, an entry point lists all the variables that it uses.
  constexpr uint32_t kListsResources = 0x10400;
  for (const Variable* variable : c.globals) {
    if (variable->home != Home::Descriptor && variable->home != Home::UniformBuffer &&
        variable->home != Home::StorageBuffer)
      continue;
    if (variable->is_in(spv::StorageClass::ShaderRecordBufferKHR)) continue;
    c.b().set_word(variable->use->word);
    const bool is_unlisted = variable->module == &module && module.words[1] >= kListsResources &&
                             !std::ranges::binary_search(interface, variable->use->id);
    try {
      declared.resources.push_back(read_resource(c, *variable));
      declared.resources.back().is_used = variable->use->is_referenced && !is_unlisted;
    } catch (const ir::Error& error) {
      // Only code that uses such a variable is refused, and this module may have none.
      if (error.kind == Invalid) throw;
    }
  }
}

void read_constants(Context& c, Declarations& declared) {
  using enum spv::Op;
  for (const uint32_t word : c.module().declarations) {
    const Instruction inst = c.module().at(word);
    if (inst.opcode() < OpSpecConstantTrue || inst.opcode() > OpSpecConstant) continue;
    const std::optional<uint32_t> id = c.module().decoration_value(inst.result(), spv::Decoration::SpecId);
    if (!id) continue;
    const Type& type = c.type(inst.result_type());
    DeclaredConstant constant{c.module().name(inst.result()),
                              *id,
                              {SpecializationType::Bool, type.bits},
                              inst.opcode() == OpSpecConstantTrue};
    if (inst.opcode() == OpSpecConstant) {
      constant.type.type = type.kind == TypeKind::Float ? SpecializationType::Float
                           : type.is_signed             ? SpecializationType::Signed
                                                        : SpecializationType::Unsigned;
      constant.default_bits =
          (inst[op_constant::kLow] | (type.bits == 64 ? uint64_t{inst[op_constant::kHigh]} << 32 : 0)) & type.mask();
    }
    declared.constants.push_back(constant);
  }
}

void read_built_ins(Context& c, const Module& module, Declarations& declared) {
  Vec<uint32_t> found(c.arena);
  const auto add = [&](const Decoration& decoration) {
    c.spend(1);
    if (decoration.kind == spv::Decoration::BuiltIn) found.push_back(module.operand(decoration));
  };
  for (const Variable* variable : c.globals) {
    if (variable->module != &module ||
        !(variable->is_in(spv::StorageClass::Input) || variable->is_in(spv::StorageClass::Output)))
      continue;
    const Type* type = variable->type;
    while (type->kind == TypeKind::Array) type = type->element;
    module.for_each_decoration(variable->use->id, add);
    module.for_each_decoration(type->id, add);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  for (const uint32_t built_in : found)
    declared.built_ins.emplace_back(name_of(spv::BuiltIn{built_in}).c_str(), c.arena);
}

}  // namespace

Declarations read_declarations(ir::Arena& arena, const Module& module, uint32_t entry, const Options& options) {
  Declarations declared(arena, module.entry_points[entry].stage);
  Context c(arena, declared.shader, options);
  add_units(c, module);
  blame_current_unit(c, [&] {
    const Instruction inst = module.at(module.entry_words[entry]);
    c.entry = {c.unit, &module.functions[module.ids[inst[op_entry_point::kFunction]].index]};
    ir::Function constants(arena);
    c.start_function(constants, 0);
    declare_everything(c, inst);
    for (TranslationUnit& unit : c.units) {
      c.unit = &unit;
      read_constants(c, declared);
    }
    c.unit = c.units.data();
    read_resources(c, module, interface_of(c, inst), declared);
    read_built_ins(c, module, declared);
  });
  if (ir::has_workgroups(declared.shader.stage)) declared.workgroup_size = c.modes.declared_workgroup_size;
  return declared;
}

}  // namespace dovetail::translator
