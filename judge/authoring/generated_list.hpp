#pragma once

#include <set>

#include "authoring/draft.hpp"

// data/.generated lists what `gen` made, in the form of sha256sum, so that a test can go with its rule while
// tests from elsewhere stay. Names are relative to the problem.

namespace judge::authoring {

/// Removes the listed files that are not `planned` any more, unless someone has edited them.
void removeFormerFiles(Draft& draft, const std::set<std::string>& planned);

/// An OperatorError if the draft changes an input that is not listed. Without a list, any may be generated.
void refuseToReplaceOwnInputs(const Draft& draft, const package::Problem& original);

/// Lists those of `planned` that the draft has.
void listGeneratedFiles(Draft& draft, const std::set<std::string>& planned);

}  // namespace judge::authoring
