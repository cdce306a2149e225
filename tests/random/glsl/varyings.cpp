#include "tests/random/glsl/varyings.h"

namespace dovetail::test {
namespace {

constexpr uint32_t kMostLocations = 14;

Place random_member(Dice& dice) {
  const Number number =
      dice.pick({Number::Float, Number::Float, Number::Float, Number::Float, Number::Int, Number::Uint});
  return {.number = number, .width = dice.between(1, 4)};
}

std::string random_interpolation(Dice& dice, Number number) {
  if (number != Number::Float) return "flat ";
  if (dice.one_in(40)) return "noperspective centroid ";
  return dice.pick({"", "", "", "", "smooth ", "flat ", "flat ", "noperspective ", "centroid ", "sample "});
}

std::string add_array(Dice& dice, Place& place) {
  place.path = "[#]" + place.path;
  place.lengths.insert(place.lengths.begin(), dice.between(2, 3));
  return "[" + std::to_string(place.lengths[0]) + "]";
}

void make_plain(Dice& dice, Varying& varying) {
  Place place = random_member(dice);
  varying.type = type_name(place.number, place.width);
  if (place.number == Number::Float && place.width > 1 && dice.one_in(6)) {
    add_array(dice, place);
    varying.type = "mat" + std::to_string(place.lengths[0]) + "x" + std::to_string(place.width);
  } else if (dice.one_in(4)) {
    varying.array = add_array(dice, place);
    if (dice.one_in(6)) varying.array.insert(0, add_array(dice, place));
  }
  varying.interpolation = random_interpolation(dice, place.number);
  varying.members = {place};
}

void make_aggregate(Dice& dice, Varying& varying, bool is_block) {
  std::string body = " {";
  varying.interpolation = is_block ? "" : random_interpolation(dice, Number::Float);
  for (uint32_t i = dice.between(2, 3); i != 0; --i) {
    Place member = random_member(dice);
    const std::string name = "m" + std::to_string(i);
    const std::string array = dice.one_in(5) ? add_array(dice, member) : "";
    if (!is_block && member.number != Number::Float) varying.interpolation = "flat ";
    body.append(" ").append(is_block && !varying.is_patch ? random_interpolation(dice, member.number) : "");
    body.append(type_name(member.number, member.width)).append(" ").append(name).append(array) += ';';
    member.path = "." + name + member.path;
    varying.members.push_back(member);
  }
  varying.type = "T" + varying.name + (is_block ? body + " }" : "");
  if (!is_block) varying.definition = "struct " + varying.type + body + " }; ";
}

}  // namespace

std::string Varying::declaration(std::string_view direction, bool per_vertex, bool with_interpolation) const {
  const std::string qualifier = is_patch ? "patch " : with_interpolation ? interpolation : "";
  return definition + "layout(" + layout + ") " + qualifier + std::string(direction) + " " + type + " " + name +
         (per_vertex && !is_patch ? "[]" : "") + array + ";";
}

std::vector<Place> Varying::places(std::string_view vertex) const {
  std::vector<Place> all = members;
  for (Place& place : all) {
    place.path = name + std::string(is_patch ? "" : vertex) + place.path;
    if (vertex == "[#]" && !is_patch) place.lengths.insert(place.lengths.begin(), 3);
  }
  return all;
}

std::vector<Varying> random_varyings(Dice& dice, char edge, bool with_patch) {
  std::vector<Varying> varyings;
  uint32_t location = 0;
  for (uint32_t count = dice.between(1, 7); count != 0 && location < kMostLocations; --count) {
    Varying varying{.name = std::string("v") + edge + std::to_string(count),
                    .layout = "location = " + std::to_string(location),
                    .is_patch = with_patch && dice.one_in(3)};
    if (dice.one_in(5)) {
      make_aggregate(dice, varying, dice.one_in(2));
    } else {
      make_plain(dice, varying);
    }
    for (const Place& member : varying.members) location += static_cast<uint32_t>(member.elements().size());
    location += dice.one_in(5) ? 1 : 0;
    varyings.push_back(varying);

    // A twin in the other half of the same locations.
    if (varying.members.size() == 1 && varying.members[0].width <= 2 && !varying.type.starts_with("mat") &&
        varying.members[0].lengths.size() < 2 && dice.one_in(3)) {
      varying.name += "_twin";
      varying.layout += ", component = 2";
      varyings.push_back(varying);
    }
  }
  return varyings;
}

}  // namespace dovetail::test
