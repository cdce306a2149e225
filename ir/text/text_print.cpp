// Prints a shader, leaving out every field, type and operand that the parser would assume.
#include <charconv>
#include <cinttypes>
#include <cmath>

#include "ir/base/error.h"
#include "ir/build/evaluate.h"
#include "ir/text/text.h"
#include "ir/text/text_syntax.h"

namespace dovetail::ir {
namespace {

using syntax::Field;
using syntax::FieldKind;

class Printer {
 public:
  explicit Printer(const Shader& shader) : shader_(shader), text_(shader.arena()), numbers_(shader.arena()) {}

  String print(const Liveness* liveness) && {
    text_ += name_of(shader_.stage);
    print_fields(shader_.modes);
    if (shader_.patch_function) append_format(text_, " patch_function=@%u", shader_.patch_function.index());
    text_ += '\n';
    syntax::for_each_table(shader_, [this](const char* keyword, const auto& table) { print_table(keyword, table); });
    for (const FunctionId id : shader_.functions.ids()) {
      if (shader_.functions.size() > 1) print_header(id);
      print_code(shader_.functions[id], liveness != nullptr ? &liveness->functions[id] : nullptr);
    }
    return std::move(text_);
  }

 private:
  static constexpr uint32_t kHidden = ~0U;

  template <class Record>
  void print_table(const char* keyword, const Vec<Record>& table) {
    for (uint32_t i = 0; i < table.size(); ++i) {
      append_format(text_, "%s @%u", keyword, i);
      print_fields(table[i]);
      if constexpr (std::is_same_v<Record, Array>) print_data(table[i]);
      text_ += '\n';
    }
  }

  template <class Record>
  void print_fields(const Record& record) {
    const Record defaults{};
    for (const Field& field : syntax::fields_of(record)) print_field(field, &record, &defaults);
  }

  void print_field(const Field& field, const void* record, const void* defaults) {
    uint32_t count = field.count;
    while (count != 0 && field.get(record, count - 1) == field.get(defaults, count - 1)) --count;
    if (count == 0 || field.kind == FieldKind::SourceWord) return;
    text_.append(" ").append(field.key);
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t value = field.get(record, i);
      if (field.kind == FieldKind::Flag && value != 0) return;
      text_ += i == 0 ? '=' : ',';
      const std::string_view word = field.kind == FieldKind::Flag ? "false" : syntax::word_at(field.words, value);
      if (field.kind == FieldKind::Name) {
        print_name(shader_.name(NameId{value}));
      } else if (word.empty()) {
        append_format(text_, "%u", value);
      } else {
        text_ += word;
      }
    }
  }

  void print_name(std::string_view name) {
    text_ += '"';
    for (const char letter : name) {
      const auto code = static_cast<unsigned char>(letter);
      append_format(text_, code < ' ' || code > '~' || letter == '"' || letter == '\\' ? "\\%02x" : "%c", code);
    }
    text_ += '"';
  }

  void print_data(const Array& array) {
    if (array.storage != ArrayStorage::Constant) return;
    for (uint32_t i = 0; i < array.length && array.first_constant + i < shader_.array_data.size(); ++i) {
      text_ += i == 0 ? " data=" : ",";
      print_value(shader_.array_data[array.first_constant + i]);
    }
  }

  void print_header(FunctionId id) {
    const Function& function = shader_.functions[id];
    append_format(text_, "function @%u", id.index());
    for (uint32_t i = 0; i < function.parameters.size(); ++i) {
      text_.append(i == 0 ? " parameters=" : ",").append(syntax::type_name(function.parameters[i]));
    }
    if (function.result != Type::Void) text_.append(" result=").append(syntax::type_name(function.result));
    text_ += '\n';
  }

  void print_code(const Function& function, const Marks* marks) {
    if (marks != nullptr && marks->empty()) return;
    const auto is_shown = [&](uint32_t i) {
      return function[i].op != Op::Nop && (marks == nullptr || (*marks)[i] != 0);
    };
    numbers_.assign(function.size(), kHidden);
    for (uint32_t i = 0, next = 0; i < function.size(); ++i) {
      if (is_shown(i) && function[i].op != Op::If && function.value(i).type() != Type::Void) numbers_[i] = next++;
    }
    size_t depth = 1;
    for (uint32_t i = 0; i < function.size(); ++i) {
      if (!is_shown(i)) continue;
      if (function[i].op == Op::End && depth > 1) --depth;
      // The cap keeps the text linear in the size of deeply nested code.
      text_.append(2 * std::min<size_t>(depth, 32), ' ');
      if (numbers_[i] != kHidden) append_format(text_, "%%%u = ", numbers_[i]);
      print_instruction(function, function[i]);
      if (is_opener(function[i].op)) ++depth;
    }
  }

  void print_instruction(const Function& function, const Inst& inst) {
    std::span<const Value> operands = function.operands(inst);
    text_ += info(inst.op).name;
    if (syntax::implied_overload(shader_, function, inst, operands) != inst.type) {
      text_.append(".").append(syntax::type_name(inst.type));
    }
    const char* separator = " ";
    if (!syntax::keyword_of(info(inst.op).immediate).empty()) {
      append_format(text_, "%s@%u", std::exchange(separator, ", "), inst.imm);
    }
    while (!operands.empty() && !operands.back()) operands = operands.first(operands.size() - 1);
    for (const Value operand : operands) {
      text_ += std::exchange(separator, ", ");
      print_value(operand);
    }
    for (uint32_t bit = 0; inst.flags >> bit != 0; ++bit) {
      if ((inst.flags >> bit & 1) != 0) text_.append(" !").append(syntax::word_at(syntax::kFlagWords, bit));
    }
    text_ += '\n';
  }

  void print_value(Value value) {
    if (!value) {
      text_ += '_';
    } else if (value.is_constant()) {
      print_constant(value.type(), shader_.constants.bits(value));
    } else if (value.index() < numbers_.size() && numbers_[value.index()] != kHidden) {
      append_format(text_, "%%%u", numbers_[value.index()]);
    } else {
      append_format(text_, "%%hidden_%u", value.index());
    }
  }

  void print_constant(Type type, uint64_t bits) {
    constexpr int64_t kLargestDecimal = 1 << 20;
    Type assumed = Type::I32;
    if (type == Type::Bool) {
      text_ += bits != 0 ? "true" : "false";
      assumed = Type::Bool;
    } else if (is_float(type) && std::isfinite(to_double(type, bits))) {
      print_real(type, to_double(type, bits));
      assumed = Type::F32;
    } else if (const int64_t number = to_signed(type, bits);
               is_integer(type) && number >= -kLargestDecimal && number <= kLargestDecimal) {
      append_format(text_, "%" PRId64, number);
    } else {
      append_format(text_, "0x%" PRIx64, bits);
    }
    if (type != assumed) text_.append(":").append(syntax::type_name(type));
  }

  // The shortest digits that read back as the same value.
  void print_real(Type type, double number) {
    std::array<char, 32> digits{};
    char* const last = digits.data() + digits.size() - 1;
    if (type == Type::F64) {
      std::to_chars(digits.data(), last, number);
    } else {
      std::to_chars(digits.data(), last, static_cast<float>(number));
    }
    const std::string_view written = digits.data();
    text_.append(written).append(written.find_first_of(".e") == std::string_view::npos ? ".0" : "");
  }

  const Shader& shader_;
  String text_;
  Vec<uint32_t> numbers_;
};

}  // namespace

String print_shader(const Shader& shader, const Liveness* liveness) { return Printer(shader).print(liveness); }

}  // namespace dovetail::ir
