#pragma once

#include "grading/compare.hpp"
#include "model/verdict.hpp"

namespace judge::grading {

/// A short text whole. Of a long one, the lines round `differsAt`, or else the first.
Excerpt excerptOf(const job::Blob& text, std::optional<std::uint64_t> differsAt = std::nullopt);

/// What the reader of a failed test needs of its three texts.
Evidence evidenceOf(const job::Blob& input, const job::Blob& answer, const job::Blob& output,
                    const std::optional<Difference>& difference);

}  // namespace judge::grading
