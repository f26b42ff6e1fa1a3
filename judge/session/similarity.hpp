#pragma once

#include "model/similarity.hpp"
#include "session/session.hpp"

namespace judge::session {

struct SimilarOptions {
  std::vector<fs::path> base;  ///< Files, folders or archives of starter code.
  std::vector<fs::path> past;  ///< Classes of earlier years.
  std::size_t top = 100;       ///< For each problem; 0 for all.
  bool isAnonymous = false;
};

/// One for each of the session's problems. It runs no program.
std::vector<Similarity> findSimilar(Session& session, const Class& found, const SimilarOptions& options);

}  // namespace judge::session
