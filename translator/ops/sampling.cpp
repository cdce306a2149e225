// Images with a sampler: sampling, gathering and the level-of-detail query.
#include <algorithm>

#include "translator/ops/image.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;
using enum ir::Type;

// The sparse opcodes repeat the plain ones, in the same order.
struct Variant {
  explicit Variant(spv::Op op) : is_sparse(op >= OpImageSparseSampleImplicitLod) {
    const uint32_t index = static_cast<uint32_t>(op) -
                           static_cast<uint32_t>(is_sparse ? OpImageSparseSampleImplicitLod : OpImageSampleImplicitLod);
    gathers = index > 8;
    compares = gathers ? index == 10 : (index & 2) != 0;
    projects = !gathers && (index & 4) != 0;
  }

  bool is_sparse;
  bool gathers;
  bool compares;
  bool projects;
};

class OperandList {
 public:
  void add(Value value) { values_[size_++] = value; }
  // Fills up to `places` with absent operands.
  void add(std::span<const Value> values, uint32_t places) {
    std::ranges::copy(values, values_.begin() + size_);
    size_ += places;
  }
  std::span<const Value> span() const { return std::span(values_).first(size_); }

 private:
  std::array<Value, ir::kMaxFixedOperands> values_;
  uint32_t size_ = 0;
};

class Sampling {
 public:
  Sampling(Context& c, const Instruction& inst, bool compares, bool projects)
      : c_(c),
        b_(c.b()),
        scalars_(c.operand(inst[op_sample::kImage], 2 * kDescriptorScalars).values),
        image_(find_image(c, scalars_)) {
    if (image_.type.storage || image_.type.multisampled || image_.resource.input_attachment ||
        image_.type.dimension == spv::Dim::Buffer || (compares && image_.type.dimension == spv::Dim::Dim3D)) {
      fail(Invalid, inst.word(), "this kind of image cannot be sampled in this way");
    }
    const Descriptor sampler = find_descriptor(c, scalars_ + kDescriptorScalars);
    sampler_ = descriptor_handle(c, sampler, compares ? View::ComparisonSampler : View::Sampler).value;
    const uint32_t count = inst.opcode() == OpImageQueryLod ? image_.dimensions : image_.coordinates;
    const std::span<const Value> given =
        leading(c, c.operand(inst[op_sample::kCoordinate]).span(), count + (projects ? 1 : 0));
    if (compares) reference_ = c.scalar(inst[op_sample_dref::kReference]);
    for (uint32_t i = 0; i < count; ++i) {
      coordinates_[i] = b_.resize_float(F32, projects ? b_.fdiv(given[i], given.back()) : given[i]);
    }
    if (compares && projects) reference_ = b_.fdiv(reference_, given.back());
  }

  Value sample(const ImageOperands& operands) {
    OperandList list = start();
    list.add(offset(operands.offset), 3);
    const Op op = reference_ ? add_comparison(list, operands)
                             : add_level(list, operands, Op::Sample, Op::SampleBias, Op::SampleGrad);
    return b_.emit(op, image_.overload(), list.span());
  }

  Value gather(std::span<const Value> given_offset, uint32_t component) {
    if (image_.dimensions != 2 && !image_.is_cube())
      fail(Invalid, c_.word(), "only 2D and cube images can be gathered");
    if (component > 3) fail(Invalid, c_.word(), "a texel has no component %u", component);
    const std::array none{b_.i32(0), b_.i32(0)};
    OperandList list = start();
    list.add(offset(given_offset.empty() ? none : given_offset), 2);
    list.add(b_.i32(component));
    if (reference_) list.add(reference_);
    return b_.emit(reference_ ? Op::GatherCmp : Op::Gather, image_.overload(), list.span());
  }

  Value level_of_detail(bool is_clamped) {
    return b_.emit(
        Op::CalculateLod, F32,
        {image_.handle, sampler_, coordinates_[0], coordinates_[1], coordinates_[2], b_.boolean(is_clamped)});
  }

 private:
  OperandList start() const {
    OperandList list;
    list.add(image_.handle);
    list.add(sampler_);
    list.add(coordinates_, 4);
    return list;
  }

  std::span<const Value> offset(std::span<const Value> given) const {
    return given.empty() || image_.is_cube() ? std::span<const Value>() : leading(c_, given, image_.dimensions);
  }

  Op add_level(OperandList& list, const ImageOperands& operands, Op implicit, Op biased, Op with_gradients) {
    if (operands.lod) {
      list.add(operands.lod);
      return reference_ ? Op::SampleCmpLevel : Op::SampleLevel;
    }
    if (!operands.dx.empty()) {
      list.add(leading(c_, operands.dx, image_.dimensions), 3);
      list.add(leading(c_, operands.dy, image_.dimensions), 3);
    } else if (operands.bias) {
      list.add(operands.bias);
    }
    list.add(operands.min_lod);
    return !operands.dx.empty() ? with_gradients : operands.bias ? biased : implicit;
  }

  Op add_comparison(OperandList& list, ImageOperands operands) {
    list.add(reference_);
    const auto is_zero = [&](Value x) { return x.is_constant() && (b_.bits(x) & 0x7fffffff) == 0; };
    if (is_zero(operands.lod)) return Op::SampleCmpZero;
    if (is_zero(operands.bias)) operands.bias = {};
    // Gradients of zero are how GLSL asks for level 0 of an array or cube with comparison.
    if (!operands.dx.empty() && !operands.min_lod && std::ranges::all_of(operands.dx, is_zero) &&
        std::ranges::all_of(operands.dy, is_zero)) {
      return Op::SampleCmpZero;
    }
    return add_level(list, operands, Op::SampleCmp, Op::SampleCmpBias, Op::SampleCmpGrad);
  }

  Context& c_;
  Builder& b_;
  const Value* scalars_;
  Image image_;
  Value sampler_;
  Value reference_;
  std::array<Value, 4> coordinates_;
};

}  // namespace

void translate_sample(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Variant variant(inst.opcode());
  Sampling sampling(c, inst, variant.compares, variant.projects);
  const ImageOperands operands = read_image_operands(
      c, inst, variant.compares || variant.gathers ? +op_sample_dref::kOperands : +op_sample::kOperands);
  const uint32_t component = variant.gathers && !variant.compares ? c.constant(inst[op_gather::kComponent]) : 0;
  std::array<Value, 4> texel;
  Value is_resident;
  const auto note_residency = [&](Value tuple) {
    if (variant.is_sparse)
      is_resident = is_resident ? b.bit_and(is_resident, residency(b, tuple)) : residency(b, tuple);
  };
  if (variant.gathers && !operands.gather_offsets.empty()) {
    // Each offset picks the texel (i0, j0) of its own footprint, which a gather returns last.
    for (size_t i = 0; i < texel.size(); ++i) {
      const Value tuple = sampling.gather(operands.gather_offsets.subspan(2 * i, 2), component);
      texel[i] = b.extract(tuple, 3);
      note_residency(tuple);
    }
  } else {
    const Value tuple = variant.gathers ? sampling.gather(operands.offset, component) : sampling.sample(operands);
    const bool is_scalar = variant.compares && !variant.gathers;
    for (uint32_t i = 0; i < texel.size(); ++i) texel[i] = b.extract(tuple, is_scalar ? 0 : i);
    note_residency(tuple);
  }
  define_texel(c, inst, texel, is_resident);
}

void translate_lod_query(Context& c, const Instruction& inst) {
  Sampling sampling(c, inst, false, false);
  c.result(inst, std::array{sampling.level_of_detail(true), sampling.level_of_detail(false)});
}

}  // namespace dovetail::translator
