#pragma once

#include "grading/workbench.hpp"

namespace judge::grading {

/// Calls `work` for each of `count` programs on the pool, after or beside precompiling the headers that pay
/// for them. Meanwhile, programs that gain least from a header go first, so that no core waits for one.
/// `requestOf` says what `work` will build; if it throws, `work` is still called.
void forEachProgram(Workbench& bench, std::size_t count,
                    const std::function<build::BuildRequest(std::size_t)>& requestOf,
                    const std::function<void(std::size_t)>& work);

}  // namespace judge::grading
