// Makes a function's structure plain to see in its control-flow graph: each join gathers all the lanes that parted at
// its fork, each loop is left to one place, and there is one return. A jump that would cross a join stops there, and a
// flag sends it on. ir/analysis/crossings.h defines the words.
//
//   %outer = block                    %outer = block
//     %join = block                     %join = block
//       if %a                             if %a
//         if %b                             if %b
//           exit %outer                       exit %join
//         end                 ->            end
//         exit %join                        exit %join
//       end                               end
//       exit %join                        exit %join
//     end                               end
//     ...                               %jumped = phi true, false, false
//                                       if %jumped
//                                         exit %outer
//                                       end
//                                       ...
//
// Each lane runs the same instructions in the same order as before, and lanes meet where the source says that they do.
// Cost: linear, plus the values that leave a crossed join or a loop times its exits.
#pragma once

#include "ir/analysis/liveness.h"
#include "ir/transform/pass.h"

namespace dovetail::ir {

// Returns whether any function had to change, which outdates `liveness`.
bool untangle(Shader& shader, const Liveness& liveness, const PassWatch& watch);

}  // namespace dovetail::ir
