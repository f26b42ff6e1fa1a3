#pragma once

#include "base/thread_pool.hpp"
#include "model/similarity.hpp"

// This folder finds the programs that are alike. It reads no file and runs nothing. A session calls
// compare(), which reduces each program to an outline, scores the pairs and finds their common passages, and
// then hideNames() if the report is anonymous.

namespace judge::similar {

/// Compares `similarity.programs` and fills in what follows from them. It keeps the `top` highest pairs, or
/// for 0 all that score above 0. Two past programs make no pair. The result does not depend on the pool's
/// size.
void compare(Similarity& similarity, const SourceFiles& starter, std::size_t top, ThreadPool& pool);

}  // namespace judge::similar
