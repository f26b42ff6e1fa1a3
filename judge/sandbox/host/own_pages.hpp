#pragma once

namespace judge::sandbox {

// An interpreter writes to nearly all its memory as it ends, and a child gets its own copy of a page only by
// a fault. Asking for all of them at once is cheaper.

/// In the host: notes which pages it has written to.
void noteWrittenPages();
/// In its child.
void copyWrittenPages();

}  // namespace judge::sandbox
