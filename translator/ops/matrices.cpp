// Linear algebra. A matrix is its columns, one after another.
//
// With fast math, a product of matrices is not multiplied out until something needs its elements, so that P * V * M * v
// becomes three products with a vector: 84 operations where there were 252. That depends on the expression's shape
// alone, so two pipelines that share a vertex shader compute the same position. By default the grouping stays: far from
// the origin, the translations in V and M must cancel before they meet v.
#include <algorithm>
#include <array>
#include <bit>

#include "ir/build/float_freedom.h"
#include "ir/build/simplify_rules.h"
#include "translator/ops/floats.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {

struct MatrixProduct {
  Definition left;
  Definition right;
  uint32_t factors;
};

namespace {

using enum spv::Op;

// Bounds both the recursion and the work of multiplying out again at each use.
constexpr uint32_t kMostFactors = 6;

struct Vector {
  std::array<Value, 4> values;
  uint32_t size = 0;

  void push(Value value) { values[size++] = value; }
  std::span<const Value> span() const { return std::span(values).first(size); }
};

bool may_regroup(Context& c) { return allows(c.b(), ir::FloatFreedom::Reals); }

uint32_t rows_of(const Type& matrix) { return matrix.element->length; }

const Definition& matrix_operand(Context& c, Id id) {
  const Definition& found = c.value(id);
  if (found.type->kind != TypeKind::Matrix) fail(Invalid, c.word(), "%%%u is not a matrix", id);
  return found;
}

// Whether the product is a layer of weights, as in a neural network. A matrix with a 0 or a 1 is rather a transform.
bool are_weights(const Builder& b, Operand matrix) {
  const auto is_weight = [&](Value x) { return x.is_constant() && !is_number(b, x, 0) && !is_number(b, x, 1); };
  return matrix.type->scalar == ir::Type::F32 && allows(b, ir::FloatFreedom::ZeroSign) &&
         std::ranges::all_of(matrix.span(), is_weight);
}

// Each step of a dot product waits for the one before, and a shader of weights has nothing else to do meanwhile. So all
// the sums advance together, a term at a time. Element `i * apart + k * step` is the weight of term `k` in sum `i`.
Vector weigh(Builder& b, Operand weights, std::span<const Value> terms, uint32_t apart, uint32_t step) {
  Vector sums{.size = weights.size() / size32(terms)};
  for (uint32_t k = 0; k < terms.size(); ++k) {
    for (uint32_t i = 0; i < sums.size; ++i) {
      const Value weight = weights[i * apart + k * step];
      Value& sum = sums.values[i];
      sum = k == 0 ? b.fmul(terms[k], weight) : b.emit(Op::FMad, ir::Type::F32, {terms[k], weight, sum});
    }
  }
  return sums;
}

Vector times_column(Context& c, const Definition& matrix, std::span<const Value> column) {
  if (matrix.kind == Definition::Kind::Product && may_regroup(c)) {
    return times_column(c, matrix.product->left, times_column(c, matrix.product->right, column).span());
  }
  const Operand m = c.operand(matrix);
  const uint32_t rows = rows_of(*m.type);
  if (are_weights(c.b(), m)) return weigh(c.b(), m, column, 1, rows);
  Vector result;
  for (uint32_t r = 0; r < rows; ++r) {
    Vector row;
    for (uint32_t k = 0; k < column.size(); ++k) row.push(m[k * rows + r]);
    result.push(dot(c.b(), row.span(), column));
  }
  return result;
}

Vector row_times(Context& c, std::span<const Value> row, const Definition& matrix) {
  if (matrix.kind == Definition::Kind::Product && may_regroup(c)) {
    return row_times(c, row_times(c, row, matrix.product->left).span(), matrix.product->right);
  }
  const Operand m = c.operand(matrix);
  if (are_weights(c.b(), m)) return weigh(c.b(), m, row, size32(row), 1);
  Vector result;
  for (uint32_t k = 0; k < m.type->length; ++k)
    result.push(dot(c.b(), m.span().subspan(k * row.size(), row.size()), row));
  return result;
}

void multiply_matrices(Context& c, const Instruction& inst) {
  const Definition& left = matrix_operand(c, inst[op_binary::kLeft]);
  const Definition& right = matrix_operand(c, inst[op_binary::kRight]);
  const Type& type = c.type(inst.result_type());
  if (type.kind != TypeKind::Matrix || left.type->length != rows_of(*right.type) || type.length != right.type->length ||
      rows_of(type) != rows_of(*left.type)) {
    fail(Invalid, inst.word(), "the shapes of these matrices do not fit");
  }
  const auto factors = [](const Definition& m) { return m.kind == Definition::Kind::Product ? m.product->factors : 1; };
  const MatrixProduct product{left, right, factors(left) + factors(right)};
  if (!may_regroup(c) || product.factors > kMostFactors) return c.define(inst.result(), type, multiply_out(c, product));
  Definition deferred{&type, Definition::Kind::Product};
  c.spend(sizeof product / sizeof(Value));
  deferred.product = c.arena.make<MatrixProduct>(product);
  c.define(inst.result(), deferred);
}

void transpose(Context& c, const Instruction& inst) {
  const Operand m = c.operand(matrix_operand(c, inst[op_unary::kOperand]));
  const uint32_t rows = rows_of(*m.type);
  const std::span<Value> scalars = c.new_scalars(m.size());
  for (uint32_t i = 0; i < m.size(); ++i) scalars[i % rows * m.type->length + i / rows] = m[i];
  c.result(inst, scalars);
}

// Also the product with a scalar, which is the outer product with a vector of one.
void outer_product(Context& c, const Instruction& inst) {
  const Operand x = c.operand(inst[op_binary::kLeft]);
  const Operand y = c.operand(inst[op_binary::kRight]);
  const std::span<Value> scalars = c.result(inst);
  if (scalars.size() != uint64_t{x.size()} * y.size())
    fail(Invalid, inst.word(), "a product's type does not fit its operands");
  Value* next = scalars.data();
  for (const Value factor : y.span()) {
    for (const Value element : x.span()) *next++ = c.b().fmul(element, factor);
  }
}

// The determinant of the rows and columns in two bit sets, by expansion along the first column. Value numbering shares
// the small minors between the large ones.
Value sub_determinant(Builder& b, Operand m, uint32_t columns, uint32_t rows) {
  const uint32_t size = m.type->length;
  const auto column = static_cast<uint32_t>(std::countr_zero(columns));
  Value sum;
  bool subtracts = false;
  for (uint32_t row = 0; row < size; ++row) {
    if ((rows >> row & 1) == 0) continue;
    Value term = m[column * size + row];
    if (rows != 1U << row) term = b.fmul(term, sub_determinant(b, m, columns & (columns - 1), rows & ~(1U << row)));
    sum = !sum ? term : subtracts ? b.fsub(sum, term) : b.fadd(sum, term);
    subtracts = !subtracts;
  }
  return sum;
}

}  // namespace

