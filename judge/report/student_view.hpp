#pragma once

#include "model/verdict.hpp"

namespace judge::report {

/// Who reads a verdict that must hold no secret: the student who wrote the program, or whoever sees the
/// output of --public, from which the teacher must still learn why a JE came about.
enum class Reader { Author, Public };

/// All that a student may see of a verdict. It starts empty and takes what is allowed, so a new field is
/// private until it is listed there. The author of a JE gets no result at all, since the attempt is free.
Verdict studentView(const Verdict& verdict, Reader reader = Reader::Author);

}  // namespace judge::report
