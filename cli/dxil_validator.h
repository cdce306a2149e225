// Microsoft's validator, from the library that DXIL_LIBRARY names or else from the system's.
#pragma once

#include <string>
#include <string_view>

namespace dovetail::cli {

// Takes a shader's or a root signature's container, and returns the validator's complaint, or nothing if the container
// is valid and rightly signed. Throws a Failure if the library cannot be loaded. Any thread may call it.
std::string dxil_problems(std::string_view container, bool root_signature = false);

}  // namespace dovetail::cli