const Value* multiply_out(Context& c, const MatrixProduct& product) {
  const Operand left = c.operand(product.left);
  const Operand right = c.operand(product.right);
  const uint32_t rows = rows_of(*left.type);
  const uint32_t inner = left.type->length;
  const std::span<Value> scalars = c.new_scalars(rows * right.type->length);
  c.spend(4 * size32(scalars));
  const Definition elements{left.type, Definition::Kind::Scalars, {left.values}};
  for (size_t k = 0; k < right.type->length; ++k) {
    std::ranges::copy(times_column(c, elements, right.span().subspan(k * inner, inner)).span(), &scalars[k * rows]);
  }
  return scalars.data();
}

Value determinant(Context& c, Operand matrix) {
  const Type& type = *matrix.type;
  if (type.kind != TypeKind::Matrix || rows_of(type) != type.length)
    fail(Invalid, c.word(), "the matrix is not square");
  c.spend(4 * type.scalars);
  return sub_determinant(c.b(), matrix, (1U << type.length) - 1, (1U << type.length) - 1);
}

void invert_matrix(Context& c, Operand matrix, std::span<Value> inverse) {
  Builder& b = c.b();
  const Value scale = b.fdiv(1.0, determinant(c, matrix));
  const Value opposite = b.fneg(scale);
  const uint32_t size = matrix.type->length;
  const uint32_t all = (1U << size) - 1;
  for (uint32_t i = 0; i < inverse.size(); ++i) {
    const uint32_t column = i / size;
    const uint32_t row = i % size;
    inverse[i] = b.fmul(sub_determinant(b, matrix, all & ~(1U << row), all & ~(1U << column)),
                        (row + column) % 2 == 0 ? scale : opposite);
  }
}

void translate_linear_algebra(Context& c, const Instruction& inst) {
  switch (inst.opcode()) {
    case OpDot: {
      const Operand x = c.operand(inst[op_binary::kLeft]);
      return c.result(inst, dot(c.b(), x.span(), c.operand(inst[op_binary::kRight], x.size()).span()));
    }
    case OpMatrixTimesVector: {
      const Definition& matrix = matrix_operand(c, inst[op_binary::kLeft]);
      return c.result(inst,
                      times_column(c, matrix, c.operand(inst[op_binary::kRight], matrix.type->length).span()).span());
    }
    case OpVectorTimesMatrix: {
      const Definition& matrix = matrix_operand(c, inst[op_binary::kRight]);
      return c.result(inst,
                      row_times(c, c.operand(inst[op_binary::kLeft], rows_of(*matrix.type)).span(), matrix).span());
    }
    case OpMatrixTimesMatrix: return multiply_matrices(c, inst);
    case OpTranspose: return transpose(c, inst);
    default: return outer_product(c, inst);
  }
}

}  // namespace dovetail::translator
